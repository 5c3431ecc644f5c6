//! What administrators block.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{BlockListResponse, BlockRequest, BlockResponse, PageQuery};
use hoplet_domain::BlockId;
use hoplet_service::{Block, Paged};
use hoplet_web::{AppState, Caller, Problem, Sent, SentBy};

use super::parameters::{IdPath, Query};

/// List blocks
#[utoipa::path(get, path = "/api/admin/blocks", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = BlockListResponse),
))]
pub(super) async fn list_blocks(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<BlockListResponse>, Problem> {
    Ok(Json(block_list_response(
        state.app().abuse.blocks(&actor, &page.into()).await?,
    )))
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
    SentBy(requester): SentBy,
    Sent(request): Sent<BlockRequest>,
) -> Result<(StatusCode, Json<BlockResponse>), Problem> {
    let block = state
        .app()
        .abuse
        .block(
            &actor,
            &request.kind,
            &request.target,
            request.reason.as_deref(),
            Some(requester),
        )
        .await?;
    Ok((StatusCode::CREATED, Json(block_response(block))))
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
    state.app().abuse.unblock(&actor, BlockId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub fn block_response(
    Block {
        id,
        kind,
        label,
        reason,
        created_at,
        ..
    }: Block,
) -> BlockResponse {
    BlockResponse {
        id: id.0.to_string(),
        kind: kind.as_str(),
        target: label,
        reason,
        created_at,
    }
}

pub fn block_list_response(page: Paged<Block>) -> BlockListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(block_response);
    BlockListResponse {
        blocks: entries,
        next_cursor,
    }
}
