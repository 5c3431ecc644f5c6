//! A workspace's members.

use hoplet_domain::{Role, User};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RoleRequest {
    #[schema(pattern = "^(owner|editor|viewer)$")]
    pub role: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Member)]
pub struct MemberResponse {
    /// The user's.
    pub id: String,
    /// Null for the built-in administrator.
    pub email: Option<String>,
    pub role: &'static str,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = MemberList)]
pub struct MemberListResponse {
    pub members: Vec<MemberResponse>,
}

impl From<(User, Role)> for MemberResponse {
    fn from((user, role): (User, Role)) -> Self {
        Self {
            id: user.id.0.to_string(),
            email: user.email.map(|email| email.to_string()),
            role: role.as_str(),
        }
    }
}

impl From<Vec<(User, Role)>> for MemberListResponse {
    fn from(members: Vec<(User, Role)>) -> Self {
        Self {
            members: members.into_iter().map(Into::into).collect(),
        }
    }
}
