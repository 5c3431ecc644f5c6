//! Following the change feed, which is what keeps the cache true.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use hoplet_domain::limits;
use hoplet_store::{Store, Versions};
use jiff::Timestamp;

use crate::Result;
use crate::memory::Memory;

pub(crate) struct Feed {
    /// A lane of its own, so that no amount of other work delays an eviction.
    pub store: Store,
    seen: tokio::sync::Mutex<Versions>,
    /// Every change before this time, in microseconds, has been evicted.
    confirmed_at: AtomicI64,
}

impl Feed {
    pub(crate) fn new(store: &Store, seen: Versions, now: Timestamp) -> Self {
        let store = store.lane(1, limits::STATEMENT_TIMEOUT);
        Self { store, seen: seen.into(), confirmed_at: now.as_microsecond().into() }
    }

    pub(crate) async fn catch_up(&self, memory: &Memory, now: Timestamp) -> Result<()> {
        let mut seen = self.seen.lock().await;
        let latest = self.store.versions().await?;
        if latest.access != seen.access {
            memory.credentials.forget_all();
        }
        if latest.last_change != seen.last_change {
            match self.store.changes_between(seen.last_change, latest.last_change).await? {
                Some(keys) => keys.chunks(limits::BATCH_LINKS).for_each(|keys| memory.routes.evict(keys)),
                None => {
                    tracing::info!("emptying the cache after a gap in the change feed");
                    memory.routes.clear();
                }
            }
        }
        if latest.policy != seen.policy {
            memory.policy.reload(&self.store).await?;
        }
        *seen = latest;
        self.confirmed_at.store(now.as_microsecond(), Ordering::Release);
        Ok(())
    }

    /// How long changes may have gone unnoticed.
    pub(crate) fn lag(&self, now: Timestamp) -> Duration {
        let microseconds = now.as_microsecond() - self.confirmed_at.load(Ordering::Acquire);
        Duration::from_micros(microseconds.try_into().unwrap_or(0))
    }
}
