//! The body of every error.

use serde::Serialize;
use utoipa::ToSchema;

/// An error, as RFC 9457 describes it.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Problem)]
pub struct ProblemResponse {
    /// Always `about:blank`; `code` tells problems apart.
    pub r#type: &'static str,
    pub title: &'static str,
    pub status: u16,
    /// For programs. A code never changes its meaning.
    #[schema(example = "invalid_value")]
    pub code: &'static str,
    /// For programs: the exact cause. A reason never changes its meaning, and new ones may be added.
    #[schema(example = "url_without_scheme")]
    pub reason: &'static str,
    /// For people: the field and the cause.
    #[schema(example = "url: has no scheme; start it with https://")]
    pub detail: String,
    /// The field or parameter at fault, if it is a single one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}
