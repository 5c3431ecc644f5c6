//! What a visitor sees when there is no way on. No notice repeats anything from the request.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hoplet_service::Error;

use super::Page;

pub(crate) enum Notice {
    Home,
    NotFound,
    Expired,
    UsedUp,
    Blocked,
    Deleted,
    Denied,
    QueryTooLong,
    /// This node does not have the role that the request needs.
    WrongNode,
    /// Too fast, or unavailable.
    Failed(Error),
}

impl IntoResponse for Notice {
    fn into_response(self) -> Response {
        let (status, title, text) = match &self {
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
            Self::UsedUp => (
                StatusCode::GONE,
                "This link is used up",
                "It worked a limited number of times. Whoever shared it may have a newer one.",
            ),
            Self::Blocked => (
                StatusCode::GONE,
                "This link has been blocked",
                "It may have led somewhere harmful. Be wary of the message that it came in.",
            ),
            Self::Deleted => (
                StatusCode::GONE,
                "This link is gone",
                "It has been taken down. Whoever shared it may have a newer one.",
            ),
            Self::Denied => (
                StatusCode::FORBIDDEN,
                "Your network is blocked",
                "The operator of this site does not accept requests from your address.",
            ),
            Self::QueryTooLong => (
                StatusCode::URI_TOO_LONG,
                "This address is too long",
                "Remove the question mark and all that follows it, and try again.",
            ),
            Self::WrongNode => (
                StatusCode::MISDIRECTED_REQUEST,
                "This server cannot answer that",
                "The request was passed to a node without the role for it. Please tell the site's operator.",
            ),
            Self::Failed(Error::TooMany(..)) => (
                StatusCode::TOO_MANY_REQUESTS,
                "Too many attempts",
                "A lot has come from your network in a short time. Please wait a minute and try again.",
            ),
            Self::Failed(_) => (
                StatusCode::SERVICE_UNAVAILABLE,
                "Back in a moment",
                "This link cannot be looked up right now. Please reload the page in a few seconds.",
            ),
        };
        let problem = match self {
            Self::Failed(error @ Error::TooMany(..)) => Some(error.into()),
            // In place of the cause, which would be logged once for each visitor.
            Self::Failed(_) => Some(Error::Overloaded.into()),
            _ => None,
        };
        Page { status, problem, ..Page::new(title, text) }.into_response()
    }
}
