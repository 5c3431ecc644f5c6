//! A visit to a short link.

use axum::body::Body;
use axum::http::header::{ALLOW, CACHE_CONTROL, LOCATION};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use hoplet_domain::limits;
use hoplet_service::{Node, Verdict, Visitor};
use metrics::{Counter, counter};
use percent_encoding::percent_decode_str;

use crate::pages::{NO_STORE, Page};

/// One counter for each outcome, registered once to keep that off the request's path.
pub(crate) struct Visits {
    redirected: Counter,
    prefetch_declined: Counter,
    not_found: Counter,
    gone: Counter,
    unavailable: Counter,
}

impl Visits {
    pub(crate) fn new() -> Self {
        let outcome = |label: &'static str| counter!("hoplet_visits_total", "outcome" => label);
        Self {
            redirected: outcome("redirected"),
            prefetch_declined: outcome("prefetch_declined"),
            not_found: outcome("not_found"),
            gone: outcome("gone"),
            unavailable: outcome("unavailable"),
        }
    }

    /// `path` is still percent-encoded, and has no base path or leading slash.
    pub(crate) async fn answer(
        &self,
        node: &Node,
        path: &str,
        method: &Method,
        uri: &Uri,
        visitor: &Visitor<'_>,
    ) -> Response {
        if !matches!(*method, Method::GET | Method::HEAD | Method::POST) {
            return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")]).into_response();
        }
        let query = uri.query().unwrap_or_default();
        if query.len() > limits::VISITOR_QUERY_BYTES {
            return Page::QueryTooLong.response();
        }
        // Bytes that are not UTF-8 spell no code, and neither does the empty path.
        let path = percent_decode_str(path).decode_utf8().unwrap_or_default();
        let (counter, response) = match node.visit(&path, query, visitor).await {
            // 303 makes the browser drop the form instead of posting it to the destination.
            Ok(Verdict::Redirect { location, .. }) if method == Method::POST => {
                (&self.redirected, redirect(location, 303, 0))
            }
            Ok(Verdict::Redirect { location, status, cache_seconds }) => {
                (&self.redirected, redirect(location, status, cache_seconds))
            }
            // Not a 5xx, which load balancers would hold against the node.
            Ok(Verdict::PrefetchDeclined) => (
                &self.prefetch_declined,
                (StatusCode::FORBIDDEN, [(CACHE_CONTROL, NO_STORE)]).into_response(),
            ),
            Ok(Verdict::NotFound) => (&self.not_found, Page::NotFound.response()),
            Ok(Verdict::Expired) => (&self.gone, Page::Expired.response()),
            Ok(Verdict::Deleted) => (&self.gone, Page::Deleted.response()),
            Err(error) => {
                tracing::debug!(%error, "cannot tell where a link leads");
                (&self.unavailable, Page::Unavailable.response())
            }
        };
        counter.increment(1);
        response
    }
}

fn redirect(location: String, status: u16, cache_seconds: u32) -> Response {
    let response = Response::builder().status(status).header(LOCATION, location);
    let response = match cache_seconds {
        0 => response.header(CACHE_CONTROL, NO_STORE),
        seconds => response.header(CACHE_CONTROL, format!("public, max-age={seconds}")),
    };
    response.body(Body::empty()).unwrap_or_else(|error| {
        tracing::error!(%error, "a stored destination cannot be sent");
        Page::Unavailable.response()
    })
}
