//! Characters that cannot be seen, and that come along when an address is copied from a document.

use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

/// Takes white space and invisible characters off both ends.
pub fn trim_invisible(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || is_invisible(character))
}

/// Selectors and tags do not count, as they are a part of the emoji or flag before them.
pub fn is_invisible(character: char) -> bool {
    !character.is_ascii()
        && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        && !matches!(character, '\u{FE00}'..='\u{FE0F}' | '\u{E0020}'..='\u{E01EF}')
}
