//! The requests and responses of our API, with their schemas. Their doc comments are the OpenAPI text.
//!
//! Webhooks and the command line's `--json` use the same types. This crate knows only the domain.

mod abuse_reports;
mod audit;
mod batches;
mod blocks;
mod clicks;
mod deliveries;
mod domains;
mod explain;
mod history;
mod invitations;
mod keys;
mod link_lists;
mod links;
mod members;
mod problem;
mod qr;
mod queries;
mod sessions;
mod stats;
mod tags;
mod times;
mod transfer;
mod users;
mod webhooks;
mod workspaces;

pub use abuse_reports::*;
pub use audit::*;
pub use batches::*;
pub use blocks::*;
pub use clicks::*;
pub use deliveries::*;
pub use domains::*;
pub use explain::*;
pub use history::*;
pub use invitations::*;
pub use keys::*;
pub use link_lists::*;
pub use links::*;
pub use members::*;
pub use problem::*;
pub use qr::*;
pub use queries::*;
pub use sessions::*;
pub use stats::*;
pub use tags::*;
pub use transfer::*;
pub use users::*;
pub use webhooks::*;
pub use workspaces::*;
