//! What administrators block.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BlockRequest {
    #[schema(pattern = "^(link|domain|user|network)$")]
    pub kind: String,
    /// A short URL or code, a destination's domain, a user's e-mail address, or an IP address or CIDR block.
    pub target: String,
    /// For other administrators.
    pub reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Block)]
pub struct BlockResponse {
    pub id: String,
    pub kind: &'static str,
    pub target: String,
    pub reason: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = BlockList)]
pub struct BlockListResponse {
    /// The newest first.
    pub blocks: Vec<BlockResponse>,
    pub next_cursor: Option<String>,
}
