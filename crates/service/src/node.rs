//! A running server's share of the work.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use hoplet_analytics::{Describer, EnrichConfig, Kafka, KafkaConfig, Pipeline};
use hoplet_db::Location;
use hoplet_domain::{Tracking, limits};
use jiff::Timestamp;
use metrics::gauge;
use tokio::sync::Semaphore;

use crate::redis::Redis;
use crate::resolve::{CodeFilter, Feed, Lookups, Receipts, Sources};
use crate::upkeep::{Archiver, Leases, Purger, Sweeper};
use crate::{Error, PurgeConfig, RedisAddress, Result, Roles, Service};

#[derive(Clone)]
pub struct NodeConfig {
    pub roles: Roles,
    pub replicas: Vec<Location>,
    pub redis: Option<RedisAddress>,
    pub kafka: Option<KafkaConfig>,
    /// The size of the Bloom filter of codes, if there is to be one.
    pub filter_bytes: Option<u64>,
    pub purge: Option<PurgeConfig>,
    pub spool_folder: PathBuf,
    pub spool_bytes: u64,
    /// How long cached links are served while the database is away.
    pub max_stale: Duration,
    pub keep_expired: Duration,
    pub keep_deleted: Duration,
    pub keep_clicks: Duration,
    pub keep_audit: Duration,
    /// Is given the raw clicks before they go.
    pub archiver: Option<Archiver>,
    /// The most that any link gets.
    pub tracking: Tracking,
    pub respect_privacy_control: bool,
    pub store_addresses: bool,
    pub geoip_files: Vec<PathBuf>,
}

impl NodeConfig {
    /// It keeps everything for ever.
    pub fn new(spool_folder: PathBuf) -> Self {
        Self {
            roles: Roles::ALL,
            replicas: Vec::new(),
            redis: None,
            kafka: None,
            filter_bytes: None,
            purge: None,
            spool_folder,
            spool_bytes: u64::MAX,
            max_stale: Duration::MAX,
            keep_expired: Duration::MAX,
            keep_deleted: Duration::MAX,
            keep_clicks: Duration::MAX,
            keep_audit: Duration::MAX,
            archiver: None,
            tracking: Tracking::Engagement,
            respect_privacy_control: false,
            store_addresses: false,
            geoip_files: Vec::new(),
        }
    }

    pub(crate) fn data_folder(&self) -> &Path {
        self.spool_folder.parent().unwrap_or(&self.spool_folder)
    }
}

/// Answers visits, records their clicks and does the upkeep.
pub struct Node {
    pub service: Service,
    /// Random, for as long as the process lives.
    pub(crate) id: i64,
    pub(crate) sources: Arc<Sources>,
    pub(crate) leases: Leases,
    pub(crate) purger: Option<Purger>,
    pub(crate) feed: Feed,
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) sweeper: Sweeper,
    pub(crate) lookups: Lookups,
    pub(crate) receipts: Receipts,
    pub(crate) click_id_key: [u8; 32],
    pub(crate) imports: Arc<Semaphore>,
    pub(crate) config: NodeConfig,
}

impl Node {
    /// Nothing runs in the background until [`Self::run`] is called.
    pub async fn open(service: Service, config: NodeConfig) -> Result<Self> {
        let enrich = EnrichConfig {
            visitor_key: service.visitor_key(),
            geoip_files: config.geoip_files.clone(),
            store_addresses: config.store_addresses,
        };
        let kafka = config.kafka.clone().map(Kafka::new).transpose();
        let kafka = kafka.map_err(|cause| Error::Setting("HOPLET_KAFKA_BROKERS", cause))?;
        let pipeline = Pipeline::open(
            service.clicks.clone(),
            kafka,
            enrich,
            &config.spool_folder,
            config.spool_bytes,
        )
        .map_err(|error| {
            let folder = config.spool_folder.display();
            Error::Setting(
                "HOPLET_DATA_DIR",
                format!("cannot use the click spool in {folder}: {error}"),
            )
        })?;
        let (memory, connections) = (&service.memory, service.config.connections);
        if let Some(bytes) = config.filter_bytes.filter(|_| config.roles.redirect) {
            memory
                .filter
                .get_or_init(|| CodeFilter::new(bytes, connections));
        }
        memory.follows_feed.store(true, Ordering::Relaxed);
        let feed = Feed::new(&service.store, service.first_versions, service.now());
        let redis = config
            .redis
            .clone()
            .map(|address| Arc::new(Redis::new(address, service.key_for("hoplet redis"))));
        if redis.is_some() {
            service.limiters.share();
        }
        if redis.is_some() || !config.replicas.is_empty() {
            feed.recall(memory).await?;
        }
        Ok(Self {
            id: rand::random(),
            sources: Arc::new(Sources::new(
                memory.clone(),
                connections,
                &config.replicas,
                redis,
            )),
            leases: Leases::default(),
            purger: config.purge.clone().map(Purger::new).transpose()?,
            feed,
            pipeline,
            sweeper: Sweeper::new(config.keep_expired, config.keep_deleted),
            lookups: Lookups::new(),
            receipts: Receipts::new(),
            click_id_key: service.key_for("hoplet click ids"),
            imports: Arc::new(Semaphore::new(limits::CONCURRENT_IMPORTS)),
            config,
            service,
        })
    }

    pub fn describer(&self) -> &Describer {
        &self.pipeline.describer
    }

    pub fn roles(&self) -> Roles {
        self.config.roles
    }

    /// A node is ready as long as it may serve its cache, with or without the database.
    pub fn is_ready(&self) -> bool {
        self.is_ready_at(self.service.now())
    }

    /// Sets the gauges that are cheaper to read on demand than to keep current.
    pub fn update_gauges(&self) {
        self.pipeline.update_gauges();
        gauge!("hoplet_cache_bytes").set(self.service.memory.routes.bytes() as f64);
        gauge!("hoplet_change_feed_lag_seconds").set(self.feed.lag(self.service.now()));
    }

    pub async fn close(&self) {
        tokio::join!(
            self.sources.primary.store.close(),
            self.feed.store.close(),
            self.service.close()
        );
    }

    /// Whether every change up to a second ago has reached this node.
    pub(crate) fn is_connected(&self, now: Timestamp) -> bool {
        self.feed.lag(now) <= limits::FEED_LAG
    }

    pub(crate) fn is_ready_at(&self, now: Timestamp) -> bool {
        self.feed.lag(now) <= self.config.max_stale.max(limits::FEED_LAG)
    }
}
