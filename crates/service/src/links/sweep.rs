//! Clearing out links whose retention has ended.

use std::sync::atomic::Ordering;

use hoplet_domain::{LinkId, limits};
use hoplet_store::{Cutoffs, Lock};
use jiff::Timestamp;

use super::room::Links;
use super::tag_shares;
use crate::kernel::Result;

impl Links {
    /// The transactions are short enough for creates to get in between.
    pub(super) async fn sweep(&self) -> Result<()> {
        while self.sweep_batch(None).await? == limits::SWEEP_BATCH_ROWS {}
        Ok(())
    }

    /// Sweeps some of the links that are due, or those of `only` that are. Returns how many it
    /// swept.
    pub(super) async fn sweep_batch(&self, only: Option<&[LinkId]>) -> Result<usize> {
        let now = self.kernel.now();
        let ago = |time| now.checked_sub(time).unwrap_or(Timestamp::MIN);
        let cutoffs = Cutoffs {
            expired: ago(self.config.keep_expired),
            deleted: ago(self.config.keep_deleted),
        };
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let swept = transaction.sweep_links(cutoffs, only, now).await?;
        // The first sweep also finds the shares that an earlier release left without their tags.
        if swept > 0 || !self.has_swept.load(Ordering::Relaxed) {
            tag_shares::suspend_unused(&mut transaction, now).await?;
        }
        transaction.commit().await?;
        self.has_swept.store(true, Ordering::Relaxed);
        metrics::counter!("hoplet_links_swept_total").increment(swept as u64);
        Ok(swept)
    }
}
