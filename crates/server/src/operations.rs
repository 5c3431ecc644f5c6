//! Routes for probes, scrapers and proxies.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use hoplet_domain::limits;
use hoplet_web::{AppState, Caller, Problem};
use metrics_exporter_prometheus::PrometheusHandle;

use crate::site;

#[derive(Clone)]
pub(crate) struct Operations {
    pub metrics: PrometheusHandle,
    pub is_draining: Arc<AtomicBool>,
}

impl Operations {
    pub(crate) fn public_routes(&self) -> Router<AppState> {
        self.probes().merge(site::routes())
    }

    pub(crate) fn keyed_routes(&self) -> Router<AppState> {
        Router::new().route(
            "/metrics",
            get(get_metrics_with_key).layer(Extension(self.clone())),
        )
    }

    pub(crate) fn private_routes(&self) -> Router<AppState> {
        self.probes()
            .route("/metrics", get(get_metrics).layer(Extension(self.clone())))
    }

    fn probes(&self) -> Router<AppState> {
        Router::new()
            .route("/healthz", get("ok\n"))
            .route("/readyz", get(get_readiness).layer(Extension(self.clone())))
            .route("/-/certificate", get(site::approve_certificate))
    }
}

async fn get_readiness(
    State(state): State<AppState>,
    Extension(operations): Extension<Operations>,
) -> Response {
    let reason = match state.node.resolver.is_ready() {
        _ if operations.is_draining.load(Ordering::Relaxed) => "the node is stopping\n",
        true => return "ready\n".into_response(),
        false => "the database has been away for longer than HOPLET_MAX_STALE\n",
    };
    (
        StatusCode::SERVICE_UNAVAILABLE,
        [(RETRY_AFTER, limits::RETRY_AFTER_SECONDS)],
        reason,
    )
        .into_response()
}

async fn get_metrics_with_key(
    state: State<AppState>,
    operations: Extension<Operations>,
    Caller(actor): Caller,
) -> Result<Response, Problem> {
    actor.may_read_metrics()?;
    Ok(get_metrics(state, operations).await)
}

async fn get_metrics(
    State(state): State<AppState>,
    Extension(operations): Extension<Operations>,
) -> Response {
    state.node.update_gauges();
    (
        [(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        operations.metrics.render(),
    )
        .into_response()
}
