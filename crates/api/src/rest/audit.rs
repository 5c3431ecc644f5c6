//! The audit log.

use axum::Json;
use axum::extract::State;
use hoplet_api_types::{AuditEntryResponse, AuditLogResponse, PageQuery};
use hoplet_service::{AuditLine, Paged};
use hoplet_web::{AppState, Caller, Problem};

use super::parameters::Query;

/// Read the workspace's audit log
#[utoipa::path(get, path = "/api/audit", tag = "Workspace", params(PageQuery), responses(
    (status = 200, description = "One page.", body = AuditLogResponse),
))]
pub(super) async fn get_audit_log(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<AuditLogResponse>, Problem> {
    Ok(Json(audit_log_response(
        state.app().accounts.audit_log(&actor, &page.into()).await?,
    )))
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
    Ok(Json(audit_log_response(
        state
            .app()
            .accounts
            .whole_audit_log(&actor, &page.into())
            .await?,
    )))
}

pub fn audit_log_response(page: Paged<AuditLine>) -> AuditLogResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(
        |AuditLine {
             entry,
             email,
             key_name,
         }| AuditEntryResponse {
            time: entry.created_at,
            workspace_id: entry.workspace.map(|id| id.0.to_string()),
            user_id: entry.user.0.to_string(),
            email: email.map(|email| email.to_string()),
            via: entry.via,
            key_id: entry.key.map(|id| id.0.to_string()),
            key_name,
            action: entry.action,
            subject: entry.subject,
            details: entry.details,
        },
    );
    AuditLogResponse {
        entries,
        next_cursor,
    }
}
