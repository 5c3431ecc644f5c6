//! A file to import: what kind it is, and its records.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::Read;
use std::net::IpAddr;

use encoding_rs::Encoding;
use hoplet_domain::{Invalid, Refusal, parse_zone};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

use crate::columns::{Column, Layout, Mapping, Record};
use crate::dates::{self, DateOrder};
use crate::delimited::{self, CsvDialect};
use crate::header::{Cells, Header};
use crate::link::{Row, RowReader};
use crate::options::{ReadOptions, parse_encoding, parse_map, parse_separator};
use crate::text::{self, not_utf8};
use crate::{Result, dump, json, refuse_file, unreadable, workbook};

const START_BYTES: u64 = 256 * 1024;

pub struct Source {
    pub layout: Layout,
    pub rows: u64,
    pub logged_clicks: u64,
    /// The scheme, host and port of its short URLs, each once.
    pub sites: BTreeSet<String>,
    /// About the whole file.
    pub notes: Vec<String>,
    file: File,
    kind: Kind,
    encoding: Option<&'static Encoding>,
    pub(crate) chosen: Vec<(Column, String)>,
    pub(crate) zone: TimeZone,
    pub(crate) order: DateOrder,
}

pub struct LoggedClick {
    /// It rises from each click to the next.
    pub number: i64,
    pub code: String,
    pub at: Timestamp,
    pub referrer: Vec<u8>,
    pub user_agent: Vec<u8>,
    pub address: Option<IpAddr>,
    pub country: Option<String>,
}

enum Kind {
    Delimited(CsvDialect, Header),
    Workbook(String, Header),
    Json,
    /// It holds the name of the table of links.
    Dump(String),
}

impl Source {
    pub fn open(file: File, options: &ReadOptions) -> Result<Self> {
        let encoding = options
            .encoding
            .as_deref()
            .map(parse_encoding)
            .transpose()?;
        let chosen = parse_map(&options.map)?;
        let zone = parse_zone("timezone", options.timezone.as_deref())?;
        let order = options
            .date_order
            .as_deref()
            .map(|order| DateOrder::parse("dateOrder", order))
            .transpose()?;
        let mut source = Self {
            layout: Layout::Table,
            rows: 0,
            logged_clicks: 0,
            sites: BTreeSet::new(),
            notes: Vec::new(),
            file,
            kind: Kind::Json,
            encoding,
            chosen,
            zone,
            order: DateOrder::DayFirst,
        };
        source.kind = source.recognise(options)?;
        if let Kind::Delimited(_, header) | Kind::Workbook(_, header) = &source.kind
            && header.is_guessed
        {
            source
                .notes
                .push(format!("Line {} was taken for the header.", header.line));
        }
        source.survey(order)?;
        Ok(source)
    }

    /// An error from `take` ends the reading.
    pub fn read_links(&self, mut take: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let reader = RowReader {
            zone: &self.zone,
            order: self.order,
        };
        self.records(&mut |record| take(reader.row(&record)))?;
        Ok(())
    }

