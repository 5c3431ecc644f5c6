//! Domains.

use axum::Json;
use axum::extract::Path;
use axum::extract::State;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use hoplet_domain::{Domain, DomainId};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::domain_request::{AddDomainRequest, EditDomainRequest};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Domain)]
pub struct DomainResponse {
    /// In ASCII.
    domain: String,
    /// The start of its short URLs.
    url: String,
    default: bool,
    /// Every link on it shows its destination first.
    interstitial: bool,
    /// Null is all. Outside the administration it names only the caller's.
    workspaces: Option<Vec<String>>,
    root_url: Option<String>,
    not_found_url: Option<String>,
    old_service_url: Option<String>,
    robots_txt: Option<String>,
    #[schema(value_type = Option<Object>)]
    apple_app_site_association: Option<Value>,
    #[schema(value_type = Option<Vec<Object>>)]
    asset_links: Option<Value>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = DomainList)]
pub struct DomainListResponse {
    domains: Vec<DomainResponse>,
}

/// List the domains on which the workspace can make links
#[utoipa::path(get, path = "/api/domains", tag = "Workspace", responses(
    (status = 200, description = "The domains.", body = DomainListResponse),
))]
pub(super) async fn list_domains(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<DomainListResponse>, Problem> {
    Ok(Json(state.service().domains(&actor)?.into()))
}

/// List all domains
#[utoipa::path(get, path = "/api/admin/domains", tag = "Administration", responses(
    (status = 200, description = "The domains.", body = DomainListResponse),
))]
pub(super) async fn list_all_domains(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<DomainListResponse>, Problem> {
    Ok(Json(state.service().all_domains(&actor)?.into()))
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
        .service()
        .add_domain(&actor, &request.domain.clone(), request.try_into()?)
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
            .service()
            .edit_domain(&actor, &host, request.try_into()?)
            .await?
            .into(),
    ))
}

impl From<Domain> for DomainResponse {
    fn from(domain: Domain) -> Self {
        Self {
            domain: domain.url.host().into(),
            url: domain.url.to_string(),
            default: domain.id == DomainId::DEFAULT,
            interstitial: domain.interstitial,
            workspaces: domain
                .workspaces
                .map(|ids| ids.iter().map(|id| id.0.to_string()).collect()),
            root_url: domain.site.root_url.map(|url| url.to_string()),
            old_service_url: domain.site.old_service_url.map(|url| url.to_string()),
            not_found_url: domain.site.not_found_url.map(|url| url.to_string()),
            robots_txt: domain.site.robots_txt,
            apple_app_site_association: domain.site.apple_app_site_association,
            asset_links: domain.site.asset_links,
            created_at: domain.created_at,
        }
    }
}

impl From<Vec<Domain>> for DomainListResponse {
    fn from(domains: Vec<Domain>) -> Self {
        Self {
            domains: domains.into_iter().map(Into::into).collect(),
        }
    }
}
