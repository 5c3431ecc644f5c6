//! Handing over what a user owns, and moving links.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct HeirQuery {
    /// The id or the address of the user who takes over.
    pub hand_over_to: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Belongings)]
pub struct BelongingsResponse {
    /// The live links that the member has made.
    pub links: u64,
    pub webhooks: usize,
    pub shares: usize,
    /// Their own keys, which end with the membership.
    pub keys: usize,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MoveLinksRequest {
    /// Codes or short URLs.
    #[schema(min_items = 1, max_items = 1000)]
    pub links: Vec<String>,
    /// The workspace that gets them.
    pub workspace_id: String,
}
