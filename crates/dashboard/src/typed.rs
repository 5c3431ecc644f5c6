//! Numbers, times and lists, as they stand in a field.

use hoplet_domain::{Invalid, Refusal, parse_zone, with_scheme};
use hoplet_web::Fields;
use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};

/// These include the commas of Chinese keyboards.
const SEPARATORS: [char; 5] = [',', '，', '、', '\n', '\r'];

pub(crate) fn number(sent: &Fields, name: &str) -> Result<Option<i64>, Invalid> {
    sent.filled(name)
        .map(|text| {
            text.parse()
                .map_err(|_| Invalid::new(name, Refusal::NotAWholeNumber))
        })
        .transpose()
}

/// The time is in the zone that the form was drawn in, which may not be the browser's yet.
pub(crate) fn time(sent: &Fields, name: &str) -> Result<Option<Timestamp>, Invalid> {
    let zone = parse_zone("zone", sent.filled("zone").as_deref())?;
    let parse = |text: String| {
        text.parse::<civil::DateTime>()
            .and_then(|time| zone.to_timestamp(time))
    };
    sent.filled(name)
        .map(parse)
        .transpose()
        .map_err(|_| Invalid::new(name, Refusal::NotADateAndTime))
}

pub(crate) fn write_time(time: Option<Timestamp>, zone: &TimeZone) -> String {
    let write = |at: civil::DateTime| format!("{at:.0}");
    let text = time
        .map(|time| write(zone.to_datetime(time)))
        .unwrap_or_default();
    // A browser leaves out zero seconds, and the field would seem changed.
    text.strip_suffix(":00").unwrap_or(&text).into()
}

pub(crate) fn url(sent: &Fields, name: &str) -> Option<String> {
    sent.filled(name).map(|url| with_scheme(&url).into())
}

/// Entries are separated by commas or lines, or come from several checkboxes. An entry in quotes
/// may hold commas.
pub(crate) fn list(sent: &Fields, name: &str) -> Vec<String> {
    let mut entries = Vec::new();
    for text in sent.all(name) {
        let mut entry = String::new();
        let mut is_quoted = false;
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '"' if is_quoted && characters.next_if_eq(&'"').is_some() => entry.push('"'),
                '"' if is_quoted || entry.trim().is_empty() => is_quoted = !is_quoted,
                _ if !is_quoted && SEPARATORS.contains(&character) => {
                    entries.push(std::mem::take(&mut entry))
                }
                _ => entry.push(character),
            }
        }
        entries.push(entry);
    }
    entries
        .iter()
        .map(|entry| entry.trim().to_owned())
        .filter(|entry| !entry.is_empty())
        .collect()
}

pub(crate) fn write_list(entries: impl IntoIterator<Item = impl ToString>) -> String {
    let write = |entry: String| {
        if entry.contains(SEPARATORS) || entry.starts_with('"') {
            format!("\"{}\"", entry.replace('"', "\"\""))
        } else {
            entry
        }
    };
    entries
        .into_iter()
        .map(|entry| write(entry.to_string()))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(crate) fn write_flag(is_set: bool) -> String {
    if is_set { "on" } else { "" }.into()
}

pub(crate) fn write_optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        list(&[("tags", text)].into_iter().collect(), "tags")
    }

    #[test]
    fn a_list_comes_back_as_it_was_written() {
        let entries = [
            "plain",
            "a, b",
            "\"quoted\"",
            "12\" vinyl",
            "甲，乙",
            "\"",
            ",",
        ];
        assert_eq!(read(&write_list(entries)), entries);
    }

    #[test]
    fn a_list_is_read_as_people_type_it() {
        assert_eq!(
            read(" a,b ,, c\r\nd，e、f,"),
            ["a", "b", "c", "d", "e", "f"]
        );
    }
}
