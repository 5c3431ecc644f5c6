//! The form with which a visitor reports a link.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use hoplet_service::{ReportDraft, ReportReason};

use super::{Fields, Page};
use crate::app::AppState;
use crate::visitor::SentBy;

pub(super) fn routes() -> Router<AppState> {
    Router::new().route("/-/report", get(report_link).post(report_link))
}

async fn report_link(State(state): State<AppState>, SentBy(requester): SentBy, sent: Fields) -> Page {
    let page = Page::asking("report", "send-report", &sent, |form| {
        vec![
            form.field("link").kind("url").required(),
            form.choice(
                "reason",
                "reason",
                &Vec::from_iter(ReportReason::ALL.iter().map(|reason| reason.as_str())),
            ),
            form.field("details").kind("textarea"),
            form.field("contact").kind("email").autocomplete("email"),
        ]
    });
    if !sent.is_posted {
        return page;
    }
    let [link, reason, details, contact] =
        ["link", "reason", "details", "contact"].map(|name| sent.get(name).to_owned());
    let draft = ReportDraft { link, reason, details: Some(details), contact: Some(contact) };
    match state.service().report_link(draft, requester).await {
        Ok(()) => Page::new(StatusCode::OK, "reported"),
        Err(error) => page.refusing(error),
    }
}
