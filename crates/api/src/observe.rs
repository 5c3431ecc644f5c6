//! What every call of an API gets: a log line, metrics and the rate limit's headers.

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::header::CACHE_CONTROL;
use axum::middleware::Next;
use axum::response::Response;
use hoplet_web::{AllowanceSlot, NO_STORE, add_rate_headers};
use metrics::{counter, histogram};

/// Logs and metrics get the route's pattern, never the path or query, which may hold a secret code.
pub(crate) async fn observe(route: MatchedPath, mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    let method = request.method().clone();
    let allowance = AllowanceSlot::default();
    request.extensions_mut().insert(allowance.clone());
    let mut response = next.run(request).await;
    if let Some(allowance) = allowance.get() {
        add_rate_headers(response.headers_mut(), allowance);
    }
    response.headers_mut().insert(CACHE_CONTROL, NO_STORE);

    let route = route.as_str().to_owned();
    let status = response.status().as_u16();
    let took = started.elapsed();
    tracing::debug!(%method, route, status, ?took, "request");
    histogram!("hoplet_api_request_seconds", "route" => route.clone()).record(took);
    counter!("hoplet_api_requests_total", "route" => route, "status" => status.to_string())
        .increment(1);
    response
}
