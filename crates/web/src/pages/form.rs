//! Forms: drawing them, and reading what comes back.

use std::collections::HashMap;

use axum::extract::{FromRequest, Request};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Method};
use axum::response::{IntoResponse, Response};
use hoplet_domain::{Password, PublicUrl, limits};
use hoplet_service::Error;

use super::Page;
use crate::api::Body;
use crate::app::AppState;

pub(super) struct Form {
    /// Empty is the page's own address.
    pub action: String,
    pub fields: Vec<Field>,
    pub button: &'static str,
}

pub(super) struct Field {
    pub name: &'static str,
    pub label: &'static str,
    pub value: String,
    pub input: Input,
}

pub(super) enum Input {
    Hidden,
    Line {
        kind: &'static str,
        autocomplete: &'static str,
        is_required: bool,
    },
    Text,
    /// Values and their labels.
    Choice(&'static [(&'static str, &'static str)]),
}

impl Form {
    pub(super) fn new(button: &'static str, fields: Vec<Field>) -> Option<Self> {
        Some(Self { action: String::new(), fields, button })
    }
}

impl Field {
    pub(super) fn new(name: &'static str, label: &'static str, value: &str, input: Input) -> Self {
        Self { name, label, value: value.into(), input }
    }

    pub(super) fn email(value: &str) -> Self {
        let input = Input::Line { kind: "email", autocomplete: "username", is_required: true };
        Self::new("email", "E-mail address", value, input)
    }

    pub(super) fn password(label: &'static str, autocomplete: &'static str) -> Self {
        Self::new("password", label, "", Input::Line { kind: "password", autocomplete, is_required: true })
    }
}

/// The query and, on a POST from one of our own pages, the form.
pub(super) struct Fields {
    values: HashMap<String, String>,
    pub is_posted: bool,
}

impl Fields {
    /// Empty if it is absent.
    pub(super) fn get(&self, name: &str) -> &str {
        self.values.get(name).map_or("", String::as_str)
    }

    pub(super) fn password(&self) -> Password {
        Password::new(self.get("password"))
    }
}

impl FromRequest<AppState> for Fields {
    type Rejection = Response;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Response> {
        let query = request.uri().query().unwrap_or_default();
        let mut values: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let is_posted = request.method() == Method::POST;
        if is_posted {
            if is_cross_site(request.headers(), state.service().public_url()) {
                return Err(Page::from(Error::Forbidden("the form was sent from another site".into()))
                    .into_response());
            }
            let body = Body::<{ limits::FORM_BYTES }>::from_request(request, state).await;
            values.extend(
                form_urlencoded::parse(body.map_err(IntoResponse::into_response)?.bytes()).into_owned(),
            );
        }
        Ok(Self { values, is_posted })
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
pub(super) fn with_query(address: impl std::fmt::Display, pairs: &[(&str, &str)]) -> String {
    let filled = pairs.iter().filter(|(_, value)| !value.is_empty());
    match form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish() {
        query if query.is_empty() => address.to_string(),
        query => format!("{address}?{query}"),
    }
}
