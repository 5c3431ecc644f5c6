//! What administrators block.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::BlockId;
use hoplet_service::{Block, Paged};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::parameters::{IdPath, PageQuery, Query};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct BlockRequest {
    #[schema(pattern = "^(link|domain|user|network)$")]
    kind: String,
    /// A short URL or code, a destination's domain, a user's e-mail address, or an IP address or CIDR block.
    target: String,
    /// For other administrators.
    reason: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Block)]
pub struct BlockResponse {
    id: String,
    kind: &'static str,
    target: String,
    reason: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = BlockList)]
pub struct BlockListResponse {
    /// The newest first.
    blocks: Vec<BlockResponse>,
    next_cursor: Option<String>,
}

/// List blocks
#[utoipa::path(get, path = "/api/admin/blocks", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = BlockListResponse),
))]
pub(super) async fn list_blocks(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<BlockListResponse>, Problem> {
    Ok(Json(
        state.service().blocks(&actor, &page.into()).await?.into(),
    ))
}

/// Block a link, a destination's domain, a user or a network
///
/// It holds within a second on every node.
#[utoipa::path(post, path = "/api/admin/blocks", tag = "Administration", request_body = BlockRequest, responses(
    (status = 201, description = "The block, which may have been there already.", body = BlockResponse),
    (status = 404, description = "There is no such link."),
))]
pub(super) async fn create_block(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<BlockRequest>,
) -> Result<(StatusCode, Json<BlockResponse>), Problem> {
    let block = state
        .service()
        .block(
            &actor,
            &request.kind,
            &request.target,
            request.reason.as_deref(),
        )
        .await?;
    Ok((StatusCode::CREATED, Json(block.into())))
}

/// Lift a block
#[utoipa::path(delete, path = "/api/admin/blocks/{id}", tag = "Administration", params(IdPath), responses(
    (status = 204, description = "Lifted. The links that it held work again."),
    (status = 404, description = "There is no such block."),
))]
pub(super) async fn delete_block(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
) -> Result<StatusCode, Problem> {
    state.service().unblock(&actor, BlockId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

impl From<Block> for BlockResponse {
    fn from(
        Block {
            id,
            kind,
            label,
            reason,
            created_at,
            ..
        }: Block,
    ) -> Self {
        Self {
            id: id.0.to_string(),
            kind: kind.as_str(),
            target: label,
            reason,
            created_at,
        }
    }
}

impl From<Paged<Block>> for BlockListResponse {
    fn from(page: Paged<Block>) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(Into::into);
        Self {
            blocks: entries,
            next_cursor,
        }
    }
}
