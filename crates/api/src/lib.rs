//! The APIs for programs: our own, and those of other shorteners.
//!
//! Handlers translate between HTTP and the service. They hold no rule of their own and no SQL.

mod compatible;
mod observe;
mod rest;

use axum::Router;
use hoplet_web::AppState;
pub use rest::openapi_document;
pub use rest::responses::*;

pub fn routes(state: &AppState) -> Router<AppState> {
    rest::routes(state.app().public_url()).merge(compatible::routes())
}
