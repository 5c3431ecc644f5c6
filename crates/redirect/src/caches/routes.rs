//! This node's memory of routes and misses, and the loads that fill it.
//!
//! A load is registered before it reads. A change that its read did not see is therefore evicted
//! either while it runs, which forbids it to fill, or afterwards. No slow load restores old data.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use hoplet_domain::{Code, DomainId, NameKey, Policy, Route, best_match, limits};
use jiff::Timestamp;
use parking_lot::Mutex;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use smallvec::SmallVec;
use tokio::sync::Semaphore;

use crate::{Error, Result};

/// The cache's own bookkeeping and the allocator's, for each entry.
const ENTRY_OVERHEAD_BYTES: usize = 160;
const TYPICAL_ENTRY_BYTES: u64 = 450;

pub(crate) struct RouteCache {
    entries: Cache<NameKey, Arc<Entry>, Bytes>,
    /// Misses are kept apart from the entries, so that a flood of unknown codes cannot push real
    /// links out.
    misses: Cache<NameKey, Arc<Miss>, Bytes>,
    /// Filling and evicting both hold this lock.
    loads: Mutex<HashMap<(DomainId, Code), Load>>,
    load_slots: Arc<Semaphore>,
    next_load: AtomicU64,
}

/// The routes of all spellings of one name.
pub(crate) struct Entry {
    /// There is nearly always one, and inline it costs no further miss of the processor's cache.
    routes: SmallVec<[Route; 1]>,
    pub loaded_at: Timestamp,
    pub refresh_at: Timestamp,
    /// The generation of the policy that last judged the one route, above two bits of its ruling.
    judged: AtomicU64,
}

#[derive(Clone, Copy)]
pub(crate) struct PolicyVerdict {
    pub is_blocked: bool,
    pub interstitial: bool,
}

struct Miss {
    code: Code,
    loaded_at: Timestamp,
}

struct Load {
    number: u64,
    key: NameKey,
    outcome: Loading,
}

pub(crate) type Loading = Shared<BoxFuture<'static, Result<Arc<Entry>>>>;

impl RouteCache {
    pub(crate) fn new(max_bytes: u64) -> Self {
        let entries = |bytes| (bytes / TYPICAL_ENTRY_BYTES) as usize;
        Self {
            entries: Cache::with_weighter(entries(max_bytes), max_bytes, Bytes),
            misses: Cache::with_weighter(
                entries(limits::MISS_CACHE_BYTES),
                limits::MISS_CACHE_BYTES,
                Bytes,
            ),
            loads: Mutex::default(),
            load_slots: Arc::new(Semaphore::new(limits::CONCURRENT_LOADS)),
            next_load: AtomicU64::new(0),
        }
    }

    pub(crate) fn evict(&self, keys: &[NameKey]) {
        let changed: HashSet<&NameKey> = keys.iter().collect();
        let mut loads = self.loads.lock();
        loads.retain(|_, load| !changed.contains(&load.key));
        for key in keys {
            self.entries.remove(key);
            self.misses.remove(key);
        }
    }

    pub(crate) fn clear(&self) {
        let mut loads = self.loads.lock();
        loads.clear();
        self.entries.clear();
        self.misses.clear();
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.entries.weight() + self.misses.weight()
    }

    /// A guard's password hash and addresses are not for a file.
    pub(crate) fn unguarded_entries(&self) -> impl Iterator<Item = Vec<Route>> {
        let entries = self.entries.iter().map(|(_, entry)| entry);
        entries
            .filter(|entry| !entry.routes.iter().any(Route::is_guarded))
            .map(|entry| entry.routes.to_vec())
    }

    /// This is for the start, before any load.
    pub(crate) fn fill(&self, entries: impl Iterator<Item = Vec<Route>>, loaded_at: Timestamp) {
        for routes in entries {
            if let Some(key) = routes.first().map(|route| route.name.key()) {
                self.entries
                    .insert(key, Arc::new(Entry::new(routes, loaded_at)));
            }
        }
    }

    pub(crate) fn entry(&self, key: &NameKey) -> Option<Arc<Entry>> {
        self.entries.get(key)
    }

    /// When this very spelling was last found not to exist.
    pub(crate) fn missed_at(&self, key: &NameKey, code: &Code) -> Option<Timestamp> {
        self.misses
            .get(key)
            .filter(|miss| miss.code == *code)
            .map(|miss| miss.loaded_at)
    }