    /// A row without a time that can be read is left out.
    pub fn read_clicks(&self, mut take: impl FnMut(LoggedClick) -> Result<()>) -> Result<()> {
        let Kind::Dump(links) = &self.kind else {
            return Ok(());
        };
        let mut position = 0;
        dump::read(
            text::open(&self.file, self.encoding)?,
            &mut |table, _, values| {
                let bytes = |column| {
                    table
                        .place(column)
                        .and_then(|place| values.get(place))
                        .cloned()
                        .unwrap_or_default()
                };
                let text = |column| String::from_utf8(bytes(column)).unwrap_or_default();
                let unless = |none: &str, bytes: Vec<u8>| {
                    if bytes == none.as_bytes() {
                        Vec::new()
                    } else {
                        bytes
                    }
                };
                let time = table
                    .is_log_of(links)
                    .then(|| dates::read(&text("click_time"), &self.zone).day_first);
                let Some(at) = time.flatten() else {
                    return Ok(());
                };
                position += 1;
                take(LoggedClick {
                    number: text("click_id").parse().unwrap_or(position),
                    code: text("shorturl"),
                    at,
                    referrer: unless("direct", bytes("referrer")),
                    user_agent: unless("-", bytes("user_agent")),
                    address: text("ip_address").parse().ok(),
                    country: Some(text("country_code")).filter(|code| {
                        code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase())
                    }),
                })
            },
        )
    }

    fn recognise(&mut self, options: &ReadOptions) -> Result<Kind> {
        let mut start = Vec::new();
        text::open(&self.file, self.encoding)?
            .take(START_BYTES)
            .read_to_end(&mut start)
            .map_err(unreadable)?;
        let text = String::from_utf8_lossy(&start);
        let mut signs = text.chars().filter(|c| !c.is_whitespace());
        match (&start[..], signs.next(), signs.next()) {
            (_, None, _) => Err(refuse_file(Refusal::EmptyFile)),
            ([b'P', b'K', 3, 4, ..], ..) => {
                workbook::recognise(&self.file, options.table.as_deref(), &self.chosen)
                    .map(|(sheet, header)| Kind::Workbook(sheet, header))
            }
            ([0xD0, 0xCF, ..], ..) => Err(refuse_file(Refusal::OldExcelFormat)),
            ([0x1F, 0x8B, ..], ..) => Err(refuse_file(Refusal::FileCompressed)),
            _ if start.iter().take(64).any(|byte| *byte == 0) => Err(not_utf8(1)),
            (_, Some('{'), Some('"' | '}')) | (_, Some('['), Some('{' | '"' | ']')) => {
                Ok(Kind::Json)
            }
            _ if text.lines().any(is_statement) => {
                self.find_table(options.table.as_deref()).map(Kind::Dump)
            }
            _ => delimited::recognise(
                &text,
                options
                    .separator
                    .as_deref()
                    .map(parse_separator)
                    .transpose()?,
                &self.chosen,
            )
            .map(|(dialect, header)| Kind::Delimited(dialect, header)),
        }
    }

    fn find_table(&mut self, wanted: Option<&str>) -> Result<String> {
        let mut links = BTreeSet::new();
        let mut logs = HashMap::new();
        dump::read(
            text::open(&self.file, self.encoding)?,
            &mut |table, _, _| {
                if table.holds_links() && !links.contains(&table.name) {
                    links.insert(table.name.clone());
                } else if let Some(prefix) = table
                    .name
                    .strip_suffix("log")
                    .filter(|_| table.place("click_time").is_some())
                {
                    *logs.entry(format!("{prefix}url")).or_default() += 1;
                }
                Ok(())
            },
        )?;
        match Vec::from_iter(
            links
                .iter()
                .filter(|name| wanted.is_none_or(|wanted| wanted == *name)),
        )[..]
        {
            [name] => {
                self.logged_clicks = logs.get(name).copied().unwrap_or_default();
                Ok(name.clone())
            }
            _ if links.is_empty() => Err(refuse_file(Refusal::DumpWithoutLinks)),
            _ => Err(Invalid::new(
                "table",
                Refusal::AmbiguousTable {
                    tables: format!("{links:?}"),
                },
            )),
        }
    }

    /// Gives any warning that the file has about itself.
    pub(crate) fn records(
        &self,
        take: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<Option<String>> {
        let mut from_table = |header: &Header, row: Cells| {
            if header.is_no_data(&row) {
                Ok(())
            } else {
                take(Record {
                    line: row.0,
                    mapping: &header.mapping,
                    cells: row.1,
                    object: None,
                })
            }
        };
        let text = text::open(&self.file, self.encoding)?;
        let mut mapping = None;
        match &self.kind {
            Kind::Delimited(dialect, header) => {
                dialect.read(text, &mut |row| from_table(header, row))?
            }
            Kind::Workbook(sheet, header) => {
                workbook::read(&self.file, sheet, &mut |row| from_table(header, row))?
            }
            Kind::Json => {
                return json::read(text, &mut |line, object| {
                    let mapping = self.mapping(&mut mapping, object.keys())?;
                    take(Record {
                        line,
                        mapping,
                        cells: object.values().map(json_cell).collect(),
                        object: Some(object),
                    })
                });
            }
            Kind::Dump(links) => dump::read(text, &mut |table, line, values| {
                if table.name != *links {
                    return Ok(());
                }
                let cells = values
                    .into_iter()
                    .map(|value| String::from_utf8(value).map_err(|_| not_utf8(line)));
                take(Record {
                    line,
                    mapping: self.mapping(&mut mapping, table.columns.iter())?,
                    cells: cells.collect::<Result<_>>()?,
                    object: None,
                })
            })?,
        }
        Ok(None)
    }

    /// This is for records that each name their own columns. The first one tells the layout.
    fn mapping<'a, 'b>(
        &self,
        last: &'a mut Option<Mapping>,
        names: impl Iterator<Item = &'b String> + Clone,
    ) -> Result<&'a Mapping> {
        let layout = last.as_ref().map(|last| last.layout);
        let known = last
            .take()
            .filter(|last| last.headings.iter().eq(names.clone()));
        let mapping = known.unwrap_or_else(|| {
            let names = Vec::from_iter(names.cloned());
            Mapping::new(
                layout.unwrap_or_else(|| Layout::of(&names)),
                names,
                &self.chosen,
            )
        });
        if layout.is_none() && mapping.place(Column::Url).is_none() {
            if ["type", "version"]
                .iter()
                .all(|name| mapping.headings.iter().any(|heading| heading == name))
            {
                return Err(refuse_file(Refusal::PhpmyadminJson));
            }
            let names = mapping.listed(0..mapping.headings.len());
            return Err(Invalid::new(
                "map",
                Refusal::AmbiguousUrlField { columns: names },
            ));
        }
        Ok(last.insert(mapping))
    }
}

fn is_statement(line: &str) -> bool {
    let starts = |start: &str| {
        line.trim_start()
            .get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    [
        "INSERT INTO ",
        "INSERT IGNORE INTO ",
        "REPLACE INTO ",
        "CREATE TABLE ",
    ]
    .into_iter()
    .any(starts)
}

fn json_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    }
}
