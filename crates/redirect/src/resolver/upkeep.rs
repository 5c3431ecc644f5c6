//! What the node's jobs and its health page ask of the resolver.

use hoplet_domain::{LinkId, limits};
use hoplet_store::Store;
use tokio::time::{sleep, timeout};

use super::Resolver;
use crate::Result;
use crate::redis::PubSub;

impl Resolver {
    /// Drops from the caches whatever any process has changed.
    pub async fn follow_changes(&self) -> Result<()> {
        self.feed.catch_up(self.clock.now()).await
    }

    /// Returns when the feed is next to be read, which is sooner if another node has told of a
    /// change.
    pub async fn wait_for_changes(&self) {
        sleep(limits::SHORTEST_FEED_POLL_INTERVAL).await;
        let longest_wait = limits::FEED_POLL_INTERVAL - limits::SHORTEST_FEED_POLL_INTERVAL;
        let _ = timeout(longest_wait, self.feed.has_news.notified()).await;
    }

    pub async fn complete_filter(&self) -> Result<()> {
        match self.caches.filter.get() {
            Some(filter) => filter.complete(&self.store).await,
            None => Ok(()),
        }
    }

    pub async fn probe_replicas(&self) {
        self.sources.probe_replicas().await;
    }

    /// It runs for ever, or ends at once if there is no Redis.
    pub async fn run_redis_pubsub(&self) {
        if let Some(redis) = &self.sources.redis {
            let pubsub = PubSub {
                redis,
                node: rand::random(),
                limiters: &self.limiters,
                clock: &self.clock,
                own_changes: &self.caches.has_changed,
                other_changes: &self.feed.has_news,
            };
            pubsub.run().await;
        }
    }

    pub fn take_sweepable_links(&self) -> Vec<LinkId> {
        self.sweepable_links.lock().drain().collect()
    }

    /// Returns each replica with its address.
    pub fn replicas(&self) -> Vec<(String, Store)> {
        self.sources.replicas()
    }

    /// Returns `None` if there is no Redis.
    pub async fn ping_redis(&self) -> Option<hoplet_db::Result<()>> {
        Some(self.sources.redis.as_ref()?.ping().await)
    }
}
