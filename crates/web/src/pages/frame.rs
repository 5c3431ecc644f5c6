//! What every page is drawn with: the reader's language, zone and theme, and the operator's name and logo.

use std::ops::Deref;
use std::path::Path;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_LANGUAGE, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::{DomainId, limits};
use hoplet_locale::{Language, Locale};
use jiff::tz::TimeZone;

use super::FORM_ID;
use crate::app::AppState;
use crate::cookies;

const IMAGE_TYPES: [(&str, &str); 5] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("webp", "image/webp"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
];

#[derive(Clone)]
pub struct Brand {
    name: String,
    /// With its media type.
    logo: (&'static str, Bytes),
}

/// It derefs to the locale.
pub struct Frame {
    locale: Locale,
    /// By the user, and not by their browser.
    pub is_language_chosen: bool,
    /// `light`, `dark`, or empty for the system's.
    pub theme: &'static str,
    pub brand: String,
    /// The base path.
    pub base: String,
}

impl Brand {
    pub fn named(name: String) -> Self {
        Self { name, logo: (IMAGE_TYPES[0].1, Bytes::from_static(include_bytes!("logo.svg"))) }
    }

    pub fn with_logo(self, file: &Path) -> Result<Self, String> {
        let is_named = |(extension, _): &(&str, _)| {
            file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        let (_, kind) =
            IMAGE_TYPES.into_iter().find(is_named).ok_or("its name must end in .svg, .png, .webp or .jpg")?;
        match file.metadata().map_err(|error| error.to_string())?.len() {
            0 => Err("it is empty".into()),
            size if size > limits::LOGO_BYTES as u64 => {
                Err(format!("it has {size} bytes; the limit is {}", limits::LOGO_BYTES))
            }
            _ => Ok(Self {
                logo: (kind, std::fs::read(file).map_err(|error| error.to_string())?.into()),
                ..self
            }),
        }
    }
}

impl Frame {
    pub fn new(state: &AppState, headers: &HeaderMap, domain: DomainId) -> Self {
        let cookie = |name| cookies::read(headers, name).unwrap_or_default();
        let accepted = headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        let chosen = cookie(cookies::LANGUAGE).parse().ok();
        let language = chosen.unwrap_or_else(|| Language::accepted(accepted));
        let zone = cookies::read(headers, cookies::ZONE).and_then(|name| TimeZone::get(name).ok());
        Self {
            locale: Locale {
                language,
                zone: zone.filter(|zone| !zone.is_unknown()).unwrap_or(TimeZone::UTC),
            },
            is_language_chosen: chosen.is_some(),
            theme: cookies::THEMES
                .into_iter()
                .find(|theme| *theme == cookie(cookies::THEME))
                .unwrap_or_default(),
            brand: state.config.brand.name.clone(),
            base: state.service().policy().domains.get(domain).url.base_path().into(),
        }
    }

    /// The hidden field by which a form that is sent twice is told.
    pub fn form_id(&self) -> String {
        format!(r#"<input type="hidden" name="{FORM_ID}" value="{:032x}">"#, rand::random::<u128>())
    }

    pub fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or("UTC")
    }
}

impl Deref for Frame {
    type Target = Locale;

    fn deref(&self) -> &Locale {
        &self.locale
    }
}

pub(super) fn routes() -> Router<AppState> {
    Router::new().route("/-/logo", get(get_logo))
}

async fn get_logo(State(state): State<AppState>) -> Response {
    let (kind, bytes) = state.config.brand.logo.clone();
    // An SVG file that is opened by itself could run scripts.
    let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";
    (
        [(CONTENT_TYPE, kind), (CACHE_CONTROL, "public, max-age=3600"), (CONTENT_SECURITY_POLICY, policy)],
        bytes,
    )
        .into_response()
}
