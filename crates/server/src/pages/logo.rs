//! The logo of every page.

use axum::Router;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_web::AppState;

pub(super) fn routes() -> Router<AppState> {
    Router::new().route("/-/logo", get(get_logo))
}

async fn get_logo(State(state): State<AppState>) -> Response {
    let (kind, bytes) = state.config.brand.logo.clone();
    // An SVG file that is opened by itself could run scripts.
    let policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";
    (
        [
            (CONTENT_TYPE, kind),
            (CACHE_CONTROL, "public, max-age=3600"),
            (CONTENT_SECURITY_POLICY, policy),
        ],
        bytes,
    )
        .into_response()
}
