//! From a record to a link. What only describes a link gives way, with a note, before its address
//! is lost.

use hoplet_domain::{Destination, Invalid, Patch, Refusal, Rule, fold, limits, with_scheme};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};

use crate::access::read_access;
use crate::address::addresses;
use crate::cells::{self, is_no, is_url};
use crate::columns::{Column, Layout, Record};
use crate::dates::{self, DateOrder};
use crate::incoming::ImportedLink;
use crate::{Result, export};

pub(crate) const TIMES: [Column; 4] = [
    Column::CreatedAt,
    Column::ExpiresAt,
    Column::ActiveFrom,
    Column::DeletedAt,
];

pub struct Row {
    pub line: u64,
    /// What the file calls it: its short address, or else its destination.
    pub label: String,
    pub link: std::result::Result<ImportedLink, RowRejection>,
}

pub enum RowRejection {
    /// It is no link, and nothing is lost.
    Skipped(String),
    Refused(String),
}

pub(crate) struct RowReader<'a> {
    pub zone: &'a TimeZone,
    pub order: DateOrder,
}

impl RowReader<'_> {
    pub(crate) fn row(&self, record: &Record<'_>) -> Row {
        let label = [Column::ShortUrl, Column::Code, Column::Aliases, Column::Url]
            .into_iter()
            .find_map(|column| record.get(column));
        let label = label
            .or(record.cells.first().map(String::as_str))
            .unwrap_or_default();
        Row {
            line: record.line,
            label: label.chars().take(200).collect(),
            link: self.link(record),
        }
    }

    fn link(&self, record: &Record<'_>) -> std::result::Result<ImportedLink, RowRejection> {
        let layout = record.mapping.layout;
        let width = record.mapping.headings.len();
        if record.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let cells = record.cells.len();
            return Err(RowRejection::Refused(format!(
                "has {cells} cells, and the header {width}; a cell with a separator in it needs quotes"
            )));
        }
        let url = record.get(Column::Url);
        if !url.is_some_and(is_url) {
            let is_remark = record.cells.iter().filter(|cell| !cell.is_empty()).count() == 1
                && record.get(Column::ShortUrl).is_none();
            let reason = url.map_or("has no destination".into(), |url| {
                format!("{} is not a URL", cells::quoted(url))
            });
            return Err(if is_remark && record.object.is_none() {
                RowRejection::Skipped(reason)
            } else {
                RowRejection::Refused(reason)
            });
        }
        let refused = |invalid: Invalid| RowRejection::Refused(invalid.to_string());
        let mut link = ImportedLink {
            addresses: addresses(record).map_err(refused)?,
            ..ImportedLink::default()
        };
        if link.addresses.first().is_some_and(|own| {
            own.path.is_empty() || (layout == Layout::Dub && own.path == "_root")
        }) {
            return Err(RowRejection::Skipped("is a domain's front page, not a link; set that with 'hoplet domain edit --root-url'".into()));
        }
        link.patch.url = Patch::set_or_clear(url.map(|url| with_scheme(url).into()));
        self.fill(&mut link, record).map(|()| link).map_err(refused)
    }

    fn fill(&self, link: &mut ImportedLink, record: &Record<'_>) -> Result<()> {
        let [created_at, expires_at, active_from, deleted_at] =
            TIMES.map(|column| self.time(record, column));
        let unread = |invalid: Invalid| {
            link.notes
                .push(format!("it counts as made now ({invalid})"))
        };
        link.created_at = created_at.map_err(unread).unwrap_or_default();
        link.expires_at = expires_at?;
        link.active_from = active_from?;
        link.deleted_at = deleted_at?;
        let is_title = |text: &&str| {
            record.mapping.layout == Layout::Hoplet || !["NULL", "\\N"].contains(text)
        };
        if let Some(title) = record.get(Column::Title).filter(is_title) {
            link.patch.title = Patch::Set(fitting_title(title, &mut link.notes));
        }
        link.patch.tags = Patch::Set(fitting_tags(record, &mut link.notes));
        if let Some(text) = record.get(Column::Clicks) {
            link.totals = cells::count(text).map(|clicks| (clicks, 0));
            if link.totals.is_none() && !is_no(text) {
                link.notes
                    .push(format!("its total {text:?} is not a number"));
            }
        }
        read_access(record, link);
        match (record.mapping.layout, &record.object) {
            (Layout::Hoplet, _) => export::read_own_fields(record, link),
            (Layout::Sink, Some(object)) => {
                link.patch.rules = Patch::Set(sink_rules(object));
                link.patch.interstitial =
                    Patch::set_or_clear(object.get("unsafe").and_then(Value::as_bool));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn time(&self, record: &Record<'_>, column: Column) -> Result<Option<Timestamp>> {
        let Some(text) = record.get(column).filter(|text| !is_never(text)) else {
            return Ok(None);
        };
        let readings = dates::read(
            text,
            &if record.is_headed_utc(column) {
                TimeZone::UTC
            } else {
                self.zone.clone()
            },
        );
        let time = if self.order == DateOrder::DayFirst {
            readings.day_first
        } else {
            readings.month_first
        };
        let name = column.as_str();
        let unknown = || {
            Invalid::new(
                name,
                Refusal::UnreadableDate {
                    given: text.into(),
                    field: name,
                },
            )
        };
        time.filter(|time| time.as_second() >= 0)
            .map(Some)
            .ok_or_else(unknown)
    }
}

/// Only a row that may become a link has any, as a remark is no reason to register a domain.
pub(crate) fn sites_in(record: &Record<'_>) -> impl Iterator<Item = String> {
    let mut link = ImportedLink {
        addresses: addresses(record).unwrap_or_default(),
        ..ImportedLink::default()
    };
    if record.mapping.layout == Layout::Hoplet {
        let _refused_later = export::read_own_fields(record, &mut link);
    }
    let is_link = record.get(Column::Url).is_some_and(is_url);
    link.addresses
        .into_iter()
        .filter(move |address| is_link && !address.path.is_empty())
        .filter_map(|address| address.site)
}

fn is_never(text: &str) -> bool {
    is_no(text)
        || text.eq_ignore_ascii_case("never")
        || text.starts_with("0000-00-00")
        || text.starts_with("9999-12-3")
}

fn fitting_title(title: &str, notes: &mut Vec<String>) -> String {
    notes.extend(
        title
            .chars()
            .nth(limits::TITLE_CHARS)
            .map(|_| format!("its title was cut to {} characters", limits::TITLE_CHARS)),
    );
    let shown = |c: char| {
        if c.is_control() && !"\n\r\t".contains(c) {
            ' '
        } else {
            c
        }
    };
    title.chars().take(limits::TITLE_CHARS).map(shown).collect()
}

fn fitting_tags(record: &Record<'_>, notes: &mut Vec<String>) -> Vec<String> {
    let separators: &[char] = match record.mapping.layout {
        Layout::Shlink if record.mapping.place(Column::Code).is_some() => &['|'],
        Layout::Shlink | Layout::Dub | Layout::Hoplet => &[','],
        _ => &[',', ';', '|'],
    };
    let mut tags = cells::list(record.get(Column::Tags).unwrap_or_default(), separators);
    let count = tags.len();
    tags.retain(|tag| {
        Invalid::check_text("tag", tag, limits::TAG_CHARS, &[]).is_ok() && !fold(tag).is_empty()
    });
    tags.truncate(limits::TAGS_PER_LINK);
    if tags.len() < count {
        notes.push(format!(
            "{} of its tags are past the limits, and were left out",
            count - tags.len()
        ));
    }
    tags
}

fn sink_rules(link: &Map<String, Value>) -> Vec<Rule> {
    let systems = [("apple", "iOS"), ("google", "Android")]
        .map(|(key, os)| (json!({"os": [os]}), link.get(key)));
    let countries = link
        .get("geo")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let rule = |(when, url): (Value, Option<&Value>)| {
        let url = url?.as_str().filter(|url| !url.is_empty())?;
        Some(Rule {
            when: serde_json::from_value(when).ok()?,
            url: Destination::trusted(url.into()),
        })
    };
    systems
        .into_iter()
        .chain(countries.map(|(code, url)| (json!({"country": [code]}), Some(url))))
        .filter_map(rule)
        .collect()
}
