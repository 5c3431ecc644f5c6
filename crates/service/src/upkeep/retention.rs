//! Ending raw clicks after their retention, and finishing erasures.

use std::io;
use std::sync::Arc;

use hoplet_analytics::Archive;
use jiff::Timestamp;
use tokio::task::spawn_blocking;

use crate::{Error, NamedClick, Node, Result};

/// Keeps clicks under a name, durably, replacing what had that name. It may block.
pub type Archiver = Arc<dyn Fn(&str, Vec<NamedClick>) -> io::Result<()> + Send + Sync>;

impl Node {
    pub async fn expire_clicks(&self) -> Result<()> {
        while self.service.clicks.repair_a_day().await? {}
        let cutoff = self
            .service
            .now()
            .checked_sub(self.config.keep_clicks)
            .unwrap_or(Timestamp::MIN);
        let keep = self
            .config
            .archiver
            .as_ref()
            .map(|archiver| |archive| self.archive(archiver.clone(), archive));
        self.service.clicks.expire(cutoff, keep).await
    }

    async fn archive(&self, archiver: Archiver, Archive { name, clicks }: Archive) -> Result<()> {
        let clicks = self.service.name_clicks(clicks).await?;
        let kept = spawn_blocking(move || archiver(&name, clicks))
            .await
            .unwrap_or_else(|panic| Err(panic.into()));
        kept.map_err(|error| Error::Archive(error.to_string()))
    }
}
