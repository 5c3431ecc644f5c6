//! What this process remembers of the database, and the commit that keeps it true.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use hoplet_domain::NameKey;
use hoplet_store::{FeedPosition, Store, Writer};
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::Result;
use crate::accounts::Credentials;
use crate::resolve::{CodeFilter, History, RouteCache};
use crate::screening::CurrentPolicy;

pub(crate) struct Memory {
    pub routes: Arc<RouteCache>,
    /// It hears of a change before `routes` does, or a load that began in between could take an old copy.
    pub history: Mutex<History>,
    /// A command does not, and so nothing would ever trim its history.
    pub follows_feed: AtomicBool,
    pub filter: OnceLock<CodeFilter>,
    pub policy: CurrentPolicy,
    pub credentials: Credentials,
    /// This process has changed something that other nodes may hold.
    pub has_changed: Notify,
    pub store: Store,
}

impl Memory {
    /// Commits, and forgets what that outdates before anyone is told of success.
    pub(crate) async fn commit(&self, writer: Writer) -> Result<()> {
        let (outdated, last_change) = (writer.outdated().clone(), writer.last_change());
        let committed = writer.commit().await;
        // A commit that timed out may have gone through all the same.
        if self.follows_feed.load(Ordering::Relaxed) {
            outdated
                .names
                .iter()
                .for_each(|key| self.history.lock().note(key, last_change));
        }
        self.forget(&outdated.names);
        if outdated.access {
            self.credentials.forget_all();
        }
        committed?;
        if outdated.policy || outdated.access || !outdated.names.is_empty() {
            self.has_changed.notify_one();
        }
        if outdated.policy {
            // The change is made whether or not this works, and following the feed makes up for it.
            let _ = self.policy.reload(&self.store).await;
        }
        Ok(())
    }

    pub(crate) fn follow(&self, changes: Vec<(FeedPosition, NameKey)>) {
        self.history.lock().follow(&changes);
        let keys: Vec<_> = changes.into_iter().map(|(_, key)| key).collect();
        keys.chunks(hoplet_domain::limits::BATCH_LINKS)
            .for_each(|keys| self.forget(keys));
    }

    /// After changes that cannot be told.
    pub(crate) fn start_over(&self, head: FeedPosition) {
        self.history.lock().restart(head);
        self.filter.get().into_iter().for_each(CodeFilter::note_gap);
        self.routes.clear();
    }

    fn forget(&self, keys: &[NameKey]) {
        self.filter
            .get()
            .into_iter()
            .for_each(|filter| keys.iter().for_each(|key| filter.add(key)));
        self.routes.evict(keys);
    }
}
