//! Workspaces.

use hoplet_domain::{Role, Workspace};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WorkspaceRequest {
    #[schema(max_length = 100)]
    pub name: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Workspace)]
pub struct WorkspaceResponse {
    pub id: String,
    pub name: String,
    /// A user's own, which has no other members.
    pub personal: bool,
    /// The caller's: `owner`, `editor` or `viewer`.
    pub role: &'static str,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = WorkspaceList)]
pub struct WorkspaceListResponse {
    pub workspaces: Vec<WorkspaceResponse>,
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

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = OwnedWorkspace)]
pub struct OwnedWorkspaceResponse {
    pub id: String,
    pub name: String,
    pub personal: bool,
    /// Their e-mail addresses.
    pub owners: Vec<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = OwnedWorkspaceList)]
pub struct OwnedWorkspaceListResponse {
    /// The newest first.
    pub workspaces: Vec<OwnedWorkspaceResponse>,
    pub next_cursor: Option<String>,
}
