//! What a visited path may mean once all its [`spellings`](crate::spellings) have missed.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use percent_encoding::percent_decode_str;

use crate::invisible::{is_invisible, trim_invisible};
use crate::{Code, without_trailing_punctuation};

pub struct LoosePath {
    /// The visit finds a link only if these lead to just one.
    pub codes: Vec<Code>,
    /// A query that has become a part of the path.
    pub query: String,
}

impl LoosePath {
    /// `raw_path` is percent-encoded, and lacks the leading slash.
    pub fn new(raw_path: &str) -> Self {
        let decode = |text| percent_decode_str(text).decode_utf8().unwrap_or_default();
        let (raw_code, query) = split_off_query(raw_path);
        let path = decode(raw_code);
        let trimmed = trim_clinging(&path);
        let visible = trimmed.replace(is_invisible, "");
        // An input method for Chinese or Japanese types full-width letters.
        let narrow = ComposingNormalizerBorrowed::new_nfkc().normalize(&visible);

        let mut spellings = vec![trimmed.to_owned(), narrow.into_owned()];
        spellings.extend(turkish_spellings(&visible));
        spellings.push(visible);
        spellings.sort_unstable();
        spellings.dedup();

        let tried = decode(raw_path);
        spellings.retain(|spelling| spelling != without_trailing_punctuation(&tried));
        let codes = spellings
            .iter()
            .filter_map(|text| Code::parse(text))
            .collect();
        Self { codes, query }
    }
}

/// Mailing tools append `&name=value` where there is no `?` yet, or encode the `?` or `#`.
fn split_off_query(raw_path: &str) -> (&str, String) {
    let is_pair = |text: &str| {
        text.split(['&', '/'])
            .next()
            .is_some_and(|pair| pair.contains('='))
    };
    for (index, _) in raw_path.match_indices(['&', '%']) {
        let (code, rest) = raw_path.split_at(index);
        if let Some(query) = rest.strip_prefix('&').filter(|query| is_pair(query)) {
            // A tool that writes HTML has escaped each `&`.
            return (code, query.trim_start_matches("amp;").replace("&amp;", "&"));
        }
        if ["%3F", "%3f", "%23"]
            .iter()
            .any(|sign| rest.starts_with(sign))
        {
            let decoded = percent_decode_str(rest).decode_utf8_lossy();
            let query = decoded.split('#').next().unwrap_or_default();
            return (code, query.trim_start_matches('?').into());
        }
    }
    (raw_path, String::new())
}

/// Takes off the punctuation of any script, and what cannot be seen.
fn trim_clinging(path: &str) -> &str {
    let is_foreign_punctuation = |character: char| {
        let category = CodePointMapData::<GeneralCategory>::new().get(character);
        !character.is_ascii() && GeneralCategoryGroup::Punctuation.contains(category)
    };
    let mut rest = path;
    loop {
        let shorter = without_trailing_punctuation(trim_invisible(rest))
            .trim_end_matches(is_foreign_punctuation);
        if shorter.len() == rest.len() {
            return rest;
        }
        rest = shorter;
    }
}

/// Turkish pairs `İ` with `i`, and `I` with `ı`. The stored folding knows neither pair.
fn turkish_spellings(code: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    if !code.is_ascii() {
        spellings.push(code.replace('İ', "I"));
        spellings.push(code.replace('I', "ı").replace('İ', "I"));
    }
    // Each spelling costs a look-up, so the usual misses of a scan get none.
    let is_words = code
        .chars()
        .all(|character| character.is_lowercase() || character == '-');
    if is_words && code.starts_with('i') {
        spellings.push(code.replacen('i', "İ", 1));
        spellings.push(code.replace('i', "İ"));
    }
    spellings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_misses_of_a_scan_cost_no_further_look_up() {
        for path in [
            "aZ3kP9q",
            "iZ3kP9q",
            "index.php",
            "wp-admin/",
            "rsvp),",
            "a&b",
            "%FF",
        ] {
            assert_eq!(LoosePath::new(path).codes, [], "{path}");
        }
    }
}
