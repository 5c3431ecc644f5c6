//! Domains.

use hoplet_domain::{
    Domain, DomainId, DomainPatch, Invalid, Patch, Refusal, SitePatch, WorkspaceId,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Domain)]
pub struct DomainResponse {
    /// In ASCII.
    pub domain: String,
    /// The start of its short URLs.
    pub url: String,
    pub default: bool,
    /// Every link on it shows its destination first.
    pub interstitial: bool,
    /// Null is all. Outside the administration it names only the caller's.
    pub workspaces: Option<Vec<String>>,
    pub root_url: Option<String>,
    pub not_found_url: Option<String>,
    pub old_service_url: Option<String>,
    pub robots_txt: Option<String>,
    #[schema(value_type = Option<Object>)]
    pub apple_app_site_association: Option<Value>,
    #[schema(value_type = Option<Vec<Object>>)]
    pub asset_links: Option<Value>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = DomainList)]
pub struct DomainListResponse {
    pub domains: Vec<DomainResponse>,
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

/// A macro for the same reason as that of a link's requests.
macro_rules! domain_request {
    ($(#[$attribute:meta])* struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct $name {
            $($own)*
            /// The ids of the workspaces that may make links on it: at first the caller's, and null is all.
            /// One that is taken off keeps the links that it has there.
            #[serde(default)]
            #[schema(value_type = Option<Vec<String>>)]
            workspaces: Patch<Vec<String>>,
            /// Every link on it shows its destination first.
            #[serde(default)]
            #[schema(value_type = Option<bool>)]
            interstitial: Patch<bool>,
            /// Where its front page leads.
            #[serde(default)]
            #[schema(value_type = Option<String>)]
            root_url: Patch<String>,
            /// Where an unknown code leads, in place of the 404.
            #[serde(default)]
            #[schema(value_type = Option<String>)]
            not_found_url: Patch<String>,
            /// The service that had the domain before. An unknown code is sent on to there, with its query.
            #[serde(default)]
            #[schema(value_type = Option<String>)]
            old_service_url: Patch<String>,
            /// Served as `/robots.txt`.
            #[serde(default)]
            #[schema(value_type = Option<String>)]
            robots_txt: Patch<String>,
            /// Served as `/.well-known/apple-app-site-association`.
            #[serde(default)]
            #[schema(value_type = Option<Object>)]
            apple_app_site_association: Patch<Value>,
            /// Served as `/.well-known/assetlinks.json`.
            #[serde(default)]
            #[schema(value_type = Option<Vec<Object>>)]
            asset_links: Patch<Value>,
        }

        impl TryFrom<$name> for DomainPatch {
            type Error = Invalid;

            fn try_from(request: $name) -> Result<Self, Invalid> {
                Ok(Self {
                    workspaces: request.workspaces.try_map(parse_ids)?,
                    interstitial: request.interstitial,
                    site: SitePatch {
                        root_url: request.root_url,
                        not_found_url: request.not_found_url,
                        old_service_url: request.old_service_url,
                        robots_txt: request.robots_txt,
                        apple_app_site_association: request.apple_app_site_association,
                        asset_links: request.asset_links,
                    },
                })
            }
        }
    };
}

domain_request! {
    struct AddDomainRequest {
        /// A host, or a URL if it has a scheme, port or base path of its own.
        #[schema(example = "go.example.com")]
        pub domain: String,
    }
}

domain_request! {
    /// An absent field keeps its value, and null clears it.
    struct EditDomainRequest {}
}

fn parse_ids(ids: Vec<String>) -> Result<Vec<WorkspaceId>, Invalid> {
    let refusal = |id: &String| {
        Invalid::new(
            "workspaces",
            Refusal::UnknownWorkspaceId {
                given: id.to_string(),
            },
        )
    };
    ids.iter()
        .map(|id| id.parse().map(WorkspaceId).map_err(|_| refusal(id)))
        .collect()
}
