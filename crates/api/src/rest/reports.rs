//! Reports of abuse.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    DestinationResponse, EditReportRequest, LinkResponse, ReportListResponse, ReportRequest,
    ReportResponse, ReportsQuery,
};
use hoplet_domain::{Policy, ReportId};
use hoplet_service::{NamedDestination, PageRequest, Paged, QueuedReport, ReportDraft};
use hoplet_web::{Anyone, AppState, Caller, Problem, Sent};
use jiff::Timestamp;

use super::parameters::{IdPath, Query};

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
        .app()
        .abuse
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
    let app = state.app();
    let ReportsQuery {
        status,
        limit,
        cursor,
    } = query;
    let page = app
        .abuse
        .reports(&actor, status.as_deref(), &PageRequest { limit, cursor })
        .await?;
    Ok(Json(report_list_response(page, &app.policy(), app.now())))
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
        .app()
        .abuse
        .set_report_status(&actor, ReportId(id), &request.status)
        .await?;
    Ok(Json(report_response(
        report,
        &state.app().policy(),
        state.app().now(),
    )))
}

fn report_response(queued: QueuedReport, policy: &Policy, now: Timestamp) -> ReportResponse {
    let response = |NamedDestination { field, url, .. }| DestinationResponse { field, url };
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
    ReportResponse {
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

pub fn report_list_response(
    page: Paged<QueuedReport>,
    policy: &Policy,
    now: Timestamp,
) -> ReportListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(|report| report_response(report, policy, now));
    ReportListResponse {
        reports: entries,
        next_cursor,
    }
}
