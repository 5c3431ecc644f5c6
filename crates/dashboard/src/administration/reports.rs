//! What visitors have reported.

use askama::Template;
use axum::response::Response;
use hoplet_domain::ReportId;
use hoplet_service::{NamedDestination, Paged, QueuedReport, ReportStatus, Result};

use crate::context::{Context, FormOutcome};
use crate::navigation::Entry;

#[derive(Template)]
#[template(path = "administration/reports.html")]
struct AbuseReportsPage<'a> {
    cx: &'a Context,
    statuses: Vec<Entry>,
    reports: Paged<QueuedReport>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let chosen = cx
        .query
        .filled("status")
        .unwrap_or(ReportStatus::Open.as_str().into());
    let entry = |status: &ReportStatus| Entry {
        label: cx.locale.name("reports", status.as_str()),
        href: cx.to(&cx.page).with("status", status.as_str()),
        is_current: status.as_str() == chosen,
    };
    let reports = cx
        .app()
        .abuse
        .reports(cx.actor(), Some(&chosen), &cx.paging())
        .await?;
    cx.show(&AbuseReportsPage {
        cx,
        statuses: ReportStatus::ALL.iter().map(entry).collect(),
        reports,
    })
}

/// Blocking takes the short URL as its id. Any other action is the report's new status.
pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    match cx.action() {
        "block" => cx
            .app()
            .abuse
            .block(
                cx.actor(),
                "link",
                cx.sent.get("id"),
                None,
                Some(cx.requester),
            )
            .await
            .map(|_| cx.back("blocked")),
        status => cx
            .app()
            .abuse
            .set_report_status(cx.actor(), ReportId(cx.id()), status)
            .await
            .map(|_| cx.back("saved")),
    }
}

impl AbuseReportsPage<'_> {
    fn label(&self, destination: &NamedDestination) -> String {
        match destination.field.split('[').next().unwrap_or_default() {
            "forwardPath" => self.cx.locale.t("reported-path"),
            field => self.cx.locale.name("field", field),
        }
    }

    fn short_url(&self, queued: &QueuedReport) -> Option<String> {
        queued
            .link
            .as_ref()
            .map(|link| self.cx.app().policy().domains.short_url(&link.name))
    }
}
