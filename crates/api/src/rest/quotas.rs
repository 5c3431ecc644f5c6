//! The quotas of users and workspaces.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{PageQuery, QuotaListResponse, QuotaRequest, QuotaResponse};
use hoplet_service::{NamedQuota, Paged};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;

use super::parameters::Query;

/// List the quotas of users and workspaces
#[utoipa::path(get, path = "/api/admin/quotas", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = QuotaListResponse),
))]
pub(super) async fn list_quotas(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<QuotaListResponse>, Problem> {
    let app = state.app();
    let quotas = app.accounts.quotas(&actor, &page.into()).await?;
    Ok(Json(quota_list_response(quotas, app.now())))
}

/// Set or remove the quota of a user or a workspace
///
/// It limits the new links in a calendar month, however they are made.
#[utoipa::path(put, path = "/api/admin/quotas", tag = "Administration", request_body = QuotaRequest, responses(
    (status = 204, description = "It holds from now on."),
    (status = 404, description = "There is no such user."),
))]
pub(super) async fn set_quota(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<QuotaRequest>,
) -> Result<StatusCode, Problem> {
    let QuotaRequest {
        kind,
        target,
        links_per_month,
    } = request;
    state
        .app()
        .accounts
        .set_quota(&actor, &kind, &target, links_per_month)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub fn quota_list_response(page: Paged<NamedQuota>, now: Timestamp) -> QuotaListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(|NamedQuota { quota, label }| QuotaResponse {
        kind: quota.kind.as_str(),
        id: quota.id.to_string(),
        name: label,
        links_per_month: quota.links_per_month,
        links_this_month: quota.usage.links_at(now),
    });
    QuotaListResponse {
        quotas: entries,
        next_cursor,
    }
}
