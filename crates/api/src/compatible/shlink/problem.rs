//! Errors under the names that Shlink's clients know.

use axum::Json;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_service::LinkAddress;
use hoplet_web::Problem;
use serde_json::{Value, json};

pub(super) type Result<T> = std::result::Result<T, ShlinkProblem>;

/// Our names for fields, and Shlink's.
const FIELDS: [(&str, &str); 8] = [
    ("url", "longUrl"),
    ("alias", "customSlug"),
    ("expiresAt", "validUntil"),
    ("activeFrom", "validSince"),
    ("maxClicks", "maxVisits"),
    ("rules", "redirectRules"),
    ("rootUrl", "baseUrlRedirect"),
    ("notFoundUrl", "invalidShortUrlRedirect"),
];

pub(super) struct ShlinkProblem {
    status: StatusCode,
    kind: &'static str,
    headers: Box<HeaderMap>,
    fields: Value,
}

impl ShlinkProblem {
    pub(super) fn new(status: StatusCode, kind: &'static str, detail: &str) -> Self {
        Self {
            status,
            kind,
            headers: Box::default(),
            fields: json!({"detail": detail}),
        }
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.fields[name] = value.into();
        self
    }

    /// Adds the field only to a refusal of that kind.
    pub(super) fn naming(self, kind: &str, name: &str, value: Option<&String>) -> Self {
        match value.filter(|_| self.kind == kind) {
            Some(value) => self.with(name, value.as_str()),
            None => self,
        }
    }

    pub(super) fn about_link(self, LinkAddress { domain, code }: &LinkAddress) -> Self {
        self.naming("short-url-not-found", "shortCode", Some(code))
            .naming("short-url-not-found", "domain", domain.as_ref())
    }
}

impl<Cause: Into<Problem>> From<Cause> for ShlinkProblem {
    fn from(cause: Cause) -> Self {
        let problem = cause.into();
        let field = problem
            .field
            .as_deref()
            .and_then(|path| path.split(['[', '.']).next());
        let field = field.map(|ours| {
            FIELDS
                .iter()
                .find(|(name, _)| *name == ours)
                .map_or(ours, |(_, theirs)| theirs)
        });
        let (status, kind) = match (problem.code, field) {
            ("alias_taken", _) => (StatusCode::BAD_REQUEST, "non-unique-slug"),
            (_, Some(_)) => (StatusCode::BAD_REQUEST, "invalid-data"),
            ("link_not_found" | "link_deleted", _) => {
                (StatusCode::NOT_FOUND, "short-url-not-found")
            }
            ("malformed_request", _) => (StatusCode::BAD_REQUEST, "malformed-request-body"),
            ("unauthenticated", _) => (StatusCode::UNAUTHORIZED, "invalid-api-key"),
            (code, _) => (problem.status_code(), code),
        };
        let refusal = Self {
            headers: problem.headers().into(),
            ..Self::new(status, kind, &problem.detail)
        };
        field.into_iter().fold(refusal, |refusal, field| {
            refusal.with("invalidElements", [field])
        })
    }
}

impl IntoResponse for ShlinkProblem {
    fn into_response(self) -> Response {
        let status = self.status;
        let kind = format!(
            "https://shlink.io/api/error/{}",
            self.kind.replace('_', "-")
        );
        let Self {
            headers, fields, ..
        } = self
            .with("type", kind)
            .with("title", status.canonical_reason())
            .with("status", status.as_u16());
        (
            status,
            *headers,
            [(CONTENT_TYPE, hoplet_web::PROBLEM_JSON)],
            Json(fields),
        )
            .into_response()
    }
}
