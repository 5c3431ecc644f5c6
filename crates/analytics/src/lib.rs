//! Clicks, from the request that caused one to the statistics that count it.
//!
//! `pipeline.rs` lists the steps in order. This crate knows no HTTP and no link table: a link is an id.

mod breakdown;
mod click;
mod clickhouse;
mod codec;
mod detail;
mod dimension;
mod enrich;
mod error;
#[cfg_attr(
    not(any(test, feature = "kafka")),
    expect(dead_code, reason = "only Kafka has both kinds in one stream")
)]
mod event;
mod hit;
mod kafka;
mod measurement;
mod missing;
mod pipeline;
mod plan;
mod question;
mod queue;
mod range;
mod raw;
mod spool;
mod sql;
mod stats;
mod summary;
mod text_budget;
mod trend;
mod write_buffer;

pub use breakdown::Breakdown;
pub use click::{BotReason, ClickKey};
pub use clickhouse::ClickHouse;
pub use dimension::Dimension;
pub use enrich::{Describer, EnrichConfig, geoip_kind};
pub use error::{Error, Unanswerable};
pub use hit::{Hit, Owner, Visitor};
pub use kafka::{Kafka, KafkaConfig};
pub use measurement::Measurement;
pub use missing::MissingCode;
pub use pipeline::Pipeline;
pub use question::{Filter, Question, Scope};
pub use range::{Interval, Period, Range, RangeRequest};
pub use raw::RawClick;
pub use sql::{
    Archive, ClickStore, DelayedClicks, ImportedClick, LogImporter, Totals, WebhookPosition,
};
pub use stats::{Bucket, Stats};
pub use trend::Trends;
