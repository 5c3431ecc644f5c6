//! Following the change feed, which is what keeps the cache true.

use std::sync::Arc;

use hoplet_domain::limits;
use hoplet_store::{Store, Versions};
use jiff::Timestamp;
use tokio::sync::Notify;

use crate::caches::ChangeHistory;
use crate::{Caches, Result};

pub(crate) struct ChangeFeed {
    /// It has a connection of its own, so that no amount of other work delays an eviction.
    store: Store,
    caches: Arc<Caches>,
    /// Another node has said that there is something to read.
    pub has_news: Notify,
    seen: tokio::sync::Mutex<Versions>,
}

impl ChangeFeed {
    pub(crate) fn start(store: &Store, caches: Arc<Caches>) -> Self {
        caches.start_following();
        let (versions, _) = caches.last_confirmation();
        Self {
            store: store.lane(1, limits::STATEMENT_TIMEOUT),
            seen: versions.into(),
            caches,
            has_news: Notify::new(),
        }
    }

    /// Reads the changes from before the start, so that what Redis holds from then can be judged
    /// too.
    pub(crate) async fn load_history(&self) -> Result<()> {
        let head = self.seen.lock().await.links;
        let changes = self
            .store
            .changes(head.number - limits::CHANGES_KEPT, head.number)
            .await?;
        if let [(first, _), rest @ ..] = &changes[..]
            && changes.last().is_some_and(|(last, _)| *last == head)
        {
            let mut history = ChangeHistory::new(*first);
            history.follow(rest);
            *self.caches.history.lock() = history;
        }
        Ok(())
    }

    pub(crate) async fn catch_up(&self, now: Timestamp) -> Result<()> {
        let mut seen = self.seen.lock().await;
        let latest = self.store.versions().await?;
        if latest.access != seen.access {
            self.caches.evict_credentials();
        }
        if latest.links != seen.links {
            match self.store.changes_between(seen.links, latest.links).await? {
                Some(changes) => self.caches.follow(changes),
                None => {
                    tracing::info!("emptying the cache after a gap in the change feed");
                    self.caches.evict_all_routes(latest.links);
                }
            }
            seen.links = latest.links;
        }
        if latest.policy != seen.policy {
            self.caches.policy.reload(&self.store).await?;
        }
        *seen = latest;
        self.caches.confirm(latest, now);
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.store.close().await;
    }
}
