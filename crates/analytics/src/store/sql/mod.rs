//! Clicks in SQLite, PostgreSQL or MySQL.
//!
//! A batch lands as one row, which is cheap and visible at once. The roll-up later sorts many
//! batches into bundles of one link and quarter hour, and adds them to summaries. Each click is
//! always in exactly one batch or bundle, so a snapshot sees it once.

mod batches;
mod bundles;
mod click_store;
mod delayed;
mod details;
mod erase;
mod export;
mod import;
mod intake;
mod measurements;
mod missing;
mod moving;
mod reader;
mod report_slots;
mod retention;
mod roll_up;
mod scheduler;
mod schema;
mod state;
mod stats;
mod summaries;
mod tallies;
mod totals;
mod trends;
mod writer;

pub use self::click_store::ClickStore;
pub use self::delayed::{DelayedClicks, WebhookPosition};
pub use self::import::{ImportedClick, LogImporter};
pub use self::retention::Archive;
pub use self::totals::Totals;
