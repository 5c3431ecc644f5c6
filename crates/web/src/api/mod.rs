//! The JSON API under `/api`. One registration gives each handler its route and its OpenAPI entry.

mod body;
mod caller;
mod click_response;
mod clicks;
mod create;
mod link_request;
mod link_response;
mod links;
mod live;
mod openapi;
mod parameters;
mod problem;
mod selection;
mod stats;
mod stats_response;

use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::http::header::CACHE_CONTROL;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::{any, get};
use axum::{Json, Router};
use hoplet_domain::PublicUrl;
use metrics::{counter, histogram};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::body::Body;
pub(crate) use self::caller::Caller;
pub use self::click_response::write_json_lines;
pub use self::link_response::{LinkListResponse, LinkResponse};
pub(crate) use self::problem::Problem;
pub use self::stats_response::StatsResponse;
use crate::app::AppState;
use crate::pages::NO_STORE;

pub(crate) fn routes(public_url: &PublicUrl) -> Router<AppState> {
    let (router, paths) = OpenApiRouter::new()
        .routes(routes!(create::create_link, links::list_links))
        .routes(routes!(create::create_links))
        .routes(routes!(links::get_link, links::edit_link, links::delete_link))
        .routes(routes!(links::restore_link))
        .routes(routes!(stats::get_link_stats))
        .routes(routes!(stats::get_stats))
        .routes(routes!(stats::list_missing_codes))
        .routes(routes!(clicks::list_link_clicks, clicks::erase_clicks))
        .routes(routes!(clicks::list_clicks))
        .routes(routes!(live::follow_link_clicks))
        .routes(routes!(live::follow_clicks))
        .split_for_parts();
    let document = openapi::document(paths, public_url);
    router
        .route("/api/openapi.json", get(async move || Json(document)))
        .route("/api", any(refuse_route))
        .route("/api/", any(refuse_route))
        .route("/api/{*unknown}", any(refuse_route))
        .method_not_allowed_fallback(refuse_method)
        .route_layer(from_fn(observe))
}

async fn refuse_route(uri: Uri) -> Problem {
    let detail =
        format!("{} is not a route; /api/openapi.json lists them, and a slash in a code is %2F", uri.path());
    Problem::new(StatusCode::NOT_FOUND, "route_not_found", detail)
}

async fn refuse_method(method: Method) -> Problem {
    Problem::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "method_not_allowed",
        format!("this route does not take {method}"),
    )
}

/// Logs and metrics get the route's pattern, never the path or query, which may hold a secret code.
async fn observe(route: MatchedPath, request: Request, next: Next) -> Response {
    let (started, method) = (Instant::now(), request.method().clone());
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, NO_STORE);

    let (route, status, took) = (route.as_str().to_owned(), response.status().as_u16(), started.elapsed());
    tracing::debug!(%method, route, status, ?took, "request");
    histogram!("hoplet_api_request_seconds", "route" => route.clone()).record(took);
    counter!("hoplet_api_requests_total", "route" => route, "status" => status.to_string()).increment(1);
    response
}
