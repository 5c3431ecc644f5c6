//! Getting clients and certificates to https: the plain port's redirect, and ACME's challenges.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, LOCATION};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::PublicUrl;
use hoplet_web::{AppState, NO_STORE, Problem, SentBy};

use crate::pages::Notice;

/// It leaves out subdomains, which may be other people's.
pub(crate) const STRICT_TRANSPORT_SECURITY: HeaderValue =
    HeaderValue::from_static("max-age=31536000");
const CHALLENGES: &str = "/.well-known/acme-challenge/";

pub(crate) fn routes() -> Router<AppState> {
    Router::new().route(&format!("{CHALLENGES}{{token}}"), get(answer_challenge))
}

pub(crate) fn stays_on_plain_port(path: &str) -> bool {
    path.starts_with(CHALLENGES) || matches!(path, "/healthz" | "/readyz")
}

pub(crate) fn redirect(site: &PublicUrl, request: &Parts) -> Response {
    // Some scanners and older libraries do not follow 308.
    let status = match request.method {
        Method::GET | Method::HEAD => StatusCode::MOVED_PERMANENTLY,
        _ => StatusCode::PERMANENT_REDIRECT,
    };
    let target = request.uri.path_and_query().map(|target| target.as_str());
    let target = target
        .filter(|target| target.starts_with('/'))
        .unwrap_or("/");
    let location = [(LOCATION, format!("{}{target}", site.origin()))];
    // An unknown host leads to the default domain only until it is registered, so no browser may remember this.
    let headers = [(CACHE_CONTROL, NO_STORE)];
    (status, location, headers).into_response()
}

async fn answer_challenge(
    State(state): State<AppState>,
    SentBy(requester): SentBy,
    Path(token): Path<String>,
) -> Result<Response, Problem> {
    let app = state.app();
    app.accounts.count_request(None, requester)?;
    let answer = app.certificates.challenge_answer(&token).await?;
    Ok(answer.ok_or(Notice::NotFound).into_response())
}
