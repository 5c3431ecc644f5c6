//! The quotas of users and workspaces.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QuotaRequest {
    #[schema(pattern = "^(user|workspace)$")]
    pub kind: String,
    /// A user's address or id, or a workspace's name or id.
    pub target: String,
    /// Null removes the quota.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(minimum = 0, required = true)]
    pub links_per_month: Option<i64>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Quota)]
pub struct QuotaResponse {
    pub kind: &'static str,
    /// The user's or the workspace's.
    pub id: String,
    pub name: String,
    pub links_per_month: u64,
    /// The links of this calendar month in UTC, since the quota was first set.
    pub links_this_month: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = QuotaList)]
pub struct QuotaListResponse {
    /// The newest first.
    pub quotas: Vec<QuotaResponse>,
    pub next_cursor: Option<String>,
}
