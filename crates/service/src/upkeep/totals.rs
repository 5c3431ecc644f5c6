//! Rolling clicks up, and copying their totals to the links.

use std::time::{Duration, Instant};

use hoplet_domain::limits;
use tokio::time::sleep;

use super::{Job, JobLog};
use crate::{Node, Result};

impl Node {
    /// Returns how many clicks were left waiting because there were not `enough_clicks`.
    pub async fn roll_up_clicks(&self, enough_clicks: u64) -> Result<u64> {
        Ok(self
            .service
            .clicks
            .roll_up_if_due(enough_clicks, self.service.now())
            .await?)
    }

    /// Copies changed click totals to their links, where lists can sort by them.
    pub async fn copy_totals(&self) -> Result<()> {
        self.service.clicks.add_waiting_tallies().await?;
        let mut after = None;
        loop {
            let mut totals = self.service.clicks.uncopied_totals(after).await?;
            let Some((last, _)) = totals.last() else {
                return Ok(());
            };
            after = Some(*last);
            // Links with equal totals share a statement.
            totals.sort_unstable_by_key(|(_, totals)| (totals.clicks, totals.bots));
            let mut steps = totals.chunks(limits::TOTALS_PER_STEP).peekable();
            while steps.peek().is_some() {
                let (mut writer, locked) = (self.service.store.write().await?, Instant::now());
                while locked.elapsed() < limits::TOTALS_LOCK_TIME
                    && let Some(step) = steps.next()
                {
                    writer
                        .set_totals(
                            step.iter()
                                .map(|(link, totals)| (*link, totals.clicks, totals.bots)),
                        )
                        .await?;
                }
                writer.commit().await?;
            }
            self.service.clicks.mark_copied(&totals).await?;
        }
    }

    pub(super) async fn keep_rolling_up(&self) {
        let mut log = JobLog::new(Job::RollUp.as_str());
        let (mut waiting, mut is_idle) = (None, false);
        loop {
            sleep(limits::ROLL_UP_INTERVAL).await;
            self.wait_for_lease(Job::RollUp).await;
            let enough = if is_idle {
                limits::IDLE_ROLL_UP_CLICKS
            } else {
                limits::ROLL_UP_CLICKS
            };
            let still_waiting = log.note(self.roll_up_clicks(enough).await);
            is_idle = std::mem::replace(&mut waiting, still_waiting) == still_waiting;
        }
    }

    pub(super) async fn keep_copying_totals(&self) {
        let mut log = JobLog::new(Job::CopyTotals.as_str());
        let mut took = Duration::ZERO;
        loop {
            // Sorting can lag, so under load the copy keeps to a small share of the time.
            sleep((took * 30).clamp(
                limits::TOTALS_COPY_INTERVAL,
                limits::LONGEST_TOTALS_COPY_INTERVAL,
            ))
            .await;
            self.wait_for_lease(Job::CopyTotals).await;
            let started = Instant::now();
            took = log
                .note(self.copy_totals().await)
                .map_or(Duration::ZERO, |()| started.elapsed());
        }
    }
}
