//! The one place where errors become HTTP.

use axum::Json;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_api_types::ProblemResponse;
use hoplet_domain::{Invalid, Refusal, limits};
use hoplet_service::{Allowance, Error, QueryError};

pub const PROBLEM_JSON: &str = "application/problem+json";

/// An error on its way to the client.
#[derive(Clone, Debug)]
pub struct Problem {
    pub status: u16,
    pub code: &'static str,
    pub refusal: Box<Refusal>,
    pub detail: String,
    /// The field or parameter at fault, if it is a single one.
    pub field: Option<String>,
    allowance: Option<Box<Allowance>>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, refusal: Refusal) -> Self {
        Self {
            status: status.as_u16(),
            code,
            detail: refusal.to_string(),
            refusal: Box::new(refusal),
            field: None,
            allowance: None,
        }
    }

    pub fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    /// Names the field at fault, also in front of the detail.
    pub fn about_field(mut self, field: &str) -> Self {
        self.detail = format!("{field}: {}", self.refusal);
        self.field = Some(field.into());
        self
    }

    /// These headers tell the client what to do about it.
    pub fn headers(&self) -> HeaderMap {
        let mut headers = HeaderMap::new();
        match (self.status_code(), &self.allowance) {
            (_, Some(allowance)) => {
                headers.insert(RETRY_AFTER, allowance.reset_seconds.into());
                add_rate_headers(&mut headers, allowance);
            }
            (StatusCode::SERVICE_UNAVAILABLE, _) => {
                headers.insert(RETRY_AFTER, limits::RETRY_AFTER_SECONDS.into());
            }
            (StatusCode::UNAUTHORIZED, _) => {
                headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            }
            _ => {}
        }
        headers
    }

    pub fn malformed(refusal: Refusal) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed_request", refusal)
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Error::from(invalid).into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        // These causes may name hosts and files, so only the log gets them.
        match &error {
            Error::Database(cause) => tracing::warn!(%cause, "a request failed in the database"),
            Error::Archive(_) | Error::Transfer(_) | Error::Setting(..) => {
                tracing::error!(cause = %error, "an internal error");
            }
            _ => {}
        }
        let (status, code) = status_and_code(&error);
        let mut problem = Self::new(status, code, error.refusal());
        if let Some(field) = error.field() {
            problem = problem.about_field(field);
        }
        if let Error::TooMany(_, allowance) | Error::QuotaUsedUp(_, allowance) = error {
            problem.allowance = Some(Box::new(allowance));
        }
        problem
    }
}

fn status_and_code(error: &Error) -> (StatusCode, &'static str) {
    match error {
        Error::Invalid(_) => (StatusCode::UNPROCESSABLE_ENTITY, "invalid_value"),
        Error::IdempotencyKeyReused => (StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused"),
        Error::AliasTaken(_) => (StatusCode::CONFLICT, "alias_taken"),
        Error::VersionMismatch(_) => (StatusCode::PRECONDITION_FAILED, "version_mismatch"),
        Error::ExternalIdTaken(_) => (StatusCode::CONFLICT, "external_id_taken"),
        Error::LinkNotFound(_) | Error::ExternalIdNotFound(_) => {
            (StatusCode::NOT_FOUND, "link_not_found")
        }
        Error::LinkDeleted(_) => (StatusCode::NOT_FOUND, "link_deleted"),
        Error::DestinationRefused(_) => (StatusCode::UNPROCESSABLE_ENTITY, "destination_refused"),
        Error::NotFound(_) => (StatusCode::NOT_FOUND, "not_found"),
        Error::Spent(_) => (StatusCode::GONE, "token_spent"),
        Error::EmailTaken => (StatusCode::CONFLICT, "email_taken"),
        Error::Conflict(_) => (StatusCode::CONFLICT, "conflict"),
        Error::LimitReached(_) => (StatusCode::CONFLICT, "limit_reached"),
        Error::Unauthenticated(_) => (StatusCode::UNAUTHORIZED, "unauthenticated"),
        Error::Forbidden(_) => (StatusCode::FORBIDDEN, "forbidden"),
        Error::TooMany(..) => (StatusCode::TOO_MANY_REQUESTS, "rate_limited"),
        Error::QuotaUsedUp(..) => (StatusCode::TOO_MANY_REQUESTS, "quota_used_up"),
        Error::QueryError(QueryError::RawClicksGone { .. }) => {
            (StatusCode::UNPROCESSABLE_ENTITY, "raw_clicks_gone")
        }
        Error::QueryError(QueryError::TooManyClicks) => {
            (StatusCode::UNPROCESSABLE_ENTITY, "too_many_clicks")
        }
        Error::Overloaded | Error::Unavailable(_) | Error::Database(_) => {
            (StatusCode::SERVICE_UNAVAILABLE, "unavailable")
        }
        Error::Internal | Error::Archive(_) | Error::Transfer(_) | Error::Setting(..) => {
            (StatusCode::INTERNAL_SERVER_ERROR, "internal_error")
        }
    }
}

impl From<Problem> for ProblemResponse {
    fn from(problem: Problem) -> Self {
        Self {
            r#type: "about:blank",
            title: problem.status_code().canonical_reason().unwrap_or_default(),
            status: problem.status,
            code: problem.code,
            reason: problem.refusal.reason(),
            detail: problem.detail,
            field: problem.field,
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (
            self.status_code(),
            [(CONTENT_TYPE, PROBLEM_JSON)],
            self.headers(),
            Json(ProblemResponse::from(self)),
        )
            .into_response()
    }
}

/// Those of a refusal stay, as they are about the limit that was hit.
pub fn add_rate_headers(headers: &mut HeaderMap, allowance: &Allowance) {
    let Allowance {
        limit,
        remaining,
        reset_seconds,
    } = *allowance;
    for (name, value) in [
        ("ratelimit-limit", limit),
        ("ratelimit-remaining", remaining),
        ("ratelimit-reset", reset_seconds),
    ] {
        headers.entry(name).or_insert(value.into());
    }
}
