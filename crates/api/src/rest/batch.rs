//! Editing, deleting and restoring many links at once.

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use hoplet_domain::{Invalid, LinkChanges, Refusal, limits};
use hoplet_service::{Actor, Edit, LinkResponse};
use hoplet_web::{AppState, Body, Caller, Problem};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::link_request::EditLinkRequest;
use super::parameters::{DomainQuery, Query};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BatchEditRequest {
    /// Codes on `domain`, or short URLs.
    #[schema(min_items = 1, max_items = 1000)]
    links: Vec<String>,
    changes: EditLinkRequest,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LinksRequest {
    /// Codes on `domain`, or short URLs.
    #[schema(min_items = 1, max_items = 1000)]
    links: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct BatchResponse {
    /// One for each link, in the same order.
    pub results: Vec<BatchResult>,
}

/// What this link alone would have answered: a `link` or an `error`.
#[derive(Serialize, ToSchema)]
pub(super) struct BatchResult {
    pub status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<LinkResponse>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
}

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
        LinkChanges::from(changes).into(),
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
    let service = state.service();
    let addresses: Vec<_> = links
        .into_iter()
        .map(|link| service.address_of(link, query.domain.clone()))
        .collect();
    let result = |outcome| match outcome {
        Ok(link) => BatchResult {
            status: 200,
            link: Some(LinkResponse::new(link, &service.policy(), service.now())),
            error: None,
        },
        Err(error) => BatchResult::from(Problem::from(error)),
    };
    Ok(Json(BatchResponse {
        results: service
            .edit_links(actor, &addresses, edit)
            .await?
            .into_iter()
            .map(result)
            .collect(),
    }))
}

impl From<Problem> for BatchResult {
    fn from(problem: Problem) -> Self {
        Self {
            status: problem.status,
            link: None,
            error: Some(problem),
        }
    }
}
