//! What the resolver is made of.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use hoplet_analytics::Pipeline;
use hoplet_db::Location;
use hoplet_domain::{LinkId, Tracking, limits};
use hoplet_store::{Secrets, Store};
use jiff::Timestamp;
use metrics::{Counter, counter};
use parking_lot::Mutex;

use super::click_ids::ClickIds;
use super::receipt_cache::Receipts;
use crate::feed::ChangeFeed;
use crate::redis::Redis;
use crate::sources::Sources;
use crate::{AccountGuards, Caches, Clock, Limiters, RedisAddress, Result};

#[derive(Clone)]
pub struct ResolverConfig {
    pub replicas: Vec<Location>,
    pub redis: Option<RedisAddress>,
    /// The size of the Bloom filter of codes, if there is to be one.
    pub filter_bytes: Option<u64>,
    /// How long cached links are served while the database is away.
    pub max_stale: Duration,
    /// No link records more than this.
    pub tracking: Tracking,
    pub respect_privacy_control: bool,
}

/// What the resolver shares with the rest of the node.
pub struct ResolverParts<'a> {
    pub store: &'a Store,
    pub is_database_up: bool,
    /// How many connections it opens to each database.
    pub connections: u32,
    pub secrets: &'a Secrets,
    pub caches: Arc<Caches>,
    pub limiters: Arc<Limiters>,
    pub pipeline: Arc<Pipeline>,
    pub accounts: Arc<dyn AccountGuards>,
    pub clock: Clock,
    /// A link that expired longer ago than this is due to be swept.
    pub keep_expired: Duration,
}

pub struct Resolver {
    pub(super) config: ResolverConfig,
    pub(super) store: Store,
    pub(super) caches: Arc<Caches>,
    pub(super) limiters: Arc<Limiters>,
    pub(super) pipeline: Arc<Pipeline>,
    pub(super) accounts: Arc<dyn AccountGuards>,
    pub(super) clock: Clock,
    pub(super) sources: Arc<Sources>,
    pub(super) feed: ChangeFeed,
    pub(super) lookups: Lookups,
    pub(super) receipts: Receipts,
    pub(super) receipt_key: [u8; 32],
    pub(super) click_ids: ClickIds,
    pub(super) keep_expired: Duration,
    /// Visits have found these links to be due, so they go ahead of the periodic sweep.
    pub(super) sweepable_links: Mutex<HashSet<LinkId>>,
}

impl Resolver {
    /// Nothing follows the change feed until the caller does so.
    pub async fn open(config: ResolverConfig, parts: ResolverParts<'_>) -> Result<Self> {
        let ResolverParts {
            store,
            is_database_up,
            connections,
            secrets,
            caches,
            limiters,
            pipeline,
            accounts,
            clock,
            keep_expired,
        } = parts;
        if let Some(bytes) = config.filter_bytes {
            caches.add_filter(bytes, connections);
        }
        let feed = ChangeFeed::start(store, caches.clone());
        let redis_key = secrets.key_for("hoplet redis");
        let redis = config
            .redis
            .clone()
            .map(|address| Arc::new(Redis::new(address, redis_key)));
        if redis.is_some() {
            limiters.share();
        }
        if is_database_up && (redis.is_some() || !config.replicas.is_empty()) {
            feed.load_history().await?;
        }
        let sources = Sources::new(store, caches.clone(), connections, &config.replicas, redis);
        Ok(Self {
            config,
            store: store.clone(),
            caches,
            limiters,
            pipeline,
            accounts,
            clock,
            sources: Arc::new(sources),
            feed,
            lookups: Lookups::new(),
            receipts: Receipts::new(),
            receipt_key: secrets.key_for("hoplet receipts"),
            click_ids: ClickIds::new(secrets),
            keep_expired,
            sweepable_links: Mutex::default(),
        })
    }

    /// No link records more than this.
    pub fn tracking_limit(&self) -> Tracking {
        self.config.tracking
    }

    /// A node is ready as long as it may serve its cache, with or without the database.
    pub fn is_ready(&self) -> bool {
        self.is_ready_at(self.clock.now())
    }

    pub(super) fn is_ready_at(&self, now: Timestamp) -> bool {
        self.caches.lag(now) <= self.config.max_stale.max(limits::FEED_LAG)
    }

    pub async fn close(&self) {
        tokio::join!(self.sources.primary.store.close(), self.feed.close());
    }
}

/// Each outcome of a look-up has a counter, which is registered once to keep that off the request's
/// path.
pub(super) struct Lookups {
    pub hit: Counter,
    pub stale: Counter,
    pub known_miss: Counter,
    pub load: Counter,
}

impl Lookups {
    fn new() -> Self {
        let outcome =
            |label: &'static str| counter!("hoplet_cache_lookups_total", "outcome" => label);
        Self {
            hit: outcome("hit"),
            stale: outcome("stale"),
            known_miss: outcome("known_miss"),
            load: outcome("load"),
        }
    }
}
