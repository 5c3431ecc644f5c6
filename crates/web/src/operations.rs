//! Routes for probes, scrapers and proxies.

use std::sync::atomic::Ordering;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::limits;

use crate::api::{Caller, Problem};
use crate::app::AppState;
use crate::site;

pub(crate) fn public_routes() -> Router<AppState> {
    probes().merge(site::routes())
}

pub(crate) fn keyed_routes() -> Router<AppState> {
    Router::new().route("/metrics", get(get_metrics_with_key))
}

pub(crate) fn private_routes() -> Router<AppState> {
    probes().route("/metrics", get(get_metrics))
}

fn probes() -> Router<AppState> {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(get_readiness))
        .route("/-/certificate", get(site::approve_certificate))
}

async fn get_readiness(State(state): State<AppState>) -> Response {
    let reason = match state.node.is_ready() {
        _ if state.is_draining.load(Ordering::Relaxed) => "the node is stopping\n",
        true => return "ready\n".into_response(),
        false => "the database has been away for longer than HOPLET_MAX_STALE\n",
    };
    (StatusCode::SERVICE_UNAVAILABLE, [(RETRY_AFTER, limits::RETRY_AFTER_SECONDS)], reason).into_response()
}

async fn get_metrics_with_key(state: State<AppState>, Caller(actor): Caller) -> Result<Response, Problem> {
    actor.may_read_metrics()?;
    Ok(get_metrics(state).await)
}

async fn get_metrics(State(state): State<AppState>) -> Response {
    state.node.update_gauges();
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], state.metrics.render()).into_response()
}
