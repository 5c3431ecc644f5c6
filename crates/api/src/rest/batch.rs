//! Editing, deleting, restoring and moving many links at once.

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use hoplet_api_types::{
    BatchEditRequest, BatchResponse, BatchResult, DomainQuery, LinkListResponse, LinkResponse,
    LinksRequest, MoveLinksRequest,
};
use hoplet_domain::{Invalid, LinkPatch, Refusal, WorkspaceId, limits};
use hoplet_service::{Actor, BulkSelection, Edit, Error};
use hoplet_web::{AppState, Body, Caller, Problem};

use super::parameters::Query;

/// Ignoring `If-Match` would leave its sender thinking that they were protected.
pub(super) struct Unconditional;

impl<State: Sync> FromRequestParts<State> for Unconditional {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &State) -> Result<Self, Problem> {
        let refusal = || Invalid::new("If-Match", Refusal::VersionInBatch).into();
        if request.headers.contains_key("if-match") {
            Err(refusal())
        } else {
            Ok(Self)
        }
    }
}

/// Edit or tag up to 1,000 links
#[utoipa::path(patch, path = "/api/batch/links", tag = "Links", params(DomainQuery), request_body = BatchEditRequest,
    responses((status = 200, description = "A result for each link.", body = BatchResponse)),
)]
pub(super) async fn edit_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    _: Unconditional,
    body: Body<{ limits::EDIT_BODY_BYTES }>,
) -> Result<Json<BatchResponse>, Problem> {
    let BatchEditRequest { links, changes } = body.parse()?;
    apply(
        &state,
        &actor,
        links,
        query,
        LinkPatch::from(changes).into(),
    )
    .await
}

/// Delete up to 1,000 links
#[utoipa::path(post, path = "/api/batch/links/delete", tag = "Links", params(DomainQuery), request_body = LinksRequest,
    responses((status = 200, description = "A result for each link.", body = BatchResponse)),
)]
pub(super) async fn delete_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    _: Unconditional,
    body: Body<{ limits::EDIT_BODY_BYTES }>,
) -> Result<Json<BatchResponse>, Problem> {
    apply(
        &state,
        &actor,
        body.parse::<LinksRequest>()?.links,
        query,
        Edit::Delete,
    )
    .await
}

/// Restore up to 1,000 deleted links
#[utoipa::path(post, path = "/api/batch/links/restore", tag = "Links", params(DomainQuery), request_body = LinksRequest,
    responses((status = 200, description = "A result for each link.", body = BatchResponse)),
)]
pub(super) async fn restore_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    _: Unconditional,
    body: Body<{ limits::EDIT_BODY_BYTES }>,
) -> Result<Json<BatchResponse>, Problem> {
    apply(
        &state,
        &actor,
        body.parse::<LinksRequest>()?.links,
        query,
        Edit::Restore,
    )
    .await
}

/// Move up to 1,000 links to another workspace
///
/// It needs a session of an owner, who may edit in the other workspace. History, images, clicks and conversions go along.
/// If one link is refused, none moves.
#[utoipa::path(post, path = "/api/batch/links/move", tag = "Links", params(DomainQuery), request_body = MoveLinksRequest, responses(
    (status = 200, description = "The links.", body = LinkListResponse),
    (status = 404, description = "There is no such link."),
    (status = 409, description = "An external id is taken there, or a page would lose a button."),
))]
pub(super) async fn move_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    _: Unconditional,
    body: Body<{ limits::EDIT_BODY_BYTES }>,
) -> Result<Json<LinkListResponse>, Problem> {
    let app = state.app();
    let MoveLinksRequest {
        links,
        workspace_id,
    } = body.parse()?;
    let to = workspace_id.parse().map(WorkspaceId);
    let to = to.map_err(|_| {
        Invalid::new(
            "workspaceId",
            Refusal::UnknownWorkspaceId {
                given: workspace_id,
            },
        )
    })?;
    let addresses = links
        .into_iter()
        .map(|link| app.links.address_of(link, query.domain.clone()));
    let selection = BulkSelection::Listed(addresses.collect());
    let moved = app
        .handover
        .move_links(&actor, selection, to, Some(&state.node.pipeline))
        .await?;
    let respond = |link| LinkResponse::new(link, &app.policy(), app.now());
    Ok(Json(LinkListResponse {
        links: moved.into_iter().map(respond).collect(),
        next_cursor: None,
    }))
}

async fn apply(
    state: &AppState,
    actor: &Actor,
    links: Vec<String>,
    query: DomainQuery,
    edit: Edit,
) -> Result<Json<BatchResponse>, Problem> {
    let app = state.app();
    let addresses: Vec<_> = links
        .into_iter()
        .map(|link| app.links.address_of(link, query.domain.clone()))
        .collect();
    let result = |outcome| match outcome {
        Ok(link) => BatchResult {
            status: 200,
            link: Some(LinkResponse::new(link, &app.policy(), app.now())),
            error: None,
        },
        Err(error) => failed_result(error),
    };
    Ok(Json(BatchResponse {
        results: app
            .links
            .edit_many(actor, &addresses, edit)
            .await?
            .into_iter()
            .map(result)
            .collect(),
    }))
}

pub(super) fn failed_result(error: Error) -> BatchResult {
    let problem = Problem::from(error);
    BatchResult {
        status: problem.status,
        link: None,
        error: Some(problem.into()),
    }
}
