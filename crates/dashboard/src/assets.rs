//! The style sheet and the script.

use std::sync::LazyLock;

use axum::extract::RawQuery;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use hoplet_web::BASE_STYLE;

const SCRIPT: &str = include_str!("../assets/script.js");

static STYLE: LazyLock<String> = LazyLock::new(|| {
    let own = [
        include_str!("../assets/shell.css"),
        include_str!("../assets/parts.css"),
        include_str!("../assets/links.css"),
        include_str!("../assets/statistics.css"),
    ];
    BASE_STYLE.to_owned() + &own.concat()
});

static VERSION: LazyLock<String> =
    LazyLock::new(|| blake3::hash([&STYLE, SCRIPT].concat().as_bytes()).to_hex()[..12].into());

/// Returns the query with which pages ask for the style sheet and the script.
pub(crate) fn version() -> &'static str {
    &VERSION
}

pub(crate) async fn get_style(query: RawQuery) -> Response {
    asset("text/css; charset=utf-8", &STYLE, query)
}

pub(crate) async fn get_script(query: RawQuery) -> Response {
    asset("text/javascript; charset=utf-8", SCRIPT, query)
}

fn asset(kind: &'static str, text: &'static str, RawQuery(query): RawQuery) -> Response {
    // During an upgrade the page may have come from a node with another version.
    let caching = if query.as_deref() == Some(version()) {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, caching)], text).into_response()
}
