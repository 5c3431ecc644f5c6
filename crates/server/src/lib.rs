//! Listeners, TLS, visits, the visitor's pages and probes.
//!
//! It is handed the routes of the API and the dashboard, and knows nothing of them.

mod address_bar;
mod connection;
mod engagement;
mod https;
mod images;
mod operations;
mod pages;
mod redirects;
mod routing;
mod shlink_health;
mod site;
mod tls;
mod visit;
mod visitor;

pub use connection::serve;
pub use routing::Server;
pub use tls::Tls;
