//! A link's history.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct HistoryQuery {
    /// The link's domain, if it is not the default one.
    pub domain: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    pub limit: Option<i64>,
    /// The `nextCursor` of the page before.
    pub cursor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct RevertRequest {
    #[schema(minimum = 1)]
    pub version: u64,
    /// Also take that version's guards where they let more people in. By default the stricter ones stay.
    pub drop_guards: Option<bool>,
    /// Also end the aliases that the link has gained since.
    pub drop_aliases: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Version)]
pub struct VersionResponse {
    pub version: u64,
    /// `create`, `edit`, `revert`, `delete` or `restore`.
    pub action: String,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    pub user_id: String,
    /// Null for the built-in administrator.
    pub email: Option<String>,
    /// Each changed field with its `from` and `to`.
    #[schema(value_type = Object)]
    pub changes: Map<String, Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = History)]
pub struct HistoryResponse {
    /// The newest first.
    pub versions: Vec<VersionResponse>,
    pub next_cursor: Option<String>,
}
