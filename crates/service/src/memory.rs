//! What this process remembers of the database, and the commit that keeps it true.

use std::sync::Arc;

use hoplet_store::{Store, Writer};

use crate::Result;
use crate::accounts::Credentials;
use crate::resolve::RouteCache;
use crate::screening::CurrentPolicy;

pub(crate) struct Memory {
    pub routes: Arc<RouteCache>,
    pub policy: CurrentPolicy,
    pub credentials: Credentials,
    pub store: Store,
}

impl Memory {
    /// Commits, and forgets what that outdates before anyone is told of success.
    pub(crate) async fn commit(&self, writer: Writer) -> Result<()> {
        let outdated = writer.outdated().clone();
        let committed = writer.commit().await;
        // A commit that timed out may have gone through all the same.
        self.routes.evict(&outdated.names);
        if outdated.access {
            self.credentials.forget_all();
        }
        committed?;
        if outdated.policy {
            // The change is made whether or not this works, and following the feed makes up for it.
            let _ = self.policy.reload(&self.store).await;
        }
        Ok(())
    }
}
