//! What a visitor sees when there is no way on. No notice repeats anything from the request.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use hoplet_service::Error;
use hoplet_web::Page;

pub(crate) enum Notice {
    Home {
        dashboard: Option<String>,
    },
    NotFound,
    Expired,
    UsedUp,
    Blocked,
    Deleted,
    Denied,
    QueryTooLong,
    /// This node does not have the role that the request needs.
    WrongNode,
    /// The visitor is too fast, or the link is unavailable.
    Failed(Error),
}

impl IntoResponse for Notice {
    fn into_response(self) -> Response {
        let failed =
            |message, error: Error| Page::new(StatusCode::OK, message).failing(&error.into());
        let page = match self {
            Self::Home { dashboard } => {
                Page::new(StatusCode::OK, "home").link("sign-in", dashboard)
            }
            Self::NotFound => Page::new(StatusCode::NOT_FOUND, "not-found"),
            Self::Expired => Page::new(StatusCode::GONE, "expired"),
            Self::UsedUp => Page::new(StatusCode::GONE, "used-up"),
            Self::Blocked => Page::new(StatusCode::GONE, "blocked"),
            Self::Deleted => Page::new(StatusCode::GONE, "gone"),
            Self::Denied => Page::new(StatusCode::FORBIDDEN, "denied"),
            Self::QueryTooLong => Page::new(StatusCode::URI_TOO_LONG, "too-long"),
            Self::WrongNode => Page::new(StatusCode::MISDIRECTED_REQUEST, "wrong-node"),
            Self::Failed(error @ Error::TooMany(..)) => failed("too-many", error),
            Self::Failed(Error::Internal) => failed("unavailable", Error::Internal),
            // In place of the cause, which would be logged once for each visitor.
            Self::Failed(_) => failed("unavailable", Error::Overloaded),
        };
        page.into_response()
    }
}
