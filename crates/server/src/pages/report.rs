//! The form with which a visitor reports a link.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_service::{ReportDraft, ReportReason};
use hoplet_web::{AppState, FORM_ID, Fields, Page, SentBy, see_other};

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/report", get(report_link).post(report_link))
        .route(
            "/-/reported",
            get(async || Page::new(StatusCode::OK, "reported")),
        )
}

async fn report_link(
    State(state): State<AppState>,
    SentBy(requester): SentBy,
    sent: Fields,
) -> Result<Response, Page> {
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
        return Ok(page.into_response());
    }
    let [link, reason, details, contact] =
        ["link", "reason", "details", "contact"].map(|name| sent.get(name).to_owned());
    let form_id = Some(sent.get(FORM_ID).to_owned());
    let draft = ReportDraft {
        link,
        reason,
        details: Some(details),
        contact: Some(contact),
        form_id,
    };
    state
        .app()
        .abuse
        .report_link(draft, requester)
        .await
        .map_err(|error| page.refusing(error))?;
    // The address is relative, as each domain has a base path of its own.
    Ok(see_other("reported".into()))
}
