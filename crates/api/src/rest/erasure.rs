//! Erasing a link, a user or a workspace for good.

use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{DomainQuery, HeirQuery};
use hoplet_domain::UserId;
use hoplet_service::Account;
use hoplet_web::{AppState, Caller, Problem};

use super::batch::Unconditional;
use super::parameters::{CodePath, IdPath, Query};

/// Purge a link
///
/// Its text, history, clicks and conversions are erased at once, also from the logs. Its codes answer 410 for ever.
/// It also takes a link that has been deleted.
#[utoipa::path(post, path = "/api/links/{code}/purge", tag = "Links", params(CodePath, DomainQuery), responses(
    (status = 204, description = "Erased."),
    (status = 404, description = "The workspace has never had such a link."),
))]
pub(super) async fn purge_link(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<DomainQuery>,
    _: Unconditional,
) -> Result<StatusCode, Problem> {
    let pipeline = &state.node.pipeline;
    state
        .app()
        .erasure
        .purge(&actor, &code.on(query.domain), pipeline)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a user
///
/// Their address is erased everywhere. Their links go on working, and pass to `handOverTo`, or else to the caller.
#[utoipa::path(delete, path = "/api/admin/users/{id}", tag = "Administration", params(IdPath, HeirQuery), responses(
    (status = 204, description = "Deleted."),
    (status = 404, description = "There is no such user."),
    (status = 409, description = "It is the caller or the built-in administrator."),
))]
pub(super) async fn delete_user(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
    Query(query): Query<HeirQuery>,
) -> Result<StatusCode, Problem> {
    let erasure = &state.app().erasure;
    let heir = query.hand_over_to.as_deref().map(Account::parse);
    let deletion = erasure
        .plan_user_deletion(&actor, Account::Id(UserId(id)), heir)
        .await?;
    erasure.delete_user(&actor, deletion).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete the workspace
///
/// It needs a session.
#[utoipa::path(delete, path = "/api/workspace", tag = "Workspace", responses(
    (status = 204, description = "Deleted, with its members, keys, logs and statistics."),
    (status = 409, description = "It has live links, or is the default workspace or a personal one."),
))]
pub(super) async fn delete_workspace(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<StatusCode, Problem> {
    state.app().erasure.delete_workspace(&actor).await?;
    Ok(StatusCode::NO_CONTENT)
}
