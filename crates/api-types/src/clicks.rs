//! Single clicks.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ClicksQuery {
    /// The first day, as in the statistics.
    #[param(format = Date)]
    pub from: Option<String>,
    #[param(format = Date)]
    pub to: Option<String>,
    #[param(default = "UTC")]
    pub tz: Option<String>,
    /// `json` gives a page. `csv` and `jsonl` stream all the clicks.
    #[param(inline)]
    pub format: Option<ClickFormat>,
    /// The size of a page.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    pub limit: Option<i64>,
    /// Start after this `nextCursor`, or after the click with this `id`.
    pub cursor: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClickFormat {
    Json,
    Csv,
    Jsonl,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ClickList)]
pub struct ClickListResponse {
    /// The oldest first, bots included.
    pub clicks: Vec<ClickResponse>,
    pub next_cursor: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LiveQuery {
    /// Start after the click with this `id` instead of now. `Last-Event-ID` does the same.
    pub cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Click)]
pub struct ClickResponse {
    pub id: String,
    #[schema(value_type = String, format = DateTime)]
    pub time: Timestamp,
    /// The link's own.
    pub code: Option<String>,
    /// The alias by which the visitor came, if they did: a code on the default domain, or a short URL.
    pub alias: Option<String>,
    /// Null for a person. Else `crawler`, `preview`, `library`, `no_user_agent`, `head` or `prefetch`.
    pub bot: Option<&'static str>,
    /// The same for one address and user agent within a workspace.
    pub visitor: Option<String>,
    /// Null unless the operator has addresses stored.
    pub ip: Option<String>,
    pub country: Option<String>,
    pub region: Option<String>,
    pub city: Option<String>,
    pub isp: Option<String>,
    pub network: Option<String>,
    pub device: Option<String>,
    pub os: Option<String>,
    pub browser: Option<String>,
    pub screen: Option<String>,
    pub language: Option<String>,
    /// The referrer's host.
    pub referrer: Option<String>,
    pub source: Option<String>,
    pub variant: Option<String>,
    /// In seconds.
    pub duration: Option<f64>,
    pub bounced: Option<bool>,
    pub referrer_url: Option<String>,
    pub user_agent: Option<String>,
}
