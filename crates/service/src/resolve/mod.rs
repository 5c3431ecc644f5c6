//! From a visited path to its answer, through the cache.

mod cache;
mod feed;

use std::sync::Arc;
use std::time::{Duration, Instant};

use hoplet_analytics::{ClickKey, Hit, Owner, Visitor};
use hoplet_domain::{
    Code, Decision, DomainId, NameKey, Redirect, Route, Tracking, limits, without_trailing_punctuation,
};
use jiff::Timestamp;
use metrics::{Counter, counter, histogram};

pub(crate) use self::cache::RouteCache;
use self::cache::{Entry, Loading};
pub(crate) use self::feed::Feed;
use crate::{Node, Result};

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Redirect {
        location: String,
        status: u16,
        cache_seconds: u32,
    },
    /// A browser asked ahead of a click that may never come. Refusing makes it ask again if it does.
    PrefetchDeclined,
    NotFound,
    Expired,
    Deleted,
}

enum Lookup {
    Cached(Arc<Entry>),
    KnownMiss,
    Loading(Loading),
}

/// One counter for each outcome of a look-up, registered once to keep that off the request's path.
pub(crate) struct Lookups {
    hit: Counter,
    stale: Counter,
    known_miss: Counter,
    load: Counter,
}

impl Lookups {
    pub(crate) fn new() -> Self {
        let outcome = |label: &'static str| counter!("hoplet_cache_lookups_total", "outcome" => label);
        Self {
            hit: outcome("hit"),
            stale: outcome("stale"),
            known_miss: outcome("known_miss"),
            load: outcome("load"),
        }
    }
}

impl Node {
    /// `path` is percent-decoded and has no leading slash. An error means that it cannot be told
    /// whether the link exists.
    pub async fn visit(&self, path: &str, query: &str, visitor: &Visitor<'_>) -> Result<Verdict> {
        let now = self.service.now();
        let trimmed = Some(without_trailing_punctuation(path)).filter(|trimmed| *trimmed != path);
        let mut missed = None;
        for (spelling, is_last) in [(Some(path), trimmed.is_none()), (trimmed, true)] {
            let Some(code) = spelling.and_then(Code::parse) else { continue };
            let (entry, now) = match self.look_up(&code, is_last, now)? {
                Lookup::Cached(entry) => (Some(entry), now),
                Lookup::KnownMiss => (None, now),
                // The link may expire while it is loading.
                Lookup::Loading(loading) => (Some(loading.await?), self.service.now()),
            };
            if let Some(entry) = entry
                && let Some(route) = entry.route(&code)
            {
                return Ok(self.answer(route, entry.loaded_at, query, visitor, now));
            }
            missed = Some(code);
        }
        if let Some(code) = missed.filter(|_| self.config.tracking > Tracking::None) {
            self.pipeline.record_miss(DomainId::DEFAULT, code, now.as_millisecond());
        }
        Ok(Verdict::NotFound)
    }

    fn answer(
        &self,
        route: &Route,
        loaded_at: Timestamp,
        query: &str,
        visitor: &Visitor<'_>,
        now: Timestamp,
    ) -> Verdict {
        let redirect = |Redirect { location, status, cache_seconds }| match visitor.is_prefetch {
            true => Verdict::PrefetchDeclined,
            false => Verdict::Redirect { location: location.into(), status: status.get(), cache_seconds },
        };
        if let Some(expired_at) = route.expires_at().filter(|expiry| *expiry <= now) {
            // Only the copy from when it was live goes, or every visit to it would be a query.
            // While the database is away, that copy is all that can still tell 410 or the fallback.
            if loaded_at < expired_at && self.is_connected(now) {
                self.service.cache.evict(&[route.name.key()]);
            }
            self.sweeper.suggest(route.link, expired_at, now);
        }
        let tracking = route.tracking().min(self.config.tracking);
        let is_private = visitor.sends_privacy_control && self.config.respect_privacy_control;
        let click = ClickKey { at: now.as_millisecond(), link: route.link, nonce: rand::random() };
        let click_id = (tracking == Tracking::Engagement && !is_private).then(|| self.click_id(click));
        match route.decide(query, click_id.as_deref(), now) {
            Decision::Follow(to_destination) => {
                if tracking > Tracking::None {
                    let owner =
                        Owner { workspace: route.workspace, domain: route.name.domain, link: route.link };
                    self.pipeline.record(Hit {
                        owner,
                        at: click.at,
                        nonce: click.nonce,
                        is_private,
                        visitor: *visitor,
                    });
                }
                redirect(to_destination)
            }
            Decision::Fallback(to_fallback) => redirect(to_fallback),
            Decision::NotYetActive => Verdict::NotFound,
            Decision::Expired => Verdict::Expired,
            Decision::Deleted => Verdict::Deleted,
        }
    }

    fn look_up(&self, code: &Code, is_last: bool, now: Timestamp) -> Result<Lookup> {
        let (key, cache) = (code.key(DomainId::DEFAULT), &self.service.cache);
        let cached = cache.entry(&key);
        if let Some(entry) = &cached
            && entry.route(code).is_some()
            && self.may_trust(entry.loaded_at, now)
        {
            if !self.is_connected(now) {
                self.lookups.stale.increment(1);
                return Ok(Lookup::Cached(entry.clone()));
            }
            self.lookups.hit.increment(1);
            if entry.refresh_at < now {
                // The feed vouches for the entry, so this visitor need not wait for the new one.
                let _ = self.load(&key, code, Some(entry), now);
            }
            return Ok(Lookup::Cached(entry.clone()));
        }
        if let Some(missed_at) = cache.missed_at(&key, code) {
            let is_recent = age(missed_at, now).is_some_and(|age| age < limits::MISS_LIFETIME);
            // An old miss alone is never a 404, but as the feed would have evicted it, `/docs/` may
            // go on to `docs` without a query.
            if is_recent || (!is_last && self.may_trust(missed_at, now)) {
                self.lookups.known_miss.increment(1);
                return Ok(Lookup::KnownMiss);
            }
        }
        self.lookups.load.increment(1);
        self.load(&key, code, cached.as_ref(), now).map(Lookup::Loading)
    }

    fn load(&self, key: &NameKey, code: &Code, seen: Option<&Arc<Entry>>, now: Timestamp) -> Result<Loading> {
        let (store, wanted) = (self.redirect_store.clone(), key.clone());
        self.service.cache.load(key, code, seen, now, async move {
            let started = Instant::now();
            let holders = store.holders(&wanted).await;
            histogram!("hoplet_link_load_seconds").record(started.elapsed());
            Ok(holders?.into_iter().map(Route::from).collect())
        })
    }

    fn is_connected(&self, now: Timestamp) -> bool {
        self.feed.lag(now) <= limits::FEED_LAG
    }

    /// Whether something read at `loaded_at` has been confirmed recently enough to be served.
    fn may_trust(&self, loaded_at: Timestamp, now: Timestamp) -> bool {
        self.is_ready_at(now) || age(loaded_at, now).is_some_and(|age| age <= limits::FEED_LAG)
    }
}

/// `None` if the clock has stepped back.
fn age(since: Timestamp, now: Timestamp) -> Option<Duration> {
    now.duration_since(since).try_into().ok()
}
