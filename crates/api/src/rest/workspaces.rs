//! Workspaces.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::{Role, Workspace};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct WorkspaceRequest {
    #[schema(max_length = 100)]
    name: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Workspace)]
pub struct WorkspaceResponse {
    id: String,
    name: String,
    /// A user's own, which has no other members.
    personal: bool,
    /// The caller's: `owner`, `editor` or `viewer`.
    role: &'static str,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = WorkspaceList)]
pub struct WorkspaceListResponse {
    workspaces: Vec<WorkspaceResponse>,
}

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
    Ok(Json(state.service().workspaces(&actor).await?.into()))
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
        .service()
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
                .service()
                .rename_workspace(&actor, &request.name)
                .await?,
            Role::Owner,
        )
            .into(),
    ))
}

impl From<(Workspace, Role)> for WorkspaceResponse {
    fn from((workspace, role): (Workspace, Role)) -> Self {
        let Workspace {
            id,
            name,
            is_personal,
            created_at,
        } = workspace;
        Self {
            id: id.0.to_string(),
            name,
            personal: is_personal,
            role: role.as_str(),
            created_at,
        }
    }
}

impl From<Vec<(Workspace, Role)>> for WorkspaceListResponse {
    fn from(workspaces: Vec<(Workspace, Role)>) -> Self {
        Self {
            workspaces: workspaces.into_iter().map(Into::into).collect(),
        }
    }
}
