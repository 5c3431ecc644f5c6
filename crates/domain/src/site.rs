//! What a domain answers besides its links.

use percent_encoding::utf8_percent_encode;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::destination::NOT_FOR_HEADERS;
use crate::{Destination, Invalid, Patch, PublicUrl, Refusal, Schemes, limits};

/// A site is stored as JSON, so the fields' names are stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Site {
    pub root_url: Option<Destination>,
    pub not_found_url: Option<Destination>,
    /// An unknown path is sent on to here. It comes before `not_found_url`.
    pub old_service_url: Option<Destination>,
    pub robots_txt: Option<String>,
    pub apple_app_site_association: Option<Value>,
    pub asset_links: Option<Value>,
}

/// The unchecked new values of an edit.
#[derive(Clone, Debug, Default)]
pub struct SitePatch {
    pub root_url: Patch<String>,
    pub not_found_url: Patch<String>,
    pub old_service_url: Patch<String>,
    pub robots_txt: Patch<String>,
    pub apple_app_site_association: Patch<Value>,
    pub asset_links: Patch<Value>,
}

impl Site {
    pub fn patched(self, patch: SitePatch, schemes: &Schemes) -> Result<Self, Invalid> {
        let url = |field, current, patch: Patch<String>| {
            let parsed = patch.try_map(|url| Destination::parse(field, &url, schemes))?;
            Ok::<_, Invalid>(parsed.applied_to(current))
        };
        let site = Self {
            root_url: url("rootUrl", self.root_url, patch.root_url)?,
            not_found_url: url("notFoundUrl", self.not_found_url, patch.not_found_url)?,
            old_service_url: url("oldServiceUrl", self.old_service_url, patch.old_service_url)?,
            robots_txt: patch.robots_txt.applied_to(self.robots_txt),
            apple_app_site_association: patch
                .apple_app_site_association
                .applied_to(self.apple_app_site_association),
            asset_links: patch.asset_links.applied_to(self.asset_links),
        };
        if site
            .old_service_url
            .as_ref()
            .is_some_and(|url| url.as_str().parse::<PublicUrl>().is_err())
        {
            return Err(Invalid::new("oldServiceUrl", Refusal::InvalidOldServiceUrl));
        }
        if site
            .apple_app_site_association
            .as_ref()
            .is_some_and(|file| !file.is_object())
        {
            return Err(Invalid::new(
                "appleAppSiteAssociation",
                Refusal::NotAJsonObject,
            ));
        }
        if site
            .asset_links
            .as_ref()
            .is_some_and(|file| !file.is_array())
        {
            return Err(Invalid::new("assetLinks", Refusal::NotAJsonArray));
        }
        if site
            .asset_links
            .iter()
            .filter_map(Value::as_array)
            .flatten()
            .any(|entry| !entry.is_object())
        {
            return Err(Invalid::new("assetLinks", Refusal::NotAListOfObjects));
        }
        let files = [
            ("robotsTxt", site.robots_txt.clone()),
            (
                "appleAppSiteAssociation",
                site.apple_app_site_association
                    .as_ref()
                    .map(Value::to_string),
            ),
            (
                "assetLinks",
                site.asset_links.as_ref().map(Value::to_string),
            ),
        ];
        match files.iter().find(|(_, file)| {
            file.as_ref()
                .is_some_and(|file| file.len() > limits::SITE_FILE_BYTES)
        }) {
            Some((field, _)) => Err(Invalid::new(
                *field,
                Refusal::TooLarge {
                    limit: limits::SITE_FILE_BYTES,
                },
            )),
            None => Ok(site),
        }
    }

    /// Returns where a visit goes that found no link. `path` and `query` are as they were sent.
    pub fn not_found_location(&self, path: &str, query: &str) -> Option<String> {
        let on_old_service = |url: &Destination| {
            let address = format!(
                "{}/{path}{}{query}",
                url.as_str().trim_end_matches('/'),
                if query.is_empty() { "" } else { "?" }
            );
            utf8_percent_encode(&address, NOT_FOR_HEADERS).to_string()
        };
        self.old_service_url
            .as_ref()
            .map(on_old_service)
            .or_else(|| self.not_found_url.as_ref().map(Destination::to_string))
    }

    /// Returns each destination with the name of its field.
    pub fn destinations(&self) -> impl Iterator<Item = (&'static str, &Destination)> {
        let urls = [
            ("rootUrl", &self.root_url),
            ("notFoundUrl", &self.not_found_url),
            ("oldServiceUrl", &self.old_service_url),
        ];
        urls.into_iter()
            .filter_map(|(field, url)| Some((field, url.as_ref()?)))
    }
}
