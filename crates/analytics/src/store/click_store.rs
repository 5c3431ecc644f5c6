//! Opening the store of clicks.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hoplet_db::{Database, Location, Result};
use hoplet_domain::limits;

use super::report_slots::{SLOW_CONNECTIONS, Scheduler};
use super::sql::{schema, summaries};
use crate::ClickHouse;

const QUICK_CONNECTIONS: u32 = 2;

#[derive(Clone)]
pub struct ClickStore {
    /// These connections read the totals beside links, which must not queue behind a long report.
    pub(super) quick: Database,
    pub(super) reports: Database,
    pub(super) scheduler: Arc<Scheduler>,
    pub(super) background: Database,
    /// No clicks of 0.1.0 are left to convert. While it is false, the database must be asked.
    pub(super) is_upgraded: Arc<AtomicBool>,
    pub(super) clickhouse: Option<Arc<ClickHouse>>,
}

impl ClickStore {
    /// Brings the schema up to date or, without `may_migrate`, requires it to be.
    pub async fn open(
        location: &Location,
        connections: u32,
        may_migrate: bool,
        clickhouse: Option<ClickHouse>,
    ) -> Result<Self> {
        let quick = Database::open(location, QUICK_CONNECTIONS).await?;
        if may_migrate {
            quick.migrate(&schema::SCHEMA).await?
        } else {
            quick.require_schema(&schema::SCHEMA).await?
        }
        Ok(Self::new(quick, connections, clickhouse))
    }

    /// It connects when it is first used, and takes the schema to be up to date.
    pub fn lazy(location: &Location, connections: u32, clickhouse: Option<ClickHouse>) -> Self {
        let quick = Database::lazy(location, QUICK_CONNECTIONS, limits::STATEMENT_TIMEOUT);
        Self::new(quick, connections, clickhouse)
    }

    fn new(quick: Database, connections: u32, clickhouse: Option<ClickHouse>) -> Self {
        Self {
            reports: quick.lane(connections + SLOW_CONNECTIONS, limits::STATEMENT_TIMEOUT),
            scheduler: Arc::new(Scheduler::new(connections)),
            background: quick.lane(3, limits::BACKGROUND_STATEMENT_TIMEOUT),
            is_upgraded: Arc::default(),
            clickhouse: clickhouse.map(Arc::new),
            quick,
        }
    }

    pub async fn prepare_clickhouse(&self) -> Result<()> {
        let Some(clickhouse) = &self.clickhouse else {
            return Ok(());
        };
        clickhouse.prepare().await
    }

    pub async fn ping(&self) -> Result<()> {
        self.totals(&[summaries::ALL_LINKS]).await?;
        Ok(())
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
