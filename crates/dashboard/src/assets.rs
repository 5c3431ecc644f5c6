//! The style sheet and the scripts.

use hoplet_web::LINK_PAGE_STYLE;
use std::sync::LazyLock;

use axum::extract::{Path, RawQuery};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use hoplet_web::BASE_STYLE;

macro_rules! scripts {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../assets/scripts/", $name)))),+]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "arrivals.js",
    "editor.js",
    "events.js",
    "forms.js",
    "images.js",
    "list.js",
    "previews.js",
    "main.js",
    "menus.js",
    "refusals.js",
    "regions.js",
    "statistics.js",
    "suggestions.js",
    "tips.js",
    "upload.js"
];

static STYLE: LazyLock<String> = LazyLock::new(|| {
    let own = [
        include_str!("../assets/shell.css"),
        include_str!("../assets/parts.css"),
        include_str!("../assets/reference.css"),
        include_str!("../assets/links.css"),
        include_str!("../assets/editor.css"),
        include_str!("../assets/campaigns.css"),
        include_str!("../assets/statistics.css"),
        include_str!("../assets/conversions.css"),
    ];
    BASE_STYLE.to_owned() + LINK_PAGE_STYLE + &own.concat()
});

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    hasher.update(STYLE.as_bytes());
    for (_, script) in SCRIPTS {
        hasher.update(script.as_bytes());
    }
    hasher.finalize().to_hex()[..12].into()
});

/// Returns the version that pages name when they ask for these.
pub(crate) fn version() -> &'static str {
    &VERSION
}

pub(crate) async fn get_style(RawQuery(query): RawQuery) -> Response {
    asset(
        "text/css; charset=utf-8",
        &STYLE,
        query.as_deref().unwrap_or_default(),
    )
}

/// The version is a part of the path, so that the scripts' imports have it too.
pub(crate) async fn get_script(Path((version, name)): Path<(String, String)>) -> Response {
    match SCRIPTS.iter().find(|(known, _)| *known == name) {
        Some((_, script)) => asset("text/javascript; charset=utf-8", script, &version),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

fn asset(kind: &'static str, text: &'static str, asked_version: &str) -> Response {
    // During an upgrade the page may have come from a node with another version.
    let caching = if asked_version == version() {
        "public, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    ([(CONTENT_TYPE, kind), (CACHE_CONTROL, caching)], text).into_response()
}
