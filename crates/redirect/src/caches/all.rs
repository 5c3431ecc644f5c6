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
use crate::{CurrentPolicy, PolicyConfig, Result, SavedCache};

pub struct Caches {
    pub policy: CurrentPolicy,
    pub(crate) routes: Arc<RouteCache>,
    /// It hears of a change before `routes` does, or a load that began in between could take an old
    /// copy.
    pub(crate) history: Mutex<ChangeHistory>,
    pub(crate) filter: OnceLock<CodeFilter>,
    /// This process has changed something that other nodes may hold.
    pub(crate) has_changed: Notify,
    /// The routes are at least as new as these.
    versions: Mutex<Versions>,
    /// It is `None` unless the cache is saved.
    unsaved: Mutex<Option<UnsavedChanges>>,
    access_generation: AtomicU64,
    /// A command does not follow the feed, and so nothing would ever trim its history.
    follows_feed: AtomicBool,
    /// Every change before this time, in microseconds, has been evicted.
    confirmed_at: AtomicI64,
}

#[derive(Default)]
pub(crate) struct UnsavedChanges {
    pub names: Vec<NameKey>,
    /// Any name may have changed.
    pub has_gap: bool,
}

impl Caches {
    pub async fn open(
        store: &Store,
        route_bytes: u64,
        policy: PolicyConfig,
        now: Timestamp,
    ) -> Result<Self> {
        let versions = store.versions().await?;
        let policy = CurrentPolicy::load(store, policy).await?;
        Ok(Self::new(policy, route_bytes, versions, now))
    }

    /// This is for a start without the database. The feed goes on from where the saved cache had got to.
    pub fn from_saved(saved: &SavedCache, route_bytes: u64, policy: PolicyConfig) -> Result<Self> {
        let header = &saved.header;
        let policy = CurrentPolicy::new(header.policy.clone(), policy)?;
        let caches = Self::new(policy, route_bytes, header.versions, header.confirmed_at);
        caches.routes.fill(saved.routes(), header.confirmed_at);
        caches.routes.evict(&saved.changed);
        // Nor may an old copy of these be taken from Redis or a replica.
        for key in &saved.changed {
            caches
                .history
                .lock()
                .note(key, header.versions.links.number + 1);
        }
        Ok(caches)
    }

    /// Takes over those of the saved routes that the feed shows to be unchanged.
    pub async fn warm_up(&self, store: &Store, saved: &SavedCache) -> Result<()> {
        let then = saved.header.versions.links;
        let now = self.versions.lock().links;
        let changes = if then == now {
            Some(Vec::new())
        } else {
            store.changes_between(then, now).await?
        };
        if let Some(changes) = changes {
            self.routes.fill(saved.routes(), saved.header.confirmed_at);
            self.routes
                .evict(&Vec::from_iter(changes.into_iter().map(|(_, key)| key)));
        }
        Ok(())
    }

    fn new(
        policy: CurrentPolicy,
        route_bytes: u64,
        versions: Versions,
        confirmed_at: Timestamp,
    ) -> Self {
        Self {
            policy,
            routes: Arc::new(RouteCache::new(route_bytes)),
            history: ChangeHistory::new(versions.links).into(),
            filter: OnceLock::new(),
            has_changed: Notify::new(),
            versions: versions.into(),
            unsaved: Mutex::new(None),
            access_generation: 0.into(),
            follows_feed: false.into(),
            confirmed_at: confirmed_at.as_microsecond().into(),
        }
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

    pub(crate) fn start_following(&self) {
        self.follows_feed.store(true, Ordering::Relaxed);
    }

    pub(crate) fn confirm(&self, versions: Versions, now: Timestamp) {
        *self.versions.lock() = versions;
        self.confirmed_at
            .store(now.as_microsecond(), Ordering::Release);
    }

    pub(crate) fn last_confirmation(&self) -> (Versions, Timestamp) {
        let time = Timestamp::from_microsecond(self.confirmed_at.load(Ordering::Acquire));
        (*self.versions.lock(), time.unwrap_or_default())
    }

    pub(crate) fn start_noting_changes(&self) {
        *self.unsaved.lock() = Some(UnsavedChanges::default());
    }

    /// Returns what has been evicted since the last call.
    pub(crate) fn take_changes(&self) -> UnsavedChanges {
        self.unsaved
            .lock()
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default()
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
        if let Some(unsaved) = &mut *self.unsaved.lock() {
            unsaved.has_gap = true;
        }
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
        if let Some(unsaved) = &mut *self.unsaved.lock() {
            unsaved.names.extend_from_slice(keys);
        }
    }
}
