//! Tags.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RenameTagRequest {
    /// If another tag has this name, the two become one.
    #[schema(max_length = 64)]
    pub name: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Tag)]
pub struct TagResponse {
    pub name: String,
    /// Without the deleted ones.
    pub links: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = TagList)]
pub struct TagListResponse {
    /// In order of name. A page holds 1,000 by default.
    pub tags: Vec<TagResponse>,
    pub next_cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = TagChange)]
pub struct TagChangeResponse {
    /// How many had the tag, deleted ones included.
    pub links: usize,
}
