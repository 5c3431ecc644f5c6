//! HTTP: the redirect, the API, the visitor's pages, and the routes for operators.
//!
//! Handlers translate between HTTP and the service. They hold no rule of their own and no SQL.

mod api;
mod app;
mod compatible;
mod cookies;
mod engagement;
mod operations;
mod pages;
mod server;
mod site;
mod tls;
mod visit;
mod visitor;

pub use api::responses::*;
pub use api::write_json_lines;
pub use app::{App, AppConfig};
pub use pages::{Brand, invitation_url, reset_url, set_up_url};
pub use server::serve;
pub use tls::Tls;

/// What the dashboard has in common with the pages here and with the API.
pub mod parts {
    pub use crate::api::{Reader, download_csv, download_links, openapi_document};
    pub use crate::app::{AppState, Shared};
    pub use crate::pages::{
        BASE_STYLE, Browser, FORM_ID, Field, Fields, Form, FormError, Frame, NO_STORE, Page, see_other,
        with_query,
    };
    pub use crate::visitor::SentBy;

    pub mod cookies {
        pub use crate::cookies::{LANGUAGE, SESSION, THEME, THEMES, read, set};
    }
}
