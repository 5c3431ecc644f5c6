//! Everything that this process remembers of the database, and how a change is dropped from it.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hoplet_domain::{NameKey, limits};
use hoplet_store::{FeedPosition, Invalidations, Store, Versions};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::filter::CodeFilter;
use super::history::ChangeHistory;
use super::routes::RouteCache;
use crate::{CurrentPolicy, PolicyConfig, Result};

pub struct Caches {
    pub policy: CurrentPolicy,
    pub(crate) routes: Arc<RouteCache>,
    /// It hears of a change before `routes` does, or a load that began in between could take an old
    /// copy.
    pub(crate) history: Mutex<ChangeHistory>,
    pub(crate) filter: OnceLock<CodeFilter>,
    /// This process has changed something that other nodes may hold.
    pub(crate) has_changed: Notify,
    /// These were read before anything was cached.
    pub(crate) first_versions: Versions,
    access_generation: AtomicU64,
    /// A command does not follow the feed, and so nothing would ever trim its history.
    follows_feed: AtomicBool,
    /// Every change before this time, in microseconds, has been evicted.
    confirmed_at: AtomicI64,
}

impl Caches {
    pub async fn open(store: &Store, route_bytes: u64, policy: PolicyConfig) -> Result<Self> {
        let first_versions = store.versions().await?;
        Ok(Self {
            policy: CurrentPolicy::load(store, policy).await?,
            routes: Arc::new(RouteCache::new(route_bytes)),
            history: ChangeHistory::new(first_versions.links).into(),
            filter: OnceLock::new(),
            has_changed: Notify::new(),
            first_versions,
            access_generation: 0.into(),
            follows_feed: false.into(),
            confirmed_at: 0.into(),
        })
    }

    /// Drops what a commit of this process has outdated. `last_change` is its last number in the
    /// feed.
    pub fn evict(&self, invalidations: &Invalidations, last_change: i64) {
        if self.follows_feed.load(Ordering::Relaxed) {
            for key in &invalidations.names {
                self.history.lock().note(key, last_change);
            }
        }
        self.evict_routes(&invalidations.names);
        if invalidations.access {
            self.evict_credentials();
        }
    }

    /// Other nodes then read the feed at once, if there is a Redis to tell them.
    pub fn announce_change(&self) {
        self.has_changed.notify_one();
    }

    /// Cached credentials count only if this number has not moved since before they were read.
    pub fn access_generation(&self) -> u64 {
        self.access_generation.load(Ordering::SeqCst)
    }

    pub fn route_bytes(&self) -> u64 {
        self.routes.bytes()
    }

    /// Returns how long changes may have gone unnoticed.
    pub fn lag(&self, now: Timestamp) -> Duration {
        let microseconds = now.as_microsecond() - self.confirmed_at.load(Ordering::Acquire);
        Duration::from_micros(microseconds.try_into().unwrap_or(0))
    }

    /// Tells whether every change up to a second ago has reached this node.
    pub fn is_current(&self, now: Timestamp) -> bool {
        self.lag(now) <= limits::FEED_LAG
    }

    pub(crate) fn add_filter(&self, bytes: u64, connections: u32) {
        self.filter
            .get_or_init(|| CodeFilter::new(bytes, connections));
    }

    pub(crate) fn start_following(&self, now: Timestamp) {
        self.follows_feed.store(true, Ordering::Relaxed);
        self.confirm(now);
    }

    pub(crate) fn confirm(&self, now: Timestamp) {
        self.confirmed_at
            .store(now.as_microsecond(), Ordering::Release);
    }

    pub(crate) fn follow(&self, changes: Vec<(FeedPosition, NameKey)>) {
        self.history.lock().follow(&changes);
        let keys: Vec<_> = changes.into_iter().map(|(_, key)| key).collect();
        for keys in keys.chunks(limits::BATCH_LINKS) {
            self.evict_routes(keys);
        }
    }

    /// This is for a gap in the feed, after which any route may be outdated.
    pub(crate) fn evict_all_routes(&self, head: FeedPosition) {
        self.history.lock().restart(head);
        if let Some(filter) = self.filter.get() {
            filter.note_gap();
        }
        self.routes.clear();
    }

    pub(crate) fn evict_credentials(&self) {
        self.access_generation.fetch_add(1, Ordering::SeqCst);
    }

    fn evict_routes(&self, keys: &[NameKey]) {
        if let Some(filter) = self.filter.get() {
            for key in keys {
                filter.add(key);
            }
        }
        self.routes.evict(keys);
    }
}
