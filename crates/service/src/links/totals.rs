//! Copying the totals of clicks to the database of the links, where lists can sort by them.

use hoplet_store::Lock;

use super::room::Links;
use crate::kernel::Result;

impl Links {
    pub async fn copy_totals(&self) -> Result<()> {
        self.kernel.clicks.add_waiting_tallies().await?;
        let mut after = None;
        loop {
            let totals = self.kernel.clicks.uncopied_totals(after).await?;
            let Some((last, _)) = totals.last() else {
                return Ok(());
            };
            after = Some(*last);
            let copies = Vec::from_iter(
                totals
                    .iter()
                    .map(|(link, totals)| (*link, totals.clicks, totals.bots)),
            );
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.set_totals(&copies).await?;
            transaction.commit().await?;
            self.kernel.clicks.mark_copied(&totals).await?;
        }
    }
}