    /// Joins the load of `code`, or starts one with `read`. It runs as a task of its own, so a
    /// visitor who leaves strands nobody. `seen` is the entry that the caller found wanting.
    pub(crate) fn load(
        self: &Arc<Self>,
        key: &NameKey,
        code: &Code,
        seen: Option<&Arc<Entry>>,
        now: Timestamp,
        read: impl Future<Output = Result<Vec<Route>>> + Send + 'static,
    ) -> Result<Loading> {
        let id = (key.domain, code.clone());
        let mut loads = self.loads.lock();
        if let Some(load) = loads.get(&id) {
            return Ok(load.outcome.clone());
        }
        // A load may have finished since the caller looked.
        let is_new = |entry: &Arc<Entry>| seen.is_none_or(|seen| !Arc::ptr_eq(seen, entry));
        if let Some(entry) = self
            .entries
            .peek(key)
            .filter(|entry| is_new(entry) && entry.route(code).is_some())
        {
            return Ok(std::future::ready(Ok(entry)).boxed().shared());
        }
        let slot = self
            .load_slots
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::Overloaded)?;
        let number = self.next_load.fetch_add(1, Ordering::Relaxed);
        let cache = self.clone();
        let task_id = id.clone();
        let task = tokio::spawn(async move {
            let outcome = read.await.map(|routes| Arc::new(Entry::new(routes, now)));
            cache.finish_load(task_id, number, outcome.as_ref().ok());
            drop(slot);
            outcome
        });
        let outcome = task.map(|joined| joined?).boxed().shared();
        loads.insert(
            id,
            Load {
                number,
                key: key.clone(),
                outcome: outcome.clone(),
            },
        );
        Ok(outcome)
    }

    fn finish_load(&self, id: (DomainId, Code), number: u64, entry: Option<&Arc<Entry>>) {
        let mut loads = self.loads.lock();
        if loads.get(&id).is_none_or(|load| load.number != number) {
            return;
        }
        let (Some(Load { key, .. }), Some(entry)) = (loads.remove(&id), entry) else {
            return;
        };
        let (_, code) = id;
        if entry.route(&code).is_none() {
            self.misses.insert(
                key.clone(),
                Arc::new(Miss {
                    code,
                    loaded_at: entry.loaded_at,
                }),
            );
        }
        if entry.routes.is_empty() {
            self.entries.remove(&key);
        } else {
            self.entries.insert(key, entry.clone());
        }
    }
}

impl Entry {
    fn new(routes: Vec<Route>, loaded_at: Timestamp) -> Self {
        // The lifetime is jittered, so that entries loaded together are not refreshed together.
        let lifetime =
            limits::CACHE_LIFETIME + rand::random_range(Duration::ZERO..limits::CACHE_JITTER);
        let expiries = routes
            .iter()
            .filter_map(Route::expires_at)
            .filter(|expiry| *expiry > loaded_at);
        let refresh_at = expiries.fold(loaded_at + lifetime, Timestamp::min);
        // `into` would keep the vector, whose spare room is larger than the rest of the entry.
        Self {
            routes: SmallVec::from_iter(routes),
            loaded_at,
            refresh_at,
            judged: 0.into(),
        }
    }

    /// Parsing a destination costs more than the rest of a redirect, so it is done once for each
    /// policy.
    pub(crate) fn policy_verdict(&self, route: &Route, policy: &Policy) -> PolicyVerdict {
        let judged = self.judged.load(Ordering::Relaxed);
        if judged >> 2 == policy.generation && self.routes.len() == 1 {
            return PolicyVerdict {
                is_blocked: judged & 1 != 0,
                interstitial: judged & 2 != 0,
            };
        }
        let policy_verdict = PolicyVerdict {
            is_blocked: policy.block_reason_of_route(route).is_some(),
            interstitial: policy.wants_interstitial(route),
        };
        let bits =
            u64::from(policy_verdict.is_blocked) | u64::from(policy_verdict.interstitial) << 1;
        self.judged
            .store(policy.generation << 2 | bits, Ordering::Relaxed);
        policy_verdict
    }

    pub(crate) fn route(&self, code: &Code) -> Option<&Route> {
        best_match(&self.routes, code, |route| &route.name)
    }
}

#[derive(Clone)]
struct Bytes;

impl Weighter<NameKey, Arc<Entry>> for Bytes {
    fn weight(&self, key: &NameKey, entry: &Arc<Entry>) -> u64 {
        (ENTRY_OVERHEAD_BYTES
            + key.folded.len()
            + entry.routes.iter().map(Route::bytes).sum::<usize>()) as u64
    }
}

impl Weighter<NameKey, Arc<Miss>> for Bytes {
    fn weight(&self, key: &NameKey, miss: &Arc<Miss>) -> u64 {
        (ENTRY_OVERHEAD_BYTES + key.folded.len() + miss.code.as_str().len()) as u64
    }
}

#[cfg(test)]
#[path = "routes_tests.rs"]
mod tests;
