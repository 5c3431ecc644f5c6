//! What kind of file it is, and its records.

use std::fs::File;
use std::io::Read;

use encoding_rs::Encoding;
use hoplet_domain::{ImportNote, Refusal};

use crate::cells::json_cell;
use crate::columns::{Column, Layout, Mapping};
use crate::delimited::CsvDialect;
use crate::dump_tables::LinkTable;
use crate::header::{Cells, Header};
use crate::json::JsonList;
use crate::options::{parse_encoding, parse_map, parse_separator};
use crate::patterns::read_patterns;
use crate::record::Record;
use crate::sql::SqlDialect;
use crate::text::not_utf8;
use crate::{
    ReadOptions, Result, delimited, dump, json, redirects, refuse_file, text, unreadable, workbook,
};

const START_BYTES: u64 = 256 * 1024;

pub(crate) struct Records {
    file: File,
    encoding: Option<&'static Encoding>,
    pub kind: Kind,
    pub chosen: Vec<(Column, String)>,
    /// What recognising the file has shown about the whole of it.
    pub notes: Vec<ImportNote>,
}

pub(crate) enum Kind {
    Delimited(CsvDialect, Header),
    Workbook(String, Header),
    Json(JsonList),
    Dump(LinkTable),
    Redirects,
}

impl Records {
    pub(crate) fn open(file: File, options: &ReadOptions) -> Result<Self> {
        let encoding = options
            .encoding
            .as_deref()
            .map(parse_encoding)
            .transpose()?;
        let chosen = parse_map(&options.map)?;
        let mut records = Self {
            file,
            encoding,
            kind: Kind::Redirects,
            chosen,
            notes: Vec::new(),
        };
        records.kind = records.recognise(options)?;
        if let Some(header) = records.header().filter(|header| header.is_guessed) {
            records
                .notes
                .push(ImportNote::HeaderGuessed { line: header.line });
        }
        Ok(records)
    }

    pub(crate) fn header(&self) -> Option<&Header> {
        match &self.kind {
            Kind::Delimited(_, header) | Kind::Workbook(_, header) => Some(header),
            _ => None,
        }
    }

    pub(crate) fn text(&self) -> Result<impl Read + use<>> {
        text::open(&self.file, self.encoding)
    }

    /// Gives any note that the file has about itself.
    pub(crate) fn read(
        &self,
        take: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<Option<ImportNote>> {
        let mut take = |mut record: Record<'_>| {
            read_patterns(&mut record);
            take(record)
        };
        let mut from_table = |header: &Header, row: Cells| {
            if header.is_no_data(&row) {
                return Ok(());
            }
            take(Record::new(row.0, &header.mapping, row.1))
        };
        let mut last_mapping = None;
        match &self.kind {
            Kind::Delimited(dialect, header) => {
                dialect.read(self.text()?, &mut |row| from_table(header, row))?
            }
            Kind::Workbook(sheet, header) => {
                workbook::read(&self.file, sheet, &mut |row| from_table(header, row))?
            }
            Kind::Redirects => redirects::read(self.text()?, &mut take)?,
            Kind::Json(list) => {
                return json::read(self.text()?, list, &mut |line, object| {
                    let cells: Vec<_> = object.values().map(json_cell).collect();
                    let mapping = self.mapping(&mut last_mapping, object.keys(), &cells);
                    take(Record {
                        object: Some(object),
                        has_own_null: true,
                        ..Record::new(line, mapping, cells)
                    })
                });
            }
            Kind::Dump(links) => {
                dump::read(self.text()?, links.dialect, &mut |table, line, values| {
                    if table.name != links.name {
                        return Ok(());
                    }
                    let cells = values
                        .into_iter()
                        .map(|value| String::from_utf8(value).map_err(|_| not_utf8(line)));
                    let cells = cells.collect::<Result<Vec<_>>>()?;
                    let mapping = self.mapping(&mut last_mapping, table.columns.iter(), &cells);
                    take(Record {
                        has_own_null: true,
                        ..Record::new(line, mapping, cells)
                    })
                })?
            }
        }
        Ok(None)
    }

