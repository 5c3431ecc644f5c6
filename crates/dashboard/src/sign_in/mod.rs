//! The pages that lead to a session.

mod browser;
mod fields;
mod mail_pages;
mod next;
mod oidc;
mod pages;
mod steps;
mod token_pages;
mod two_factor;
pub(crate) mod unsent_form;

use axum::Router;
use hoplet_web::AppState;

pub(crate) use self::browser::Browser;
pub(crate) use self::fields::code_field;
pub(crate) use self::two_factor::two_factor_url;

pub(crate) fn routes() -> Router<AppState> {
    pages::routes()
        .merge(token_pages::routes())
        .merge(mail_pages::routes())
        .merge(two_factor::routes())
        .merge(oidc::routes())
}
