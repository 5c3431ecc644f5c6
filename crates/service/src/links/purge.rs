//! Working off the changes that a CDN has yet to hear of.

use hoplet_domain::limits;
use hoplet_store::Lock;

use super::cdn::{Purger, surrogate_key};
use super::room::Links;
use crate::kernel::{Error, Result};

impl Links {
    /// A change waits until every node has it, or the CDN could fetch the old redirect again.
    pub(super) async fn purge_cdn(&self, purger: Option<&Purger>) -> Result<()> {
        if purger.is_some_and(|purger| purger.is_paused(self.kernel.now())) {
            return Ok(());
        }
        let due = self
            .kernel
            .store
            .purges(self.kernel.now() - limits::FEED_LAG)
            .await?;
        let mut done = Vec::new();
        let mut outcome = Ok(());
        for purges in due.chunks(purger.map_or(1, Purger::keys_per_request)) {
            if let Some(purger) = purger {
                let keys = Vec::from_iter(purges.iter().map(|purge| surrogate_key(purge.link)));
                outcome = purger.purge(&keys, self.kernel.now()).await;
            }
            if outcome.is_err() {
                break;
            }
            done.extend_from_slice(purges);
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
