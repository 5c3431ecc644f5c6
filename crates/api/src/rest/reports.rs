//! Reports of abuse.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::{Policy, ReportId};
use hoplet_service::{
    LinkResponse, NamedDestination, PageRequest, Paged, QueuedReport, ReportDraft,
};
use hoplet_web::{Anyone, AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use utoipa::ToSchema;

use super::parameters::{IdPath, Query};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct ReportRequest {
    /// A short URL, or a code on the default domain.
    link: String,
    #[schema(pattern = "^(phishing|malware|spam|other)$")]
    reason: String,
    #[schema(max_length = 2000)]
    details: Option<String>,
    /// The reporter's e-mail address.
    contact: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct EditReportRequest {
    #[schema(pattern = "^(open|resolved|dismissed)$")]
    status: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ReportsQuery {
    #[param(default = "open", pattern = "^(open|resolved|dismissed)$")]
    status: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<i64>,
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Report)]
pub(super) struct ReportResponse {
    id: String,
    status: &'static str,
    reason: &'static str,
    details: Option<String>,
    contact: Option<String>,
    /// Where the link led when it was reported.
    url: String,
    /// Every destination that it had then.
    destinations: Vec<DestinationResponse>,
    /// Every destination that it has now.
    current_destinations: Vec<DestinationResponse>,
    /// As it is now. Null once it has been swept.
    link: Option<LinkResponse>,
    /// The e-mail address of whoever last gave the link a destination.
    author: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ReportedDestination)]
struct DestinationResponse {
    /// Such as `url`, `fallbackUrl` or `rules[0].url`. `forwardPath` is `url` with the path that was reported.
    field: String,
    url: String,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ReportList)]
pub struct ReportListResponse {
    /// The newest first.
    reports: Vec<ReportResponse>,
    next_cursor: Option<String>,
}

/// Report a link
#[utoipa::path(post, path = "/api/reports", tag = "Abuse", security(()), request_body = ReportRequest, responses(
    (status = 204, description = "The administrators have it."),
    (status = 404, description = "There is no such link."),
))]
pub(super) async fn create_report(
    State(state): State<AppState>,
    Anyone(requester): Anyone,
    Sent(request): Sent<ReportRequest>,
) -> Result<StatusCode, Problem> {
    let ReportRequest {
        link,
        reason,
        details,
        contact,
    } = request;
    state
        .service()
        .report_link(
            ReportDraft {
                link,
                reason,
                details,
                contact,
                form_id: None,
            },
            requester,
        )
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List reports
#[utoipa::path(get, path = "/api/admin/reports", tag = "Administration", params(ReportsQuery), responses(
    (status = 200, description = "One page.", body = ReportListResponse),
))]
pub(super) async fn list_reports(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<ReportsQuery>,
) -> Result<Json<ReportListResponse>, Problem> {
    let (
        service,
        ReportsQuery {
            status,
            limit,
            cursor,
        },
    ) = (state.service(), query);
    let page = service
        .reports(&actor, status.as_deref(), &PageRequest { limit, cursor })
        .await?;
    Ok(Json(ReportListResponse::new(
        page,
        &service.policy(),
        service.now(),
    )))
}

/// Close or reopen a report
///
/// Blocking a link resolves its reports by itself.
#[utoipa::path(patch, path = "/api/admin/reports/{id}", tag = "Administration", params(IdPath), request_body = EditReportRequest, responses(
    (status = 200, description = "The report.", body = ReportResponse),
    (status = 404, description = "There is no such report."),
))]
pub(super) async fn edit_report(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
    Sent(request): Sent<EditReportRequest>,
) -> Result<Json<ReportResponse>, Problem> {
    let report = state
        .service()
        .set_report_status(&actor, ReportId(id), &request.status)
        .await?;
    Ok(Json(ReportResponse::new(
        report,
        &state.service().policy(),
        state.service().now(),
    )))
}

impl ReportResponse {
    fn new(queued: QueuedReport, policy: &Policy, now: Timestamp) -> Self {
        let response = |NamedDestination { field, url }| DestinationResponse { field, url };
        let destinations = queued
            .destinations_then()
            .into_iter()
            .map(response)
            .collect();
        let current_destinations = queued
            .destinations_now()
            .into_iter()
            .map(response)
            .collect();
        let QueuedReport {
            report,
            link,
            author,
        } = queued;
        Self {
            id: report.id.0.to_string(),
            status: report.status.as_str(),
            reason: report.reason.as_str(),
            details: report.details,
            contact: report.contact,
            url: report.url,
            destinations,
            current_destinations,
            link: link.map(|link| LinkResponse::new(link, policy, now)),
            author: author.map(|email| email.to_string()),
            created_at: report.created_at,
        }
    }
}

impl ReportListResponse {
    pub fn new(page: Paged<QueuedReport>, policy: &Policy, now: Timestamp) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(|report| ReportResponse::new(report, policy, now));
        Self {
            reports: entries,
            next_cursor,
        }
    }
}
