//! The words, dates and numbers of the pages, in each language.
//!
//! Words come from the Fluent files in `messages/`, and all else from Unicode's locale data.

mod formats;
mod import_notes;
mod language;
mod messages;
mod refusals;

use jiff::tz::TimeZone;

pub use formats::DateStyle;
pub use language::Language;

/// How one reader wants things written.
#[derive(Clone)]
pub struct Locale {
    pub language: Language,
    pub zone: TimeZone,
}
