//! Clicks in SQLite, PostgreSQL or MySQL.
//!
//! A batch lands as one row, which is cheap and visible at once. The roll-up later sorts many batches
//! into blocks of one link and quarter hour, and adds them to summaries. Each click is always in
//! exactly one batch or block, so a snapshot sees it once.

mod batches;
mod blocks;
mod delayed;
mod details;
mod erase;
mod export;
mod import;
mod intake;
mod missing;
mod moving;
mod reader;
mod reports;
mod retention;
mod roll_up;
mod scheduler;
mod schema;
mod stats;
mod summaries;
mod tallies;
mod totals;
mod trends;
mod writer;

use std::sync::Arc;

use hoplet_db::{Database, Location, Result};
use hoplet_domain::limits;

pub use self::delayed::{DelayedClicks, WebhookPosition};
use self::details::DetailCache;
pub use self::import::{ImportedClick, LogImporter};
pub use self::retention::Archive;
use self::scheduler::{SLOW_CONNECTIONS, Scheduler};
pub use self::totals::Totals;
use crate::ClickHouse;

#[derive(Clone)]
pub struct ClickStore {
    /// For the totals beside links, which must not queue behind a long report.
    quick: Database,
    reports: Database,
    scheduler: Arc<Scheduler>,
    background: Database,
    details: Arc<DetailCache>,
    clickhouse: Option<Arc<ClickHouse>>,
}

impl ClickStore {
    /// Brings the schema up to date or, without `may_migrate`, requires it to be.
    pub async fn open(
        location: &Location,
        connections: u32,
        may_migrate: bool,
        clickhouse: Option<ClickHouse>,
    ) -> Result<Self> {
        let quick = Database::open(location, 2).await?;
        if may_migrate {
            quick.migrate(&schema::SCHEMA).await?
        } else {
            quick.require_schema(&schema::SCHEMA).await?
        }
        Ok(Self {
            reports: quick.lane(connections + SLOW_CONNECTIONS, limits::STATEMENT_TIMEOUT),
            scheduler: Arc::new(Scheduler::new(connections)),
            background: quick.lane(3, limits::BACKGROUND_STATEMENT_TIMEOUT),
            details: Arc::default(),
            clickhouse: clickhouse.map(Arc::new),
            quick,
        })
    }

    pub async fn prepare_clickhouse(&self) -> Result<()> {
        let Some(clickhouse) = &self.clickhouse else {
            return Ok(());
        };
        clickhouse.prepare().await
    }

    pub async fn ping(&self) -> Result<()> {
        self.totals(&[summaries::ALL_LINKS]).await.map(drop)
    }

    /// `None` without ClickHouse.
    pub async fn ping_clickhouse(&self) -> Option<Result<()>> {
        Some(self.clickhouse.as_ref()?.ping().await)
    }

    pub async fn close(&self) {
        tokio::join!(
            self.quick.close(),
            self.reports.close(),
            self.background.close()
        );
    }
}
