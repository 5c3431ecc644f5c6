//! The use cases: create, edit, list, resolve through the caches, authorise, and the upkeep jobs.
//!
//! The API and the command line call the same functions here, so each rule exists once. [`Service`]
//! is what any process can do with the database. A [`Node`] adds what only a server does.

mod clicks;
mod clock;
mod create;
mod domains;
mod engagement;
mod error;
mod keys;
mod links;
mod listing;
mod node;
mod resolve;
mod service;
mod stats;
mod upkeep;

pub use clicks::{ClickReader, NamedClick};
pub use clock::Clock;
pub use create::{Answer, Created, Retry};
pub use error::{Error, Result};
pub use hoplet_analytics::{
    Breakdown, Bucket, Dimension, Measurement, RangeRequest, Stats, Unanswerable, Visitor,
};
pub use hoplet_db::Location;
pub use keys::Actor;
pub use links::LinkAddress;
pub use listing::{ListRequest, Page};
pub use node::{Node, NodeConfig, StartError};
pub use resolve::Verdict;
pub use service::{Config, Service};
pub use stats::{Report, Selection, TopLink};
pub use upkeep::Archiver;
