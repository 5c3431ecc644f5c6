//! Reports of abuse.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::LinkResponse;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReportRequest {
    /// A short URL, or a code on the default domain.
    pub link: String,
    #[schema(pattern = "^(phishing|malware|spam|other)$")]
    pub reason: String,
    #[schema(max_length = 2000)]
    pub details: Option<String>,
    /// The reporter's e-mail address.
    pub contact: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EditReportRequest {
    #[schema(pattern = "^(open|resolved|dismissed)$")]
    pub status: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReportsQuery {
    #[param(default = "open", pattern = "^(open|resolved|dismissed)$")]
    pub status: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    pub limit: Option<i64>,
    pub cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Report)]
pub struct ReportResponse {
    pub id: String,
    pub status: &'static str,
    pub reason: &'static str,
    pub details: Option<String>,
    pub contact: Option<String>,
    /// Where the link led when it was reported.
    pub url: String,
    /// Every destination that it had then.
    pub destinations: Vec<DestinationResponse>,
    /// Every destination that it has now.
    pub current_destinations: Vec<DestinationResponse>,
    /// As it is now. Null once it has been swept.
    pub link: Option<LinkResponse>,
    /// The e-mail address of whoever last gave the link a destination.
    pub author: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ReportedDestination)]
pub struct DestinationResponse {
    /// Such as `url`, `fallbackUrl` or `rules[0].url`. `forwardPath` is `url` with the path that was reported.
    pub field: String,
    pub url: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ReportList)]
pub struct ReportListResponse {
    /// The newest first.
    pub reports: Vec<ReportResponse>,
    pub next_cursor: Option<String>,
}
