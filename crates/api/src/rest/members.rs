//! A workspace's members.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    BelongingsResponse, HeirQuery, MemberListResponse, MemberResponse, RoleRequest,
};
use hoplet_domain::UserId;
use hoplet_service::Account;
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::{IdPath, Query};

/// List the members
#[utoipa::path(get, path = "/api/members", tag = "Workspace", responses(
    (status = 200, description = "The members.", body = MemberListResponse),
))]
pub(super) async fn list_members(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<MemberListResponse>, Problem> {
    Ok(Json(state.app().accounts.members(&actor).await?.into()))
}

/// Set a member's role
///
/// An owner who is an administrator can also add any user in this way.
#[utoipa::path(patch, path = "/api/members/{id}", tag = "Workspace", params(IdPath), request_body = RoleRequest, responses(
    (status = 200, description = "The member.", body = MemberResponse),
    (status = 404, description = "There is no such member."),
    (status = 409, description = "It would leave the workspace without an owner."),
))]
pub(super) async fn set_role(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
    Sent(request): Sent<RoleRequest>,
) -> Result<Json<MemberResponse>, Problem> {
    Ok(Json(
        state
            .app()
            .accounts
            .set_role(&actor, Account::Id(UserId(id)), &request.role)
            .await?
            .into(),
    ))
}

/// Tell what a member owns
#[utoipa::path(get, path = "/api/members/{id}/belongings", tag = "Workspace", params(IdPath), responses(
    (status = 200, description = "What a removal would hand over or end.", body = BelongingsResponse),
    (status = 404, description = "There is no such member."),
    (status = 409, description = "The member cannot be removed."),
))]
pub(super) async fn get_belongings(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
) -> Result<Json<BelongingsResponse>, Problem> {
    let (_, owned) = state
        .app()
        .handover
        .belongings(&actor, Account::Id(UserId(id)))
        .await?;
    Ok(Json(BelongingsResponse {
        links: owned.links,
        webhooks: owned.webhooks.len(),
        shares: owned.shares.len(),
        keys: owned.keys,
    }))
}

/// Remove a member, or leave
///
/// Their links stay, and their keys for the workspace are revoked. With `handOverTo`, another member gets their links.
/// Unless they leave of their own accord, that member also gets their shares and, as an owner, their webhooks. Otherwise those stop.
#[utoipa::path(delete, path = "/api/members/{id}", tag = "Workspace", params(IdPath, HeirQuery), responses(
    (status = 204, description = "Removed."),
    (status = 404, description = "There is no such member."),
    (status = 409, description = "It would leave the workspace without an owner."),
))]
pub(super) async fn remove_member(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
    Query(query): Query<HeirQuery>,
) -> Result<StatusCode, Problem> {
    let heir = query.hand_over_to.as_deref().map(Account::parse);
    state
        .app()
        .handover
        .remove_member(&actor, Account::Id(UserId(id)), heir)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
