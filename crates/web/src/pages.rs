//! What a visitor sees when there is no redirect. No page repeats anything from the request.

use askama::Template;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use hoplet_domain::limits;

pub(crate) const NO_STORE: HeaderValue = HeaderValue::from_static("private, no-store");
const POLICY: HeaderValue = HeaderValue::from_static("default-src 'none'; style-src 'unsafe-inline'");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Page {
    Home,
    NotFound,
    Expired,
    Deleted,
    QueryTooLong,
    Unavailable,
}

#[derive(Template)]
#[template(path = "notice.html")]
struct Notice {
    status: StatusCode,
    title: &'static str,
    advice: &'static str,
}

impl Page {
    pub(crate) fn response(self) -> Response {
        let notice = self.notice();
        let headers = [(CACHE_CONTROL, NO_STORE), (CONTENT_SECURITY_POLICY, POLICY)];
        let retry = (self == Self::Unavailable).then_some([(RETRY_AFTER, limits::RETRY_AFTER_SECONDS)]);
        (notice.status, headers, retry, Html(notice.render().unwrap_or_default())).into_response()
    }

    fn notice(self) -> Notice {
        let (status, title, advice) = match self {
            Self::Home => (
                StatusCode::OK,
                "Short links live here",
                "If you were following one, its last part is missing. Check the address and try again.",
            ),
            Self::NotFound => (
                StatusCode::NOT_FOUND,
                "No link here",
                "Check the address for a slip. Capital letters can matter, and so can 0 and O, or 1 and l.",
            ),
            Self::Expired => (
                StatusCode::GONE,
                "This link has expired",
                "It worked for a limited time. Whoever shared it may have a newer one.",
            ),
            Self::Deleted => (
                StatusCode::GONE,
                "This link is gone",
                "It has been taken down. Whoever shared it may have a newer one.",
            ),
            Self::QueryTooLong => (
                StatusCode::URI_TOO_LONG,
                "This address is too long",
                "Remove the question mark and all that follows it, and try again.",
            ),
            Self::Unavailable => (
                StatusCode::SERVICE_UNAVAILABLE,
                "Back in a moment",
                "This link cannot be looked up right now. Please reload the page in a few seconds.",
            ),
        };
        Notice { status, title, advice }
    }
}
