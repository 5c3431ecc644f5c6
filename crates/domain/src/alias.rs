//! Which names a person may choose.

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};

use crate::folding::{compose, fold};
use crate::{Character, Code, DomainId, Invalid, Refusal, limits};

const RESERVED_EVERYWHERE: [&str; 6] = [
    "healthz",
    "readyz",
    "robots.txt",
    "favicon.ico",
    ".well-known",
    "-",
];
const RESERVED_ON_DEFAULT_DOMAIN: [&str; 6] =
    ["api", "app", "rest", "v4", "metrics", "yourls-api.php"];

/// What clings to a link at the end of a sentence, and the trailing slash.
const TRAILING: &str = "/.,;:!?)]}>'\"*…»”’。，、；：！？）】」』》";

/// The ASCII punctuation that a URL's path carries as it is.
const PATH_PUNCTUATION: &str = "-_.~/!$&'()*+,;=:@";

/// Checks an alias. Whatever is accepted resolves when it is visited.
pub fn parse_alias(text: &str, domain: DomainId) -> Result<Code, Invalid> {
    let refuse = |refusal| Err(Invalid::new("alias", refusal));
    let alias = compose(text.trim());
    Invalid::check_text("alias", &alias, limits::ALIAS_CHARS, &[])?;
    let folded = fold(&alias);
    let Some(last) = folded.chars().next_back() else {
        return refuse(Refusal::EmptyAlias);
    };
    let before = [' '].into_iter().chain(alias.chars());
    if let Some((character, _)) = alias
        .chars()
        .zip(before)
        .find(|(c, before)| !is_allowed(*c, *before))
    {
        return refuse(Refusal::forbidden_character(character));
    }
    if last == '+' || TRAILING.contains(last) {
        return refuse(Refusal::AliasEndsInPunctuation {
            character: Character(last),
        });
    }
    if matches!(last, '\u{200C}' | '\u{200D}') {
        return refuse(Refusal::AliasEndsInvisibly {
            character: Character(last),
        });
    }
    if folded
        .split('/')
        .any(|segment| matches!(segment, "" | "." | ".."))
    {
        return refuse(Refusal::EmptyAliasSegment);
    }
    if is_reserved(&folded, domain) {
        return refuse(Refusal::ReservedAlias {
            word: first_segment(&folded).into(),
        });
    }
    if folded.len() > limits::FOLDED_CODE_BYTES {
        return refuse(Refusal::AliasTooLarge {
            limit: limits::FOLDED_CODE_BYTES,
        });
    }
    Ok(Code::trusted(alias.into_owned()))
}

/// Checks a code that another product has published. It may be anything that a visit can ask for,
/// even what could catch the visitors of other links, so this is for administrators.
pub fn parse_published_code(text: &str, domain: DomainId) -> Result<Code, Invalid> {
    let is_segment = |segment: &str| !matches!(segment, "" | "." | "..");
    let is_possible = |code: &Code| {
        code.as_str().split('/').all(is_segment)
            && !text.contains(['?', '#', '%', '\\', char::REPLACEMENT_CHARACTER])
            && !is_reserved(&fold(text), domain)
            && fold(text).len() <= limits::FOLDED_CODE_BYTES
    };
    Code::parse(text)
        .filter(is_possible)
        .map_or_else(|| parse_alias(text, domain), Ok)
}

/// Whether the path, without its leading slash, belongs to Hoplet's own routes.
pub fn is_reserved(path: &str, domain: DomainId) -> bool {
    let segment = first_segment(path);
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(segment));
    among(&RESERVED_EVERYWHERE)
        || (domain == DomainId::DEFAULT && among(&RESERVED_ON_DEFAULT_DOMAIN))
}

/// Returns what to try after `path` has missed.
pub fn without_trailing_punctuation(path: &str) -> &str {
    path.trim_end_matches(|c: char| TRAILING.contains(c) || c.is_whitespace())
}

fn first_segment(path: &str) -> &str {
    path.split_once('/').map_or(path, |(first, _)| first)
}

fn is_allowed(character: char, before: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || PATH_PUNCTUATION.contains(character);
    }
    // An invisible character makes two aliases that look the same. But Persian and Indic spelling,
    // emoji and flags need joiners, selectors and tags, and a keycap has its selector after a
    // digit.
    if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character) {
        let shapes_its_neighbour = matches!(
            character,
            '\u{200C}' | '\u{200D}' | '\u{E0020}'..='\u{E007F}'
        );
        return matches!(character, '\u{FE0E}' | '\u{FE0F}')
            || (shapes_its_neighbour && !before.is_ascii());
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    !GeneralCategoryGroup::Other.contains(category)
        && !GeneralCategoryGroup::Separator.contains(category)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(alias: &str) -> String {
        parse_alias(alias, DomainId::DEFAULT)
            .unwrap_err()
            .refusal
            .to_string()
    }

    #[test]
    fn aliases_in_any_script_are_kept_as_typed() {
        for alias in [
            "SpringFair",
            "서울",
            "🎉",
            "👩‍🚀",
            "café",
            "docs/api",
            "v1.2",
            "c++x",
            "apis",
        ] {
            assert_eq!(
                parse_alias(alias, DomainId::DEFAULT).unwrap().as_str(),
                alias
            );
        }
    }

    #[test]
    fn a_refusal_names_the_word_or_the_character() {
        for (alias, named) in [
            ("api", "'api'"),
            ("API/x", "'api'"),
            ("-/x", "'-'"),
            ("robots.txt", "'robots.txt'"),
            ("why?", "'?'"),
            ("a#b", "'#'"),
            ("a%20b", "'%'"),
            ("a\\b", "'\\'"),
            ("a b", "a space"),
            ("a\0b", "NUL"),
            ("a\u{202E}b", "U+202E"),
            ("a\u{A0}b", "U+00A0"),
            ("\u{200D}", "U+200D"),
            ("a\u{200D}b", "U+200D"),
            ("é\u{200C}", "U+200C"),
            ("x\u{3164}", "U+3164"),
            ("a\u{378}", "U+0378"),
            ("rsvp.", "'.'"),
            ("rsvp。", "'。'"),
            ("rsvp!\u{FE0F}", "'!'"),
            ("docs/", "'/'"),
            ("c++", "'+'"),
            ("/docs", "start with '/'"),
            ("a/../b", "'..'"),
            ("  ", "empty"),
            (&"x".repeat(129), "128"),
        ] {
            assert!(
                refusal(alias).contains(named),
                "{alias:?}: {}",
                refusal(alias)
            );
        }
    }

    #[test]
    fn other_domains_reserve_fewer_words() {
        assert!(parse_alias("app", DomainId(2)).is_ok());
        assert!(parse_alias("healthz", DomainId(2)).is_err());
    }
}
