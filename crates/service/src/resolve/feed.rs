//! Following the change feed, which is what keeps the cache true.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use hoplet_domain::limits;
use hoplet_store::Store;
use jiff::Timestamp;

use super::RouteCache;
use crate::Result;

pub(crate) struct Feed {
    /// A lane of its own, so that no amount of other work delays an eviction.
    pub store: Store,
    seen: tokio::sync::Mutex<i64>,
    /// Every change before this time, in microseconds, has been evicted.
    confirmed_at: AtomicI64,
}

impl Feed {
    /// The cache must still be empty.
    pub(crate) async fn open(store: &Store, now: Timestamp) -> Result<Self> {
        let store = store.lane(1, limits::STATEMENT_TIMEOUT);
        let seen = store.last_change().await?.into();
        Ok(Self { store, seen, confirmed_at: now.as_microsecond().into() })
    }

    pub(crate) async fn catch_up(&self, cache: &RouteCache, now: Timestamp) -> Result<()> {
        let mut seen = self.seen.lock().await;
        let last = self.store.last_change().await?;
        if last != *seen {
            match self.store.changes_between(*seen, last).await? {
                Some(keys) => keys.chunks(limits::BATCH_LINKS).for_each(|keys| cache.evict(keys)),
                None => {
                    tracing::info!(seen = *seen, last, "emptying the cache after a gap in the change feed");
                    cache.clear();
                }
            }
            *seen = last;
        }
        self.confirmed_at.store(now.as_microsecond(), Ordering::Release);
        Ok(())
    }

    /// How long changes may have gone unnoticed.
    pub(crate) fn lag(&self, now: Timestamp) -> Duration {
        let microseconds = now.as_microsecond() - self.confirmed_at.load(Ordering::Acquire);
        Duration::from_micros(microseconds.try_into().unwrap_or(0))
    }
}
