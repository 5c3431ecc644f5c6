//! Domains.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use hoplet_api_types::{AddDomainRequest, DomainListResponse, DomainResponse, EditDomainRequest};
use hoplet_web::{AppState, Caller, Problem, Sent};

/// List the domains on which the workspace can make links
#[utoipa::path(get, path = "/api/domains", tag = "Workspace", responses(
    (status = 200, description = "The domains.", body = DomainListResponse),
))]
pub(super) async fn list_domains(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<DomainListResponse>, Problem> {
    Ok(Json(state.app().domains.list(&actor)?.into()))
}

/// List all domains
#[utoipa::path(get, path = "/api/admin/domains", tag = "Administration", responses(
    (status = 200, description = "The domains.", body = DomainListResponse),
))]
pub(super) async fn list_all_domains(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<DomainListResponse>, Problem> {
    Ok(Json(state.app().domains.list_all(&actor)?.into()))
}

/// Register a domain
#[utoipa::path(post, path = "/api/admin/domains", tag = "Administration", request_body = AddDomainRequest, responses(
    (status = 201, description = "The domain, which every node serves within a second.", body = DomainResponse),
    (status = 409, description = "It is registered already."),
))]
pub(super) async fn add_domain(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<AddDomainRequest>,
) -> Result<(StatusCode, Json<DomainResponse>), Problem> {
    let domain = state
        .app()
        .domains
        .add(&actor, &request.domain.clone(), request.try_into()?)
        .await?;
    Ok((StatusCode::CREATED, Json(domain.into())))
}

/// Edit a domain
#[utoipa::path(patch, path = "/api/admin/domains/{domain}", tag = "Administration", params(("domain" = String, Path)),
    request_body = EditDomainRequest,
    responses(
        (status = 200, description = "The domain.", body = DomainResponse),
        (status = 404, description = "There is no such domain."),
    ),
)]
pub(super) async fn edit_domain(
    State(state): State<AppState>,
    Caller(actor): Caller,
    host: Result<Path<String>, PathRejection>,
    Sent(request): Sent<EditDomainRequest>,
) -> Result<Json<DomainResponse>, Problem> {
    let host = host.map(|path| path.0).unwrap_or_default();
    Ok(Json(
        state
            .app()
            .domains
            .edit(&actor, &host, request.try_into()?)
            .await?
            .into(),
    ))
}
