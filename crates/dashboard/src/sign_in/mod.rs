//! The pages that lead to a session.

mod browser;
mod fields;
mod next;
mod oidc;
mod pages;
mod token_pages;
pub(crate) mod unsent_form;

use axum::Router;
use hoplet_web::AppState;

pub(crate) use self::browser::Browser;

pub(crate) fn routes() -> Router<AppState> {
    pages::routes()
        .merge(token_pages::routes())
        .merge(oidc::routes())
}
