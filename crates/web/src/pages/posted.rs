//! Reading a posted form, which must come from one of our own pages.

use axum::extract::{FromRequest, Request};
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Method};
use hoplet_domain::{PublicUrl, Refusal, limits};
use hoplet_service::Error;

use super::fields::Fields;
use super::page::Page;
use crate::body::Body;
use crate::state::AppState;

impl Fields {
    /// The fields are empty unless the request is a POST, which must come from one of our own
    /// pages.
    pub async fn of_form<const LIMIT: usize>(
        request: Request,
        state: &AppState,
    ) -> Result<Self, Page> {
        if request.method() != Method::POST {
            return Ok(Self::default());
        }
        if is_cross_site(request.headers(), state.app().public_url()) {
            return Err(Error::Forbidden(Refusal::CrossSiteForm).into());
        }
        let body = Body::<LIMIT>::from_request(request, state).await?;
        Ok(Self {
            is_posted: true,
            ..form_urlencoded::parse(body.bytes()).collect()
        })
    }
}

impl FromRequest<AppState> for Fields {
    type Rejection = Page;

    async fn from_request(request: Request, state: &AppState) -> Result<Self, Page> {
        let query = Self::of_query(request.uri());
        let form = Self::of_form::<{ limits::FORM_BYTES }>(request, state).await?;
        Ok(Self {
            pairs: [query.pairs, form.pairs].concat(),
            ..form
        })
    }
}

/// Browsers say so in `Sec-Fetch-Site`, or over plain HTTP in `Origin`. What sends neither is no
/// browser.
fn is_cross_site(headers: &HeaderMap, site: &PublicUrl) -> bool {
    let text = |name: &str| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default())
    };
    match (text("sec-fetch-site"), text(ORIGIN.as_str())) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        // A proxy may have taken the port off `Host`.
        (None, Some(origin)) if format!("{origin}{}", site.base_path()) == site.to_string() => {
            false
        }
        (None, Some(origin)) => origin
            .split_once("://")
            .is_none_or(|(_, host)| Some(host) != text(HOST.as_str())),
        (None, None) => false,
    }
}
