//! A domain's fields as they are sent.

use hoplet_domain::{Invalid, Refusal, SiteChanges, WorkspaceId, present};
use hoplet_service::DomainChanges;
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

/// A macro for the same reason as that of a link's requests.
macro_rules! domain_request {
    ($(#[$attribute:meta])* struct $name:ident { $($own:tt)* }) => {
        $(#[$attribute])*
        #[derive(Deserialize, ToSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub(super) struct $name {
            $($own)*
            /// The ids of the workspaces that may make links on it: at first the caller's, and null is all.
            /// One that is taken off keeps the links that it has there.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<String>>)]
            workspaces: Option<Option<Vec<String>>>,
            /// Every link on it shows its destination first.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<bool>)]
            interstitial: Option<Option<bool>>,
            /// Where its front page leads.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>)]
            root_url: Option<Option<String>>,
            /// Where an unknown code leads, in place of the 404.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>)]
            not_found_url: Option<Option<String>>,
            /// The service that had the domain before. An unknown code is sent on to there, with its query.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>)]
            old_service_url: Option<Option<String>>,
            /// Served as `/robots.txt`.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<String>)]
            robots_txt: Option<Option<String>>,
            /// Served as `/.well-known/apple-app-site-association`.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Object>)]
            apple_app_site_association: Option<Option<Value>>,
            /// Served as `/.well-known/assetlinks.json`.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Option<Vec<Object>>)]
            asset_links: Option<Option<Value>>,
        }

        impl TryFrom<$name> for DomainChanges {
            type Error = Invalid;

            fn try_from(request: $name) -> Result<Self, Invalid> {
                Ok(Self {
                    workspaces: request.workspaces.map(|ids| ids.map(parse_ids).transpose()).transpose()?,
                    interstitial: request.interstitial.map(Option::unwrap_or_default),
                    site: SiteChanges {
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
