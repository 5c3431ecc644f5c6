//! The one place where errors become HTTP.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use hoplet_domain::{Invalid, limits};
use hoplet_service::{Error, Unanswerable};
use serde::Serialize;
use utoipa::ToSchema;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

/// An error, as RFC 9457 describes it.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// Always `about:blank`; `code` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    pub status: u16,
    /// For programs. A code never changes its meaning.
    #[schema(example = "invalid_value")]
    code: &'static str,
    /// For people: the field and the cause.
    #[schema(example = "url: has no scheme; start it with https://")]
    detail: String,
    /// The field or parameter at fault, if it is a single one.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
}

impl Problem {
    pub(crate) fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            r#type: "about:blank",
            title,
            status: status.as_u16(),
            code,
            detail: detail.into(),
            field: None,
        }
    }

    pub(super) fn malformed(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed_request", detail)
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Error::from(invalid).into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (status, code, field) = match &error {
            Error::Invalid(invalid) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "invalid_value", Some(&*invalid.field))
            }
            Error::IdempotencyKeyReused => (StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused", None),
            Error::AliasTaken(_) => (StatusCode::CONFLICT, "alias_taken", Some("alias")),
            Error::LinkNotFound(_) => (StatusCode::NOT_FOUND, "link_not_found", None),
            Error::LinkDeleted(_) => (StatusCode::NOT_FOUND, "link_deleted", None),
            Error::UnknownKey => (StatusCode::UNAUTHORIZED, "unauthenticated", None),
            Error::Forbidden => (StatusCode::FORBIDDEN, "forbidden", None),
            Error::Unanswerable(Unanswerable::RawClicksGone { .. }) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "raw_clicks_gone", Some("from"))
            }
            Error::Unanswerable(Unanswerable::TooManyClicks) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "too_many_clicks", Some("from"))
            }
            Error::Overloaded | Error::CodesExhausted | Error::Archive(_) => {
                (StatusCode::SERVICE_UNAVAILABLE, "unavailable", None)
            }
            Error::Database(cause) => {
                // The cause may name hosts and files, so only the log gets it.
                tracing::warn!(%cause, "a request failed in the database");
                let detail = "the database cannot be used right now; try again";
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail);
            }
        };
        Self { field: field.map(String::from), ..Self::new(status, code, error.to_string()) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE)
            .then_some([(RETRY_AFTER, limits::RETRY_AFTER_SECONDS)]);
        let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        (status, [(CONTENT_TYPE, PROBLEM_JSON)], retry, challenge, Json(self)).into_response()
    }
}
