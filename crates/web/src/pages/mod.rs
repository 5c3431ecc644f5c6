//! The pages that people see outside the API. They share one template, and run no script.

mod account;
mod form;
mod gate;
mod notice;
mod oidc;
mod report;

use askama::Template;
use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use hoplet_service::Error;

pub use self::account::{invitation_url, reset_url};
use self::form::{Form, Input};
pub(crate) use self::gate::gate_page;
pub(crate) use self::notice::Notice;
pub(crate) use self::report::routes as report_routes;
use crate::api::Problem;
use crate::app::AppState;

pub(crate) const NO_STORE: HeaderValue = HeaderValue::from_static("private, no-store");
/// Without `form-action`, which browsers would also hold against the redirect that follows a form.
const POLICY: HeaderValue = HeaderValue::from_static(
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
);

#[derive(Default, Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    status: StatusCode,
    title: String,
    text: String,
    /// Its host, and the whole of it.
    destination: Option<(String, String)>,
    error: Option<String>,
    form: Option<Form>,
    button: Option<(&'static str, String)>,
    links: Vec<(&'static str, String)>,
    /// Its headers are sent too.
    problem: Option<Problem>,
}

pub(crate) fn account_routes() -> Router<AppState> {
    account::routes().merge(oidc::routes())
}

impl Page {
    fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

    /// The same page, saying what went wrong.
    fn refusing(self, error: Error) -> Self {
        let problem = Problem::from(error);
        Self {
            status: problem.status_code(),
            error: Some(problem.as_sentence()),
            problem: Some(problem),
            ..self
        }
    }
}

impl From<Error> for Page {
    fn from(error: Error) -> Self {
        let page = Self::new("That did not work", "").refusing(error);
        Self { text: page.error.clone().unwrap_or_default(), error: None, ..page }
    }
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        // A page's address may hold a token or a secret code.
        let referrer = HeaderValue::from_static("same-origin");
        let headers =
            [(CACHE_CONTROL, NO_STORE), (CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, referrer)];
        let advice = self.problem.as_ref().map(Problem::headers);
        (self.status, headers, advice, Html(self.render().unwrap_or_default())).into_response()
    }
}
