//! Reading the links of one list, each as an object.

use std::fmt;
use std::io::Read;

use hoplet_domain::{ImportNote, Invalid};
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::finding::{Finder, JsonList};
use super::read_documents;
use crate::Result;
use crate::columns::short_name;
use crate::text::Progress;

type Object = Map<String, Value>;

/// These members stand beside a list, and tell whether the file has all of it.
const PAGING_KEYS: [&str; 3] = ["total", "pagination", "list_complete"];

struct Reader<'a> {
    list: &'a JsonList,
    progress: &'a Progress,
    take: &'a mut dyn FnMut(u64, Object) -> Result<()>,
    refusal: Option<Invalid>,
    paging: Object,
    links: u64,
}

/// A value that the first `depth` keys of the list's path lead to.
struct Step<'a, 'b> {
    reader: &'a mut Reader<'b>,
    depth: usize,
}

/// Gives a note if the file says that it is only a part.
pub(crate) fn read(
    text: impl Read,
    list: &JsonList,
    take: &mut dyn FnMut(u64, Object) -> Result<()>,
) -> Result<Option<ImportNote>> {
    let progress = &Progress::default();
    let mut reader = Reader {
        list,
        progress,
        take,
        refusal: None,
        paging: Object::new(),
        links: 0,
    };
    let outcome = read_documents(text, progress, |input| {
        Step {
            reader: &mut reader,
            depth: 0,
        }
        .deserialize(input)
    });
    reader.refusal.map_or(outcome, Err)?;

    let Reader {
        paging,
        links: count,
        ..
    } = reader;
    let total = paging
        .get("total")
        .or_else(|| paging.get("pagination")?.get("totalItems"));
    if let Some(total) = total.and_then(Value::as_u64).filter(|total| *total > count) {
        return Ok(Some(ImportNote::PartOfList { count, total }));
    }
    Ok((paging.get("list_complete") == Some(&Value::Bool(false)))
        .then_some(ImportNote::IncompleteList))
}

impl Reader<'_> {
    fn take_link<Failure: Error>(
        &mut self,
        value: Value,
        code: Option<String>,
    ) -> Result<(), Failure> {
        let mut object = match value {
            Value::Object(object) => object,
            other => Object::from_iter([("url".into(), other)]),
        };
        // Shlink's API nests a link's limits and its total.
        if let Some(summary) = object.remove("visitsSummary") {
            let limits = object
                .remove("meta")
                .and_then(|meta| meta.as_object().cloned());
            object.extend(
                limits
                    .into_iter()
                    .flatten()
                    .chain([("visits".into(), summary["total"].clone())]),
            );
        }
        // Of the headings for a code this is the last choice, so the link's own field wins.
        if let Some(code) = code {
            object.entry("key").or_insert(code.into());
        }
        self.links += 1;
        self.refusal = (self.take)(self.progress.end_row(), object).err();
        self.refusal
            .as_ref()
            .map_or(Ok(()), |refusal| Err(Failure::custom(refusal)))
    }
}

impl Step<'_, '_> {
    fn is_at_list(&self) -> bool {
        self.depth == self.reader.list.path.len()
    }
}

impl<'de> DeserializeSeed<'de> for Step<'_, '_> {
    type Value = ();

    fn deserialize<Input: Deserializer<'de>>(self, input: Input) -> Result<(), Input::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Step<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("links")
    }

    fn visit_unit<Failure>(self) -> Result<(), Failure> {
        Ok(())
    }

    fn visit_seq<Entries: SeqAccess<'de>>(
        self,
        mut entries: Entries,
    ) -> Result<(), Entries::Error> {
        self.reader.progress.end_row();
        if self.is_at_list() {
            while let Some(entry) = entries.next_element()? {
                self.reader.take_link(entry, None)?;
            }
        } else {
            while entries
                .next_element_seed(Step {
                    reader: &mut *self.reader,
                    depth: self.depth,
                })?
                .is_some()
            {}
        }
        Ok(())
    }

    fn visit_map<Entries: MapAccess<'de>>(
        self,
        mut entries: Entries,
    ) -> Result<(), Entries::Error> {
        let is_at_list = self.is_at_list();
        let Self { reader, depth } = self;
        let mut object = Object::new();
        while let Some(key) = entries.next_key::<String>()? {
            if is_at_list && reader.list.is_keyed {
                reader.progress.end_row();
                reader.take_link(entries.next_value()?, Some(key))?;
            } else if is_at_list {
                object.insert(key, entries.next_value()?);
            } else if short_name(&key) == reader.list.path[depth] {
                entries.next_value_seed(Step {
                    reader: &mut *reader,
                    depth: depth + 1,
                })?;
            } else if PAGING_KEYS.contains(&key.as_str()) {
                reader.paging.insert(key, entries.next_value()?);
            } else {
                entries.next_value_seed(Finder {
                    progress: reader.progress,
                    chosen: &[],
                })?;
            }
        }
        if is_at_list && !reader.list.is_keyed {
            reader.take_link(object.into(), None)?;
        }
        Ok(())
    }
}
