//! Following the change feed, which is what keeps the cache true.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use hoplet_domain::limits;
use hoplet_store::{Store, Versions};
use jiff::Timestamp;
use tokio::sync::Notify;

use super::History;
use crate::Result;
use crate::memory::Memory;

pub(crate) struct Feed {
    /// A lane of its own, so that no amount of other work delays an eviction.
    pub store: Store,
    /// Another node has said that there is something to read.
    pub hurry: Notify,
    seen: tokio::sync::Mutex<Versions>,
    /// Every change before this time, in microseconds, has been evicted.
    confirmed_at: AtomicI64,
}

impl Feed {
    pub(crate) fn new(store: &Store, seen: Versions, now: Timestamp) -> Self {
        let store = store.lane(1, limits::STATEMENT_TIMEOUT);
        Self {
            store,
            hurry: Notify::new(),
            seen: seen.into(),
            confirmed_at: now.as_microsecond().into(),
        }
    }

    /// Reads the changes from before the start, so that what Redis holds from then can be judged too.
    pub(crate) async fn recall(&self, memory: &Memory) -> Result<()> {
        let head = self.seen.lock().await.links;
        let changes = self
            .store
            .changes(head.number - limits::CHANGES_KEPT, head.number)
            .await?;
        if let [(first, _), rest @ ..] = &changes[..]
            && changes.last().is_some_and(|(last, _)| *last == head)
        {
            let mut history = History::new(*first);
            history.follow(rest);
            *memory.history.lock() = history;
        }
        Ok(())
    }

    pub(crate) async fn catch_up(&self, memory: &Memory, now: Timestamp) -> Result<()> {
        let mut seen = self.seen.lock().await;
        let latest = self.store.versions().await?;
        if latest.access != seen.access {
            memory.credentials.forget_all();
        }
        if latest.links != seen.links {
            match self.store.changes_between(seen.links, latest.links).await? {
                Some(changes) => memory.follow(changes),
                None => {
                    tracing::info!("emptying the cache after a gap in the change feed");
                    memory.start_over(latest.links);
                }
            }
            seen.links = latest.links;
        }
        if latest.policy != seen.policy {
            memory.policy.reload(&self.store).await?;
        }
        *seen = latest;
        self.confirmed_at
            .store(now.as_microsecond(), Ordering::Release);
        Ok(())
    }

    /// How long changes may have gone unnoticed.
    pub(crate) fn lag(&self, now: Timestamp) -> Duration {
        let microseconds = now.as_microsecond() - self.confirmed_at.load(Ordering::Acquire);
        Duration::from_micros(microseconds.try_into().unwrap_or(0))
    }
}
