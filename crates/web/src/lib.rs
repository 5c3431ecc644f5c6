//! HTTP: the redirect, the API, and the routes for operators.
//!
//! Handlers translate between HTTP and the service. They hold no rule of their own and no SQL.

mod api;
mod app;
mod cookies;
mod engagement;
mod operations;
mod pages;
mod server;
mod site;
mod visit;
mod visitor;

pub use api::responses::*;
pub use app::{App, AppConfig};
pub use pages::{invitation_url, reset_url};
pub use server::serve;
