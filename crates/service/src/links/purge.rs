//! Working off the changes that a CDN has yet to hear of.

use hoplet_domain::limits;
use hoplet_store::Lock;

use super::cdn::{Purger, surrogate_key};
use super::room::Links;
use crate::kernel::{Error, Result};

impl Links {
    /// A change waits until every node has it, or the CDN could fetch the old redirect again.
    pub(super) async fn purge_cdn(&self, purger: Option<&Purger>) -> Result<()> {
        let due = self
            .kernel
            .store
            .purges(self.kernel.now() - limits::FEED_LAG)
            .await?;
        let mut done = Vec::new();
        let mut outcome = Ok(());
        for purge in due {
            if let Some(purger) = purger {
                outcome = purger.purge(&surrogate_key(purge.link)).await;
            }
            if outcome.is_err() {
                break;
            }
            done.push(purge);
        }
        if !done.is_empty() {
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            for purge in done {
                transaction.finish_purge(purge).await?;
            }
            transaction.commit().await?;
        }
        outcome.map_err(|failure| Error::Setting("HOPLET_PURGE_URL", failure.0))
    }
}
