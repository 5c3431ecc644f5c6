//! Clicks in SQLite, PostgreSQL or MySQL.
//!
//! A batch lands as one row, which is cheap and visible at once. The roll-up later sorts many batches
//! into blocks of one link and quarter hour, and adds them to summaries. Each click is always in
//! exactly one batch or block, so a snapshot sees it once.

mod batches;
mod blocks;
mod details;
mod erase;
mod export;
mod intake;
mod missing;
mod reader;
mod reports;
mod retention;
mod roll_up;
mod schema;
mod stats;
mod summaries;
mod totals;
mod writer;

use std::sync::Arc;

use hoplet_db::{Database, Location, Result};
use hoplet_domain::limits;

use self::details::DetailCache;
pub use self::retention::Archive;
pub use self::totals::Totals;

#[derive(Clone)]
pub struct ClickStore {
    /// For the totals beside links, which must not queue behind a long report.
    quick: Database,
    reports: Database,
    background: Database,
    details: Arc<DetailCache>,
}

impl ClickStore {
    /// Opens the clicks that belong to the links at `location`, and brings their schema up to date.
    pub async fn open(location: &Location, connections: u32) -> Result<Self> {
        let quick = Database::open(&location.sibling("clicks"), 2).await?;
        quick.migrate(&schema::SCHEMA).await?;
        Ok(Self {
            reports: quick.lane(connections, limits::STATEMENT_TIMEOUT),
            background: quick.lane(3, limits::BACKGROUND_STATEMENT_TIMEOUT),
            details: Arc::default(),
            quick,
        })
    }

    pub async fn close(&self) {
        tokio::join!(self.quick.close(), self.reports.close(), self.background.close());
    }
}
