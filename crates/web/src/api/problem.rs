//! The one place where errors become HTTP.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_domain::{Invalid, limits};
use hoplet_service::{Allowance, Error, Unanswerable};
use serde::Serialize;
use utoipa::ToSchema;

pub(crate) const PROBLEM_JSON: &str = "application/problem+json";

/// An error, as RFC 9457 describes it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`; `code` tells problems apart.
    r#type: &'static str,
    title: &'static str,
    pub(crate) status: u16,
    /// For programs. A code never changes its meaning.
    #[schema(example = "invalid_value")]
    pub(crate) code: &'static str,
    /// For people: the field and the cause.
    #[schema(example = "url: has no scheme; start it with https://")]
    pub(crate) detail: String,
    /// The field or parameter at fault, if it is a single one.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
    #[serde(skip)]
    allowance: Option<Box<Allowance>>,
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
            allowance: None,
        }
    }

    pub(crate) fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    /// The field at fault, and the detail without it.
    pub(crate) fn cause(&self) -> (Option<&str>, &str) {
        let field = self.field.as_deref();
        (
            field,
            field
                .and_then(|field| self.detail.strip_prefix(field)?.strip_prefix(": "))
                .unwrap_or(&self.detail),
        )
    }

    /// What the client should do about it.
    pub(crate) fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        match (self.status_code(), &self.allowance) {
            (_, Some(allowance)) => {
                headers.insert(RETRY_AFTER, allowance.reset_seconds.into());
                add_rate_headers(&mut headers, allowance);
            }
            (StatusCode::SERVICE_UNAVAILABLE, _) => {
                _ = headers.insert(RETRY_AFTER, limits::RETRY_AFTER_SECONDS.into())
            }
            (StatusCode::UNAUTHORIZED, _) => {
                _ = headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
            }
            _ => {}
        }
        headers
    }

    pub(crate) fn malformed(detail: impl Into<String>) -> Self {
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
            Error::AliasTaken(field, _) | Error::AliasShadows(field, _) => {
                (StatusCode::CONFLICT, "alias_taken", Some(*field))
            }
            Error::VersionMismatch(_) => (StatusCode::PRECONDITION_FAILED, "version_mismatch", None),
            Error::LinkNotFound(_) => (StatusCode::NOT_FOUND, "link_not_found", None),
            Error::LinkDeleted(_) => (StatusCode::NOT_FOUND, "link_deleted", None),
            Error::DestinationRefused(invalid) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "destination_refused", Some(&*invalid.field))
            }
            Error::NotFound(_) => (StatusCode::NOT_FOUND, "not_found", None),
            Error::Spent(_) => (StatusCode::GONE, "token_spent", None),
            Error::EmailTaken => (StatusCode::CONFLICT, "email_taken", Some("email")),
            Error::Conflict(_) => (StatusCode::CONFLICT, "conflict", None),
            Error::LimitReached(..) => (StatusCode::CONFLICT, "limit_reached", None),
            Error::Unauthenticated(_) => (StatusCode::UNAUTHORIZED, "unauthenticated", None),
            Error::Forbidden(_) => (StatusCode::FORBIDDEN, "forbidden", None),
            Error::TooMany(..) => (StatusCode::TOO_MANY_REQUESTS, "rate_limited", None),
            Error::QuotaUsedUp(_) => (StatusCode::TOO_MANY_REQUESTS, "quota_used_up", None),
            Error::Unanswerable(Unanswerable::RawClicksGone { .. }) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "raw_clicks_gone", Some("from"))
            }
            Error::Unanswerable(Unanswerable::TooManyClicks) => {
                (StatusCode::UNPROCESSABLE_ENTITY, "too_many_clicks", Some("from"))
            }
            Error::Overloaded
            | Error::CodesExhausted
            | Error::Unavailable(_)
            | Error::Archive(_)
            | Error::Transfer(_)
            | Error::Setting(..) => (StatusCode::SERVICE_UNAVAILABLE, "unavailable", None),
            Error::Database(cause) => {
                // The cause may name hosts and files, so only the log gets it.
                tracing::warn!(%cause, "a request failed in the database");
                let detail = "the database cannot be used right now; try again";
                return Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail);
            }
        };
        let allowance = match error {
            Error::TooMany(_, allowance) | Error::QuotaUsedUp(allowance) => Some(Box::new(allowance)),
            _ => None,
        };
        Self { field: field.map(String::from), allowance, ..Self::new(status, code, error.to_string()) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status_code(), [(CONTENT_TYPE, PROBLEM_JSON)], self.headers(), Json(self)).into_response()
    }
}

/// Those of a refusal stay, as they are about the limit that was hit.
pub(super) fn add_rate_headers(headers: &mut HeaderMap, allowance: &Allowance) {
    let Allowance { limit, remaining, reset_seconds } = *allowance;
    for (name, value) in
        [("ratelimit-limit", limit), ("ratelimit-remaining", remaining), ("ratelimit-reset", reset_seconds)]
    {
        headers.entry(name).or_insert(value.into());
    }
}
