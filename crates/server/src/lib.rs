//! Listeners, TLS, visits, the visitor's pages and probes.
//!
//! It is handed the routes of the API and the dashboard, and knows nothing of them.

mod app;
mod connection;
mod engagement;
mod operations;
mod pages;
mod redirects;
mod site;
mod tls;
mod visit;
mod visitor;

pub use app::App;
pub use connection::serve;
pub use tls::Tls;
