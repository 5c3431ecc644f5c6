//! The responses that send a visitor on.

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, LOCATION};
use axum::response::{IntoResponse, Response};
use hoplet_domain::LinkId;
use hoplet_service::{Error, surrogate_key};
use hoplet_web::NO_STORE;

use crate::pages::Notice;

pub(crate) fn redirect(location: String, status: u16, cached: Option<(u32, LinkId)>) -> Response {
    let response = Response::builder()
        .status(status)
        .header(LOCATION, location);
    let response = match cached {
        None => response.header(CACHE_CONTROL, NO_STORE),
        Some((seconds, link)) => caching(seconds, link)
            .into_iter()
            .fold(response, |response, (name, value)| {
                response.header(name, value)
            }),
    };
    response.body(Body::empty()).unwrap_or_else(|error| {
        Notice::Failed(Error::internal(format!(
            "a stored destination cannot be sent: {error}"
        )))
        .into_response()
    })
}

/// The headers of a redirect that may be kept.
pub(crate) fn caching(seconds: u32, link: LinkId) -> [(&'static str, String); 3] {
    let keys = [Some(link), None].map(surrogate_key);
    [
        ("cache-control", format!("public, max-age={seconds}")),
        ("surrogate-key", keys.join(" ")),
        ("cache-tag", keys.join(",")),
    ]
}

pub(crate) fn redirect_or(url: Option<String>, otherwise: Notice) -> Response {
    url.map_or_else(|| otherwise.into_response(), |url| redirect(url, 302, None))
}
