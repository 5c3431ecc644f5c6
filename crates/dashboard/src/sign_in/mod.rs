//! The pages that lead to a session.

mod browser;
mod oidc;
mod pages;

use axum::Router;
use hoplet_web::AppState;

pub(crate) use self::browser::Browser;

pub(crate) fn routes() -> Router<AppState> {
    pages::routes().merge(oidc::routes())
}