    fn recognise(&mut self, options: &ReadOptions) -> Result<Kind> {
        let mut start = Vec::new();
        self.text()?
            .take(START_BYTES)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let table = options.table.as_deref();
        if start.starts_with(b"PK\x03\x04") {
            let (sheet, header) = workbook::recognise(&self.file, table, &self.chosen)?;
            return Ok(Kind::Workbook(sheet, header));
        }
        let text = String::from_utf8_lossy(&start);
        refuse_other_formats(&start, text.trim_start())?;

        if is_meant_as_json(&text) {
            let (list, note) = json::find(self.text()?, table, &self.chosen)?;
            self.notes.extend(note);
            return Ok(Kind::Json(list));
        }
        if text.lines().any(dump::is_statement) {
            return LinkTable::find(self.text()?, SqlDialect::of(&text), table, &self.chosen)
                .map(Kind::Dump);
        }
        if options.separator.is_none() && self.chosen.is_empty() && redirects::is_list(&text) {
            return Ok(Kind::Redirects);
        }
        let separator = options
            .separator
            .as_deref()
            .map(parse_separator)
            .transpose()?;
        let (dialect, header) = delimited::recognise(&text, separator, &self.chosen)?;
        Ok(Kind::Delimited(dialect, header))
    }

    /// This is for records that each name their own columns. The first one tells the layout.
    fn mapping<'a, 'b>(
        &self,
        last: &'a mut Option<Mapping>,
        names: impl Iterator<Item = &'b String> + Clone,
        cells: &[String],
    ) -> &'a Mapping {
        let layout = last.as_ref().map(|last| last.layout);
        // Only the first record's content counts, or a later one without a destination would get its picture for one.
        let by_content = last.as_ref().map(|last| last.by_content.clone());
        let known = last
            .take()
            .filter(|last| last.headings.iter().eq(names.clone()));
        last.insert(known.unwrap_or_else(|| {
            let names = Vec::from_iter(names.cloned());
            let is_golink = ["Short", "Long"]
                .iter()
                .all(|name| names.iter().any(|known| known == name));
            let layout = layout.unwrap_or_else(|| {
                if is_golink {
                    Layout::Golink
                } else {
                    Layout::of(&names)
                }
            });
            let mut mapping = Mapping::new(layout, names, &self.chosen);
            match by_content {
                Some(assignments) => mapping.assign_as_before(assignments),
                None => mapping.assign_by_content(&[cells], &self.chosen),
            }
            mapping
        }))
    }
}

/// It looks past comments and a code fence, so that the refusal can say that they are not JSON.
fn is_meant_as_json(start: &str) -> bool {
    let is_remark = |line: &&str| {
        ["//", "/*", "#", "```"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let mut signs = start
        .lines()
        .filter(|line| !is_remark(line))
        .flat_map(str::chars)
        .filter(|c| !c.is_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | '"' | ']'))
    )
}

/// Names what the file is, where "holds no URL" would hide the cause.
fn refuse_other_formats(bytes: &[u8], text: &str) -> Result<()> {
    let starts = |start: &str| {
        text.get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    let refusal = match bytes {
        _ if text.is_empty() => Refusal::EmptyFile,
        [0xD0, 0xCF, ..] => Refusal::OldExcelFormat,
        [0x1F, 0x8B, ..] => Refusal::FileCompressed,
        _ if starts("SQLite format 3") => Refusal::DatabaseFile,
        _ if starts("%PDF") => Refusal::UnreadableFileKind { kind: "PDF" },
        _ if starts("<?xml") => Refusal::UnreadableFileKind { kind: "XML" },
        _ if starts("<!doctype") || starts("<html") => Refusal::UnreadableFileKind { kind: "HTML" },
        _ if text.starts_with('[')
            && text
                .lines()
                .take(3)
                .any(|line| line.contains(r#"{"type":"header","version""#)) =>
        {
            Refusal::PhpmyadminJson
        }
        _ if bytes.iter().take(64).any(|byte| *byte == 0) => return Err(not_utf8(1)),
        _ => return Ok(()),
    };
    Err(refuse_file(refusal))
}
