//! Clicks in SQLite, PostgreSQL or MySQL.
//!
//! A batch lands as one row, which is cheap and visible at once. The roll-up later sorts many
//! batches into blocks, one per link and quarter hour, and adds them to the counts.

mod intake;
mod read;
mod roll_up;
mod schema;
mod totals;

use hoplet_db::{Database, Location, Result};
use hoplet_domain::limits;

pub use totals::Totals;

#[derive(Clone)]
pub struct ClickStore {
    /// For requests, which cannot wait long.
    database: Database,
    background: Database,
}

impl ClickStore {
    /// Opens the clicks that belong to the links at `location`, and brings their schema up to date.
    pub async fn open(location: &Location, connections: u32) -> Result<Self> {
        let database = Database::open(&location.sibling("clicks"), connections).await?;
        database.migrate(&schema::SCHEMA).await?;
        Ok(Self { background: database.lane(2, limits::BACKGROUND_STATEMENT_TIMEOUT), database })
    }

    pub async fn close(&self) {
        tokio::join!(self.database.close(), self.background.close());
    }
}
