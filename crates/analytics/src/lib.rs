//! Clicks, from the request that caused one to the statistics that count it.
//!
//! `pipeline.rs` lists the steps in order. This crate knows no HTTP and no link table: a link is an id.

mod click;
mod codec;
mod enrich;
mod hit;
mod pipeline;
mod queue;
mod range;
mod spool;
mod sql;
mod stats;

pub use hit::{Hit, Owner, Visitor};
pub use pipeline::Pipeline;
pub use range::{Interval, Range, RangeRequest};
pub use sql::{ClickStore, Totals};
pub use stats::{Bucket, Stats};
