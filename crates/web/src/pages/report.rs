//! The form with which a visitor reports a link.

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use hoplet_service::ReportDraft;

use super::Page;
use super::form::{Field, Fields, Form, Input};
use crate::app::AppState;
use crate::visitor::Address;

const REASONS: &[(&str, &str)] = &[
    ("phishing", "It tries to steal passwords or money"),
    ("malware", "It spreads malware"),
    ("spam", "It came as spam"),
    ("other", "Something else"),
];

pub(crate) fn routes() -> Router<AppState> {
    Router::new().route("/-/report", get(report_link).post(report_link))
}

async fn report_link(State(state): State<AppState>, Address(address): Address, sent: Fields) -> Page {
    let field = |name, label, input| Field::new(name, label, sent.get(name), input);
    let fields = vec![
        field("link", "Short link", Input::Line { kind: "text", autocomplete: "off", is_required: true }),
        field("reason", "What is wrong with it?", Input::Choice(REASONS)),
        field("details", "Details (optional)", Input::Text),
        field(
            "contact",
            "Your e-mail address (optional)",
            Input::Line { kind: "email", autocomplete: "email", is_required: false },
        ),
    ];
    let page = Page {
        form: Form::new("Send report", fields),
        ..Page::new("Report a link", "It goes to this site's administrators, and not to the link's owner.")
    };
    if !sent.is_posted {
        return page;
    }
    let [link, reason, details, contact] =
        ["link", "reason", "details", "contact"].map(|name| sent.get(name).to_owned());
    let draft = ReportDraft { link, reason, details: Some(details), contact: Some(contact) };
    match state.service().report_link(draft, address).await {
        Ok(()) => Page::new("Thank you", "An administrator will look at the link."),
        Err(error) => page.refusing(error),
    }
}
