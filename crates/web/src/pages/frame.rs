//! What every page is drawn with: the reader's language, zone and theme, and the operator's name.

use axum::http::HeaderMap;
use hoplet_domain::DomainId;
use hoplet_locale::Locale;
use jiff::tz::TimeZone;

use crate::cookies;
use crate::language::{chosen_language, language_of};
use crate::state::AppState;

/// The hidden field that holds an id which is new each time a page is drawn.
pub const FORM_ID: &str = "formId";

pub struct PageContext {
    pub locale: Locale,
    pub frame: Frame,
}

#[derive(Clone)]
pub struct Frame {
    /// The user has chosen the language, rather than their browser.
    pub is_language_chosen: bool,
    /// `light`, `dark`, or empty for the system's.
    pub theme: &'static str,
    pub brand: String,
    /// The base path.
    pub base: String,
}

impl PageContext {
    pub fn new(state: &AppState, headers: &HeaderMap, domain: DomainId) -> Self {
        let cookie = |name| cookies::read(headers, name).unwrap_or_default();
        let zone = cookies::read(headers, cookies::ZONE).and_then(|name| TimeZone::get(name).ok());
        let locale = Locale {
            language: language_of(headers),
            zone: zone
                .filter(|zone| !zone.is_unknown())
                .unwrap_or(TimeZone::UTC),
        };
        let theme = cookies::THEMES
            .into_iter()
            .find(|theme| *theme == cookie(cookies::THEME));
        let frame = Frame {
            is_language_chosen: chosen_language(headers).is_some(),
            theme: theme.unwrap_or_default(),
            brand: state.config.brand.name.clone(),
            base: state
                .app()
                .policy()
                .domains
                .get(domain)
                .url
                .base_path()
                .into(),
        };
        Self { locale, frame }
    }
}

impl Frame {
    /// Gives the hidden field by which a form that is sent twice is recognised.
    pub fn form_id(&self) -> String {
        format!(
            r#"<input type="hidden" name="{FORM_ID}" value="{:032x}">"#,
            rand::random::<u128>()
        )
    }
}
