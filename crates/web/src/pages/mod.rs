//! The pages that people see outside the dashboard. They share one template, and run no script.

mod account;
mod fields;
mod form;
mod frame;
mod gate;
mod notice;
mod oidc;
mod page;
mod repeats;
mod report;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, LOCATION};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};

pub use self::account::{Browser, invitation_url, reset_url, set_up_url};
pub use self::fields::{Fields, with_query};
pub use self::form::{Field, Form, FormError};
pub use self::frame::{Brand, Frame};
pub(crate) use self::gate::{gate_page, retry_page};
pub(crate) use self::notice::Notice;
pub(crate) use self::page::draw;
pub use self::page::{BASE_STYLE, Page};
pub use self::repeats::FORM_ID;
pub(crate) use self::repeats::{FormAnswers, answer_once};
use crate::app::AppState;

pub const NO_STORE: HeaderValue = HeaderValue::from_static("private, no-store");

pub fn see_other(address: String) -> Response {
    let location = HeaderValue::try_from(address).unwrap_or(HeaderValue::from_static("/"));
    (StatusCode::SEE_OTHER, [(LOCATION, location), (CACHE_CONTROL, NO_STORE)]).into_response()
}

pub(crate) fn account_routes() -> Router<AppState> {
    account::routes().merge(oidc::routes())
}

pub(crate) fn visitor_routes() -> Router<AppState> {
    report::routes().merge(frame::routes())
}
