//! Answering a request to the dashboard: acting on a form once, and drawing the page.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use hoplet_domain::limits;
use hoplet_service::Result;
use hoplet_web::{FORM_ID, FormError, cookies, see_other};
use serde_json::json;

use crate::entrance::WORKSPACE_COOKIE;

use crate::context::{Context, FormOutcome};

#[derive(Template)]
#[template(path = "failure.html")]
struct Failure<'a> {
    cx: &'a Context,
    refusal: &'a FormError,
}

impl Context {
    /// Runs `act`, unless this very form has been acted on. The node that took it first has its
    /// answer.
    pub(crate) async fn act_once(
        &self,
        act: impl Future<Output = Result<FormOutcome>>,
    ) -> Result<FormOutcome> {
        if !self.sent.has(FORM_ID) {
            return act.await;
        }
        let form = json!([self.here().to_string(), self.sent.pairs]).to_string();
        let Some(claim) = self.app().kernel.claim_form(self.actor(), &form).await? else {
            return Ok(self.back("already-sent"));
        };
        let done = act.await;
        if matches!(done, Err(_) | Ok(FormOutcome::Redraw)) {
            // Should this fail, the page that is drawn next has a new id all the same.
            let _ = self.app().kernel.release_form(claim).await;
        }
        done
    }

    /// Gives the answer to a form, unless that is the page itself.
    pub(crate) fn settle(&mut self, done: Result<FormOutcome>) -> Option<Response> {
        match done {
            Ok(FormOutcome::Go(href)) => return Some(see_other(href.to_string())),
            Ok(FormOutcome::GoWith(href, cookies)) => {
                return Some((AppendHeaders(cookies), see_other(href.to_string())).into_response());
            }
            Ok(done) => self.done = Some(done),
            Err(error) => self.refusal = Some(FormError::new(error, &self.locale)),
        }
        None
    }

    pub(crate) fn show(&self, page: &impl Template) -> Result<Response> {
        self.show_refusing(page, self.refusal.as_ref())
    }

    /// Shows a page that tells of a refusal, with the status of that refusal.
    pub(crate) fn show_refusing(
        &self,
        page: &impl Template,
        refusal: Option<&FormError>,
    ) -> Result<Response> {
        let site = self.app().public_url();
        let workspace = self.me.workspace.id.0.to_string();
        let cookie = cookies::set(site, WORKSPACE_COOKIE, &workspace, limits::SESSION_LIFETIME);
        Ok(([cookie], render(page, refusal)).into_response())
    }

    pub(crate) fn conclude(&self, shown: Result<Response>) -> Response {
        shown.unwrap_or_else(|error| {
            let refusal = &FormError::new(error, &self.locale);
            render(&Failure { cx: self, refusal }, Some(refusal))
        })
    }
}

pub(crate) fn render(page: &impl Template, refusal: Option<&FormError>) -> Response {
    let (status, headers) = refusal
        .map(|refusal| (refusal.status, refusal.headers.clone()))
        .unwrap_or_default();
    match page.render() {
        Ok(html) => (status, headers, Html(html)).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
