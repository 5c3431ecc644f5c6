//! The audit log.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AuditEntry)]
pub struct AuditEntryResponse {
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    /// Null for what concerns the whole installation.
    pub workspace_id: Option<String>,
    pub user_id: String,
    /// Null for the built-in administrator.
    pub email: Option<String>,
    /// `session`, `key` or `command`.
    pub via: String,
    pub key_id: Option<String>,
    /// Null without a key, and for one that went with its user's membership.
    pub key_name: Option<String>,
    #[schema(example = "link.edit")]
    pub action: String,
    /// What it was done to.
    pub subject: String,
    /// For an edit, each changed field with its `from` and `to`.
    #[schema(value_type = Object)]
    pub details: Value,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AuditLog)]
pub struct AuditLogResponse {
    /// The newest first.
    pub entries: Vec<AuditEntryResponse>,
    pub next_cursor: Option<String>,
}
