//! Text, numbers and lists as they stand in a cell.

use hoplet_domain::{limits, with_scheme};
use serde_json::Value;

/// Where the list separator is a semicolon, a spreadsheet also begins a cell after each of these.
const CELL_STARTS: [char; 2] = [';', '\t'];

/// An apostrophe makes a spreadsheet take as text what it would otherwise run.
pub fn spreadsheet_text(text: &str) -> String {
    // A crawler's "; +https://…" gets one too, which is the price of not guessing the reader's
    // locale.
    text.split_inclusive(CELL_STARTS)
        .flat_map(|part| [if is_formula(part) { "'" } else { "" }, part])
        .collect()
}

/// This is the reverse of [`spreadsheet_text`].
pub(crate) fn without_guards(text: &str) -> String {
    text.split_inclusive(CELL_STARTS)
        .map(|part| {
            part.strip_prefix('\'')
                .filter(|rest| is_formula(rest))
                .unwrap_or(part)
        })
        .collect()
}

/// Text that has such an apostrophe already counts too, so that it keeps its own.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'')
        .starts_with(['=', '+', '-', '@'])
}

/// A URL has a scheme, or starts with a host that has a dot.
pub(crate) fn is_url(text: &str) -> bool {
    let host = text
        .trim_start_matches("//")
        .split(['/', '?', '#', ':'])
        .next()
        .unwrap_or_default();
    let has_letters_last = host
        .rsplit_once('.')
        .is_some_and(|(_, end)| end.len() > 1 && end.chars().all(char::is_alphabetic));
    let is_host = has_letters_last
        && host
            .chars()
            .all(|c| c.is_alphanumeric() || "-._".contains(c));
    is_host
        || (with_scheme(text) == text
            && text
                .split_once(':')
                .is_some_and(|(_, rest)| !rest.is_empty() && !rest.starts_with(' ')))
}

/// A whole number, with its thousands set apart in any way.
pub(crate) fn count(text: &str) -> Option<u64> {
    let narrow = |c: char| {
        ('０'..='９')
            .position(|wide| wide == c)
            .map_or(c, |digit| char::from(b'0' + digit as u8))
    };
    let text = String::from_iter(text.chars().map(narrow));
    if text.contains("E+") {
        return text
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|number| (0.0..9e15).contains(number))
            .map(|number| number.round() as u64);
    }
    let groups: Vec<_> = text
        .split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}'])
        .collect();
    let (last, first) = groups.split_last()?;
    let is_fraction =
        !first.is_empty() && last.len() != 3 && last.bytes().all(|digit| digit == b'0');
    let groups = if is_fraction { first } else { &groups[..] };
    if groups[1..].iter().any(|group| group.len() != 3) {
        return None;
    }
    let number = groups.concat().parse().ok()?;
    (number < 1 << 53).then_some(number)
}

/// It knows the words of databases, and of spreadsheets in several languages.
pub(crate) fn is_no(text: &str) -> bool {
    let words = "0 false f no n off none null \\n - n/a falsch nein faux non falso ложь нет 否";
    let text = text.to_lowercase();
    text.is_empty() || words.split(' ').any(|no| no == text)
}

/// Quotes the start of a cell, for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(80)))
}

/// Joins the first of some names, for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(limits::IMPORT_LISTED_NAMES).collect();
    shown.extend(names.next().map(|_| "…".into()));
    shown.join(", ")
}

/// A JSON array, or entries between separators.
pub(crate) fn list(text: &str, separators: &[char]) -> Vec<String> {
    let entries: Vec<String> = match serde_json::from_str::<Vec<Value>>(text) {
        Ok(entries) => entries.iter().map(json_cell).collect(),
        Err(_) => text.split(separators).map(String::from).collect(),
    };
    entries
        .iter()
        .map(|entry| entry.trim().replace('\u{A0}', " "))
        .filter(|entry| !entry.is_empty())
        .collect()
}

/// An API often gives a tag or a domain as an object, which then stands for its name.
pub(crate) fn json_cell(value: &Value) -> String {
    const NAME_KEYS: [&str; 8] = [
        "name", "fullName", "hostname", "tag", "label", "title", "slug", "value",
    ];
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        other => NAME_KEYS
            .iter()
            .find_map(|key| other.get(key))
            .map_or_else(|| other.to_string(), json_cell),
    }
}

/// A path such as `/docs`, as a server's list of redirects has it.
pub(crate) fn is_path(text: &str) -> bool {
    text.starts_with('/') && !text.starts_with("//")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_comes_off_as_it_went_on() {
        for text in ["=1+1", "'=1", "it's", "'tis", "a; -b\t@c", " \"+x", "''-"] {
            assert_eq!(without_guards(&spreadsheet_text(text)), text);
        }
        assert_eq!(spreadsheet_text("=a;+b"), "'=a;'+b");
    }

    #[test]
    fn counts_are_read_in_any_grouping_and_fractions_are_not() {
        let read = [
            "1234",
            "1,234",
            "1.234",
            "1 234",
            "1,234.00",
            "1234.0",
            "1.234E+03",
            "１２３４",
        ]
        .map(count);
        assert_eq!(read, [Some(1_234); 8]);
        assert_eq!(["1.5", "-3", "12k", "", "1,23"].map(count), [None; 5]);
    }

    #[test]
    fn a_heading_is_no_url() {
        assert!(
            [
                "example.com",
                "bücher.example/a b",
                "https://localhost",
                "mailto:a@b"
            ]
            .into_iter()
            .all(is_url)
        );
        assert!(
            ![
                "URL",
                "Note: links",
                "v1.2",
                "ada@example.com",
                "My links.",
                "12:30"
            ]
            .into_iter()
            .any(is_url)
        );
    }
}
