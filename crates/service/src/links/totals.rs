//! Copying the totals of clicks to their links, where lists can sort by them.

use std::time::Instant;

use hoplet_domain::limits;
use hoplet_store::Lock;

use super::room::Links;
use crate::kernel::Result;

impl Links {
    pub async fn copy_totals(&self) -> Result<()> {
        self.kernel.clicks.add_waiting_tallies().await?;
        let mut after = None;
        loop {
            let mut totals = self.kernel.clicks.uncopied_totals(after).await?;
            let Some((last, _)) = totals.last() else {
                return Ok(());
            };
            after = Some(*last);
            // Links with equal totals share a statement.
            totals.sort_unstable_by_key(|(_, totals)| (totals.clicks, totals.bots));
            let mut steps = totals.chunks(limits::TOTALS_PER_STEP).peekable();
            while steps.peek().is_some() {
                let mut transaction = self.kernel.begin(Lock::Links).await?;
                let locked = Instant::now();
                while locked.elapsed() < limits::TOTALS_LOCK_TIME
                    && let Some(step) = steps.next()
                {
                    transaction
                        .set_totals(
                            step.iter()
                                .map(|(link, totals)| (*link, totals.clicks, totals.bots)),
                        )
                        .await?;
                }
                transaction.commit().await?;
            }
            self.kernel.clicks.mark_copied(&totals).await?;
        }
    }
}
