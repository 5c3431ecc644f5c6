//! Clicks, from the request that caused one to the statistics that count it.
//!
//! `pipeline.rs` lists the steps in order. This crate knows no HTTP and no link table: a link is an id.

mod click;
mod codec;
mod detail;
mod dimension;
mod enrich;
mod error;
mod hit;
mod measurement;
mod missing;
mod pipeline;
mod question;
mod queue;
mod range;
mod raw;
mod spool;
mod sql;
mod stats;
mod summary;

pub use click::{BotReason, ClickKey};
pub use dimension::Dimension;
pub use enrich::EnrichConfig;
pub use error::{Error, Unanswerable};
pub use hit::{Hit, Owner, Visitor};
pub use measurement::Measurement;
pub use missing::MissingCode;
pub use pipeline::Pipeline;
pub use question::{Filter, Question, Scope};
pub use range::{Range, RangeRequest};
pub use raw::RawClick;
pub use sql::{Archive, ClickStore, Totals};
pub use stats::{Breakdown, Bucket, Stats};
