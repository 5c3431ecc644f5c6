//! What becomes of raw clicks: the roll-up, repairs, and the end of their retention.

use std::time::Instant;

use hoplet_analytics::{Archive, UpgradeProgress};
use hoplet_api_types::ClickResponse;
use hoplet_domain::limits;
use jiff::Timestamp;
use tokio::task::spawn_blocking;

use super::room::{Archiver, Statistics};
use crate::kernel::{Error, Result};

impl Statistics {
    /// Returns how many clicks were left waiting because there were not `enough_clicks`.
    pub async fn roll_up_clicks(&self, enough_clicks: u64) -> Result<u64> {
        Ok(self
            .kernel
            .clicks
            .roll_up_if_due(enough_clicks, self.kernel.now())
            .await?)
    }

    /// The upkeep finishes what a long history leaves over.
    pub(crate) async fn repair_summaries_briefly(&self) -> Result<()> {
        let started = Instant::now();
        while started.elapsed() < limits::LOCK_TIMEOUT && self.kernel.clicks.repair_a_day().await? {
        }
        Ok(())
    }

    /// After an upgrade from 0.1.0, this rewrites its raw clicks. It can be interrupted.
    pub async fn upgrade_old_clicks(&self, report: impl FnMut(UpgradeProgress)) -> Result<()> {
        Ok(self.kernel.clicks.upgrade_old_clicks(report).await?)
    }

    async fn upgrade_old_clicks_with_log(&self) -> Result<()> {
        let mut logged_at: Option<Instant> = None;
        self.upgrade_old_clicks(|UpgradeProgress { clicks, days_left }| {
            if days_left == 0 {
                tracing::info!(clicks, "all clicks are upgraded to the new format");
            } else if logged_at.is_none_or(|at| at.elapsed() > limits::UPGRADE_LOG_INTERVAL) {
                tracing::info!(clicks, days_left, "upgrading clicks to the new format");
                logged_at = Some(Instant::now());
            }
        })
        .await
    }

    pub(super) async fn expire_clicks(&self) -> Result<()> {
        self.upgrade_old_clicks_with_log().await?;
        while self.kernel.clicks.repair_a_day().await? {}
        let cutoff = self
            .kernel
            .now()
            .checked_sub(self.config.keep_clicks)
            .unwrap_or(Timestamp::MIN);
        let keep = self
            .config
            .archiver
            .as_ref()
            .map(|archiver| |archive| self.archive(archiver.clone(), archive));
        self.kernel.clicks.expire(cutoff, keep).await
    }

    async fn archive(&self, archiver: Archiver, Archive { name, clicks }: Archive) -> Result<()> {
        let clicks = self.name_clicks(clicks).await?;
        let clicks = clicks.into_iter().map(ClickResponse::from).collect();
        let kept = spawn_blocking(move || archiver(&name, clicks))
            .await
            .unwrap_or_else(|panic| Err(panic.into()));
        kept.map_err(|error| Error::Archive(error.to_string()))
    }
}
