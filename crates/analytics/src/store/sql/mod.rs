//! Clicks in SQLite, PostgreSQL or MySQL.
//!
//! A batch lands as one row, which is cheap and visible at once. The roll-up later sorts many
//! batches into segments, and adds them to summaries. Each click is always in exactly one batch or
//! segment, so a snapshot sees it once.

pub(super) mod batches;
pub(crate) mod conversions;
pub(super) mod days;
pub(super) mod delayed;
mod erase;
mod expiry;
mod export;
mod finding;
mod late_measurements;
mod link_counts;
mod merge;
mod missing;
pub(super) mod reader;
mod relocate;
mod roll_up;
mod runs;
pub(super) mod schema;
pub(super) mod segment_data;
pub(super) mod segments;
pub(super) mod sources;
pub(super) mod state;
mod stats;
pub(super) mod summaries;
pub(super) mod tallies;
pub(super) mod texts;
pub(super) mod totals;
mod upgrade;
pub(super) mod variants;
pub(super) mod writer;

pub use self::delayed::{DelayedClicks, WebhookPosition};
pub use self::totals::Totals;
pub use self::upgrade::UpgradeProgress;
