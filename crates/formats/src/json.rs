//! JSON: an array of links, an object that holds one, or an object on each line.

use std::fmt;
use std::io::{BufReader, Read};

use hoplet_domain::{Invalid, Refusal};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::text::{BoundedRows, Progress, not_utf8};
use crate::{Result, refuse_file};

/// The keys under which products keep their links.
const HOLDERS: [&str; 6] = ["data", "links", "shortUrls", "urls", "items", "results"];

type Object = Map<String, Value>;

struct JsonVisitor<'a> {
    progress: &'a Progress,
    take: &'a mut dyn FnMut(u64, Object) -> Result<()>,
    refusal: Option<Invalid>,
    /// These two are what the file says of itself, beside the links.
    total: Option<u64>,
    is_incomplete: bool,
    links: u64,
}

/// Gives a warning if the file says that it is only a part.
pub(crate) fn read(
    text: impl Read,
    take: &mut dyn FnMut(u64, Object) -> Result<()>,
) -> Result<Option<String>> {
    let progress = &Progress::default();
    let mut input =
        serde_json::Deserializer::from_reader(BoundedRows(BufReader::new(text), progress));
    let mut walk = JsonVisitor {
        progress,
        take,
        refusal: None,
        total: None,
        is_incomplete: false,
        links: 0,
    };
    while input.end().is_err() {
        (&mut walk)
            .deserialize(&mut input)
            .map_err(|error| match walk.refusal.take() {
                Some(refusal) => refusal,
                None if error.to_string().starts_with("invalid unicode") => {
                    not_utf8(progress.line())
                }
                None => refuse_file(Refusal::FileNotJson {
                    cause: error.to_string(),
                }),
            })?;
    }
    Ok(match walk.total.filter(|total| *total > walk.links) {
        Some(total) => Some(format!(
            "The file holds {} of {total} links. Export and import the other pages too.",
            walk.links
        )),
        None => walk.is_incomplete.then(|| {
            "The file says that its list is not complete. Export and import the rest too.".into()
        }),
    })
}

impl JsonVisitor<'_> {
    fn read_envelope(&mut self, envelope: Object) {
        let total = envelope
            .get("total")
            .or_else(|| envelope.get("pagination")?.get("totalItems"));
        self.total = total.and_then(Value::as_u64).or(self.total);
        self.is_incomplete |= envelope.get("list_complete") == Some(&Value::Bool(false));
    }

    fn link<Failure: Error>(&mut self, mut object: Object) -> std::result::Result<(), Failure> {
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
        self.links += 1;
        self.refusal = (self.take)(self.progress.end_row(), object).err();
        self.refusal
            .as_ref()
            .map_or(Ok(()), |refusal| Err(Failure::custom(refusal)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut JsonVisitor<'_> {
    type Value = ();

    fn deserialize<Input: serde::Deserializer<'de>>(
        self,
        input: Input,
    ) -> std::result::Result<(), Input::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut JsonVisitor<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("links")
    }

    fn visit_seq<Entries: SeqAccess<'de>>(
        self,
        mut entries: Entries,
    ) -> std::result::Result<(), Entries::Error> {
        self.progress.end_row();
        while let Some(entry) = entries.next_element()? {
            self.link(match entry {
                Value::Object(object) => object,
                other => Object::from_iter([("url".into(), other)]),
            })?;
        }
        Ok(())
    }

    fn visit_map<Entries: MapAccess<'de>>(
        self,
        mut entries: Entries,
    ) -> std::result::Result<(), Entries::Error> {
        let mut object = Object::new();
        let mut holds_links = false;
        while let Some(key) = entries.next_key::<String>()? {
            if HOLDERS.contains(&key.as_str()) {
                holds_links = true;
                // Each list starts a new row, so the limit on a row would not bound what is kept
                // between lists.
                self.read_envelope(std::mem::take(&mut object));
                entries.next_value_seed(&mut *self)?;
            } else {
                object.insert(key, entries.next_value()?);
            }
        }
        if !holds_links {
            return self.link(object);
        }
        self.read_envelope(object);
        Ok(())
    }
}
