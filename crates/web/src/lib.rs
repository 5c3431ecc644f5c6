//! HTTP: the redirect, the API, and the routes for operators.
//!
//! Handlers translate between HTTP and the service. They hold no rule of their own and no SQL.

mod api;
mod app;
mod operations;
mod pages;
mod server;
mod visit;

pub use api::{LinkListResponse, LinkResponse, StatsResponse};
pub use app::App;
pub use server::serve;
