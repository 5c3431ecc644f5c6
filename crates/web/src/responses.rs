//! Responses and headers that every front uses.

use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, LOCATION};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_domain::is_invisible;
use percent_encoding::{CONTROLS, utf8_percent_encode};

/// With four bytes to a character, a name still fits into the 255 of most file systems.
const FILE_NAME_CHARS: usize = 60;

pub const NO_STORE: HeaderValue = HeaderValue::from_static("private, no-store");

pub fn see_other(address: String) -> Response {
    let location = HeaderValue::try_from(address).unwrap_or(HeaderValue::from_static("/"));
    (
        StatusCode::SEE_OTHER,
        [(LOCATION, location), (CACHE_CONTROL, NO_STORE)],
    )
        .into_response()
}

/// Makes the header that names a download. `stem` may be anyone's text, in any script.
pub fn attachment(stem: &str, extension: &str) -> (HeaderName, String) {
    let is_kept = |character: char| {
        character.is_ascii_alphanumeric()
            || !(character.is_ascii()
                || character.is_whitespace()
                || character.is_control()
                || is_invisible(character))
    };
    let words: Vec<_> = stem
        .split(|character| !is_kept(character))
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").chars().take(FILE_NAME_CHARS).collect();
    let name = format!("{stem}.{extension}");
    let value = if name.is_ascii() {
        format!("attachment; filename={name}")
    } else {
        format!(
            "attachment; filename*=UTF-8''{}",
            utf8_percent_encode(&name, CONTROLS)
        )
    };
    (CONTENT_DISPOSITION, value)
}
