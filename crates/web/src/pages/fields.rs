//! What a query or a form holds.

use axum::extract::{FromRequest, Request};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Method, Uri};
use hoplet_domain::{Password, PublicUrl, Refusal, limits};
use hoplet_service::Error;

use super::Page;
use crate::api::Body;
use crate::app::AppState;

/// As an extractor: the query and, on a POST, the form.
#[derive(Clone, Default)]
pub struct Fields {
    pub pairs: Vec<(String, String)>,
    pub is_posted: bool,
}

impl Fields {
    pub fn of_query(uri: &Uri) -> Self {
        form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).collect()
    }

    /// Empty unless it is a POST, which must come from one of our own pages.
    pub async fn of_form<const LIMIT: usize>(request: Request, state: &AppState) -> Result<Self, Page> {
        if request.method() != Method::POST {
            return Ok(Self::default());
        }
        if is_cross_site(request.headers(), state.service().public_url()) {
            return Err(Error::Forbidden(Refusal::CrossSiteForm).into());
        }
        let body = Body::<LIMIT>::from_request(request, state).await?;
        Ok(Self { is_posted: true, ..form_urlencoded::parse(body.bytes()).collect() })
    }

    /// The last of that name, and empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.pairs.iter().rfind(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.pairs.iter().filter(|(known, _)| known == name).map(|(_, value)| value.as_str()).collect()
    }

    /// Trimmed, unless nothing is left.
    pub fn filled(&self, name: &str) -> Option<String> {
        Some(self.get(name).trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).trim().is_empty()
    }

    pub fn add(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.pairs.push((name.into(), value.into()));
    }

    pub(super) fn password(&self) -> Password {
        Password::new(self.get("password"))
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Fields {
    fn from_iter<Pairs: IntoIterator<Item = (Name, Value)>>(pairs: Pairs) -> Self {
        Self {
            pairs: pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            is_posted: false,
        }
    }
}

impl FromRequest<AppState> for Fields {
    type Rejection = Page;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Page> {
        let query = Self::of_query(request.uri());
        let form = Self::of_form::<{ limits::FORM_BYTES }>(request, state).await?;
        Ok(Self { pairs: [query.pairs, form.pairs].concat(), ..form })
    }
}

/// Browsers say so in `Sec-Fetch-Site`, or over plain HTTP in `Origin`. What sends neither is no browser.
fn is_cross_site(headers: &HeaderMap, site: &PublicUrl) -> bool {
    let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    match (text("sec-fetch-site"), text(ORIGIN.as_str())) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        // A proxy may have taken the port off `Host`.
        (None, Some(origin)) if format!("{origin}{}", site.base_path()) == site.to_string() => false,
        (None, Some(origin)) => {
            origin.split_once("://").is_none_or(|(_, host)| Some(host) != text(HOST.as_str()))
        }
        (None, None) => false,
    }
}

/// `address` with a query of those pairs that have a value.
pub fn with_query(address: impl std::fmt::Display, pairs: &[(&str, &str)]) -> String {
    let filled = pairs.iter().filter(|(_, value)| !value.is_empty());
    match form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish() {
        query if query.is_empty() => address.to_string(),
        query => format!("{address}?{query}"),
    }
}
