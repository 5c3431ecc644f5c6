//! Shlink's web client asks each domain for its health, and calls one without an answer broken.
//!
//! The default domain has Shlink's whole API. On another, the path may belong to a link, so only
//! that client's requests are answered here.

use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, CONTENT_TYPE,
};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};

pub(crate) const PATH: &str = "rest/v3/health";

/// The client sends its key, so the browser asks with `OPTIONS` first.
pub(crate) fn is_asked_by(request: &Parts) -> bool {
    request.method == Method::OPTIONS || request.headers.contains_key("x-api-key")
}

pub(crate) fn answer(request: &Parts) -> Response {
    let headers = [
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (CACHE_CONTROL, "no-store"),
        (CONTENT_TYPE, "application/health+json"),
    ];
    if request.method == Method::OPTIONS {
        return (StatusCode::NO_CONTENT, headers).into_response();
    }
    (headers, r#"{"status":"pass"}"#).into_response()
}
