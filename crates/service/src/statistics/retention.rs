//! Rolling clicks up, ending raw ones after their retention, and finishing erasures.

use hoplet_analytics::Archive;
use hoplet_api_types::ClickResponse;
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

    pub(super) async fn expire_clicks(&self) -> Result<()> {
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
