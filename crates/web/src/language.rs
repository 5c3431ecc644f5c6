//! The language in which a browser gets its pages.

use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;
use hoplet_locale::Language;

use crate::cookies;

pub(crate) fn chosen_language(headers: &HeaderMap) -> Option<Language> {
    cookies::read(headers, cookies::LANGUAGE)?.parse().ok()
}

pub(crate) fn language_of(headers: &HeaderMap) -> Language {
    let accepted = headers
        .get(ACCEPT_LANGUAGE)
        .and_then(|value| value.to_str().ok());
    chosen_language(headers).unwrap_or_else(|| Language::accepted(accepted.unwrap_or_default()))
}
