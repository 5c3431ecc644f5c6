//! Workspaces.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    OwnedWorkspaceListResponse, OwnedWorkspaceResponse, PageQuery, WorkspaceListResponse,
    WorkspaceRequest, WorkspaceResponse,
};
use hoplet_domain::Role;
use hoplet_service::{OwnedWorkspace, Paged};
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::Query;

/// List the caller's workspaces
///
/// A key sees only its own.
#[utoipa::path(get, path = "/api/workspaces", tag = "Workspace", responses(
    (status = 200, description = "The workspaces.", body = WorkspaceListResponse),
))]
pub(super) async fn list_workspaces(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<WorkspaceListResponse>, Problem> {
    Ok(Json(state.app().accounts.workspaces(&actor).await?.into()))
}

/// Create a shared workspace
///
/// It needs a session.
#[utoipa::path(post, path = "/api/workspaces", tag = "Workspace", request_body = WorkspaceRequest, responses(
    (status = 201, description = "The workspace, with the caller as its owner.", body = WorkspaceResponse),
))]
pub(super) async fn create_workspace(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<WorkspaceRequest>,
) -> Result<(StatusCode, Json<WorkspaceResponse>), Problem> {
    let workspace = state
        .app()
        .accounts
        .create_workspace(&actor, &request.name)
        .await?;
    Ok((StatusCode::CREATED, Json((workspace, Role::Owner).into())))
}

/// Rename the workspace
#[utoipa::path(patch, path = "/api/workspace", tag = "Workspace", request_body = WorkspaceRequest, responses(
    (status = 200, description = "The workspace.", body = WorkspaceResponse),
))]
pub(super) async fn rename_workspace(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<WorkspaceRequest>,
) -> Result<Json<WorkspaceResponse>, Problem> {
    Ok(Json(
        (
            state
                .app()
                .accounts
                .rename_workspace(&actor, &request.name)
                .await?,
            Role::Owner,
        )
            .into(),
    ))
}

/// List all workspaces
#[utoipa::path(get, path = "/api/admin/workspaces", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = OwnedWorkspaceListResponse),
))]
pub(super) async fn list_all_workspaces(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<OwnedWorkspaceListResponse>, Problem> {
    Ok(Json(all_workspaces_response(
        state
            .app()
            .accounts
            .all_workspaces(&actor, &page.into())
            .await?,
    )))
}

pub fn all_workspaces_response(page: Paged<OwnedWorkspace>) -> OwnedWorkspaceListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(
        |OwnedWorkspace { workspace, owners }| OwnedWorkspaceResponse {
            id: workspace.id.0.to_string(),
            name: workspace.name,
            personal: workspace.is_personal,
            owners: owners.iter().map(ToString::to_string).collect(),
            created_at: workspace.created_at,
        },
    );
    OwnedWorkspaceListResponse {
        workspaces: entries,
        next_cursor,
    }
}
