//! Indexing anew the links that an earlier release stored, so that a search finds them like new ones.

use hoplet_domain::limits;
use hoplet_store::{Lock, REINDEXING_BOOKMARK};

use super::room::Links;
use crate::kernel::Result;

impl Links {
    /// Takes one step, and returns whether all links are done.
    pub(super) async fn reindex_links(&self) -> Result<bool> {
        let last_code: Option<String> = self.kernel.store.bookmark(REINDEXING_BOOKMARK).await?;
        let Some(last_code) = last_code else {
            return Ok(true);
        };
        let check = self.kernel.store.check_words(&last_code).await?;
        for names in check.outdated.chunks(limits::EDITS_PER_COMMIT) {
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            for name in names {
                transaction.reindex_link(name).await?;
            }
            transaction.commit().await?;
        }

        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction
            .set_bookmark(REINDEXING_BOOKMARK, &check.last_code)
            .await?;
        transaction.commit().await?;
        Ok(check.last_code.is_none())
    }
}
