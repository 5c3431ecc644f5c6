//! The audit log.

use axum::Json;
use axum::extract::State;
use hoplet_service::{AuditLine, Paged};
use hoplet_web::{AppState, Caller, Problem};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::parameters::{PageQuery, Query};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AuditEntry)]
struct AuditEntryResponse {
    #[schema(value_type = String, format = DateTime)]
    time: Timestamp,
    /// Null for what concerns the whole installation.
    workspace_id: Option<String>,
    user_id: String,
    /// Null for the built-in administrator.
    email: Option<String>,
    /// `session`, `key` or `command`.
    via: String,
    key_id: Option<String>,
    #[schema(example = "link.edit")]
    action: String,
    /// What it was done to.
    subject: String,
    /// For an edit, each changed field with its `from` and `to`.
    #[schema(value_type = Object)]
    details: Value,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = AuditLog)]
pub struct AuditLogResponse {
    /// The newest first.
    entries: Vec<AuditEntryResponse>,
    next_cursor: Option<String>,
}

/// Read the workspace's audit log
#[utoipa::path(get, path = "/api/audit", tag = "Workspace", params(PageQuery), responses(
    (status = 200, description = "One page.", body = AuditLogResponse),
))]
pub(super) async fn get_audit_log(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<AuditLogResponse>, Problem> {
    Ok(Json(
        state
            .service()
            .audit_log(&actor, &page.into())
            .await?
            .into(),
    ))
}

/// Read the whole installation's audit log
#[utoipa::path(get, path = "/api/admin/audit", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = AuditLogResponse),
))]
pub(super) async fn get_whole_audit_log(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<AuditLogResponse>, Problem> {
    Ok(Json(
        state
            .service()
            .whole_audit_log(&actor, &page.into())
            .await?
            .into(),
    ))
}

impl From<Paged<AuditLine>> for AuditLogResponse {
    fn from(page: Paged<AuditLine>) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(|(entry, email)| AuditEntryResponse {
            time: entry.created_at,
            workspace_id: entry.workspace.map(|id| id.0.to_string()),
            user_id: entry.user.0.to_string(),
            email: email.map(|email| email.to_string()),
            via: entry.via,
            key_id: entry.key.map(|id| id.0.to_string()),
            action: entry.action,
            subject: entry.subject,
            details: entry.details,
        });
        Self {
            entries,
            next_cursor,
        }
    }
}
