//! Domains.

use axum::Json;
use axum::extract::Path;
use axum::extract::State;
use axum::extract::rejection::PathRejection;
use axum::http::StatusCode;
use hoplet_domain::{Domain, DomainId, Invalid, WorkspaceId};
use hoplet_service::DomainChanges;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::Sent;
use super::link_request::present;
use super::{Caller, Problem};
use crate::app::AppState;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct AddDomainRequest {
    /// A host, or a URL if it has a scheme, port or base path of its own.
    #[schema(example = "go.example.com")]
    domain: String,
    /// The ids of the workspaces that may make links on it. The default is the caller's, and null is all.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Vec<String>>)]
    workspaces: Option<Option<Vec<String>>>,
    interstitial: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct EditDomainRequest {
    /// Null is all. A workspace that is taken off keeps the links that it has there.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<Vec<String>>)]
    workspaces: Option<Option<Vec<String>>>,
    interstitial: Option<bool>,
}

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
    let AddDomainRequest { domain, workspaces, interstitial } = request;
    let domain = state
        .service()
        .add_domain(&actor, &domain, EditDomainRequest { workspaces, interstitial }.try_into()?)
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
    Ok(Json(state.service().edit_domain(&actor, &host, request.try_into()?).await?.into()))
}

impl TryFrom<EditDomainRequest> for DomainChanges {
    type Error = Invalid;

    fn try_from(request: EditDomainRequest) -> Result<Self, Invalid> {
        let parse = |id: &String| {
            id.parse()
                .map(WorkspaceId)
                .map_err(|_| Invalid::new("workspaces", format!("{id:?} is not a workspace's id")))
        };
        let workspaces =
            request.workspaces.map(|ids| ids.map(|ids| ids.iter().map(parse).collect()).transpose());
        Ok(Self { workspaces: workspaces.transpose()?, interstitial: request.interstitial })
    }
}

impl From<Domain> for DomainResponse {
    fn from(domain: Domain) -> Self {
        Self {
            domain: domain.url.host().into(),
            url: domain.url.to_string(),
            default: domain.id == DomainId::DEFAULT,
            interstitial: domain.interstitial,
            workspaces: domain.workspaces.map(|ids| ids.iter().map(|id| id.0.to_string()).collect()),
            created_at: domain.created_at,
        }
    }
}

impl From<Vec<Domain>> for DomainListResponse {
    fn from(domains: Vec<Domain>) -> Self {
        Self { domains: domains.into_iter().map(Into::into).collect() }
    }
}
