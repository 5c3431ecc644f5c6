//! Clearing out links whose retention has ended, and old records of other kinds.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hoplet_domain::{LinkId, limits};
use hoplet_store::Cutoffs;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::{Job, JobLog};
use crate::stats::tag_shares;
use crate::{Node, Result};

const SUGGESTION_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Sweeper {
    keep_expired: Duration,
    keep_deleted: Duration,
    /// Links that a visit found to be due, which go ahead of the periodic sweep.
    suggested: Mutex<HashSet<LinkId>>,
    is_first: AtomicBool,
}

impl Sweeper {
    pub(crate) fn new(keep_expired: Duration, keep_deleted: Duration) -> Self {
        Self {
            keep_expired,
            keep_deleted,
            suggested: Mutex::default(),
            is_first: true.into(),
        }
    }

    /// A full queue loses nothing, as the periodic sweep finds the link too.
    pub(crate) fn suggest(&self, link: LinkId, expired_at: Timestamp, now: Timestamp) {
        if expired_at <= self.cutoffs(now).expired {
            let mut suggested = self.suggested.lock();
            if suggested.len() < limits::SWEEP_BATCH_ROWS {
                suggested.insert(link);
            }
        }
    }

    fn cutoffs(&self, now: Timestamp) -> Cutoffs {
        let before = |keep| now.checked_sub(keep).unwrap_or(Timestamp::MIN);
        Cutoffs {
            expired: before(self.keep_expired),
            deleted: before(self.keep_deleted),
        }
    }
}

impl Node {
    /// Sweeps everything that is due, in transactions short enough for creates to get in between.
    pub async fn sweep(&self) -> Result<()> {
        while self.sweep_links(None).await? == limits::SWEEP_BATCH_ROWS {}
        let now = self.service.now();
        let audit_cutoff = now
            .checked_sub(self.config.keep_audit)
            .unwrap_or(Timestamp::MIN);
        loop {
            let mut writer = self.service.store.write().await?;
            let has_more_records =
                writer.sweep_idempotency_records(now).await? == limits::SWEEP_BATCH_ROWS;
            let has_more_entries = writer.sweep_audit_log(audit_cutoff).await?;
            let has_more_deliveries = writer
                .sweep_deliveries(now - limits::DELIVERY_LIFETIME)
                .await?;
            writer.sweep_reports(audit_cutoff).await?;
            writer.sweep_tokens_and_invitations(now).await?;
            writer.commit().await?;
            if !has_more_records && !has_more_entries && !has_more_deliveries {
                return Ok(());
            }
        }
    }

    /// Sweeps the due links that were visited.
    pub async fn sweep_visited(&self) -> Result<()> {
        let links: Vec<LinkId> = self.sweeper.suggested.lock().drain().collect();
        if !links.is_empty() {
            self.sweep_links(Some(&links)).await?;
        }
        Ok(())
    }

    pub(super) async fn keep_sweeping(&self) {
        let mut log = JobLog::new(Job::Sweep.as_str());
        loop {
            self.wait_for_lease(Job::Sweep).await;
            log.note(self.sweep().await);
            let next_sweep = Instant::now() + limits::SWEEP_INTERVAL;
            while Instant::now() < next_sweep {
                sleep(SUGGESTION_INTERVAL).await;
                // A failure shows in the next full sweep, which also makes up for it.
                let _ = self.sweep_visited().await;
            }
        }
    }

    async fn sweep_links(&self, only: Option<&[LinkId]>) -> Result<usize> {
        let now = self.service.now();
        let mut writer = self.service.store.write().await?;
        let swept = writer
            .sweep_links(self.sweeper.cutoffs(now), only, now)
            .await?;
        // The first sweep also finds the shares that an earlier release left without their tags.
        if self.sweeper.is_first.load(Ordering::Relaxed) || swept > 0 {
            tag_shares::suspend_unused(&mut writer, now).await?;
        }
        self.service.memory.commit(writer).await?;
        self.sweeper.is_first.store(false, Ordering::Relaxed);
        metrics::counter!("hoplet_links_swept_total").increment(swept as u64);
        Ok(swept)
    }
}
