//! Editing, deleting and restoring many links at once.

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use hoplet_api_types::{
    BatchEditRequest, BatchResponse, BatchResult, DomainQuery, LinkResponse, LinksRequest,
};
use hoplet_domain::{Invalid, LinkPatch, Refusal, limits};
use hoplet_service::{Actor, Edit, Error};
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
