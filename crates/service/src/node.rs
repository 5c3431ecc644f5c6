//! A running server's share of the work.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hoplet_analytics::Pipeline;
use hoplet_domain::limits;
use hoplet_store::Store;
use jiff::Timestamp;
use metrics::gauge;

use crate::Service;
use crate::resolve::{Feed, Lookups};
use crate::upkeep::Sweeper;

#[derive(Clone)]
pub struct NodeConfig {
    pub spool_folder: PathBuf,
    pub spool_bytes: u64,
    /// How long cached links are served while the database is away.
    pub max_stale: Duration,
    pub keep_expired: Duration,
    pub keep_deleted: Duration,
}

/// Answers visits, records their clicks and does the upkeep.
pub struct Node {
    pub service: Service,
    /// A lane of its own, so that redirects never queue behind the API.
    pub(crate) redirect_store: Store,
    pub(crate) feed: Feed,
    pub(crate) pipeline: Arc<Pipeline>,
    pub(crate) sweeper: Sweeper,
    pub(crate) lookups: Lookups,
    max_stale: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot use the click spool in {0}: {1}")]
    Spool(PathBuf, std::io::Error),
    #[error(transparent)]
    Service(#[from] crate::Error),
}

impl Node {
    /// Nothing runs in the background until [`Self::run`] is called.
    pub async fn open(service: Service, config: NodeConfig) -> Result<Self, StartError> {
        let pipeline = Pipeline::open(service.clicks.clone(), &config.spool_folder, config.spool_bytes)
            .map_err(|error| StartError::Spool(config.spool_folder.clone(), error))?;
        Ok(Self {
            redirect_store: service.store.lane(service.config.connections, limits::STATEMENT_TIMEOUT),
            feed: Feed::open(&service.store, service.now()).await?,
            pipeline,
            sweeper: Sweeper::new(config.keep_expired, config.keep_deleted),
            lookups: Lookups::new(),
            max_stale: config.max_stale.max(limits::FEED_LAG),
            service,
        })
    }

    /// A node is ready as long as it may serve its cache, with or without the database.
    pub fn is_ready(&self) -> bool {
        self.is_ready_at(self.service.now())
    }

    /// Sets the gauges that are cheaper to read on demand than to keep current.
    pub fn update_gauges(&self) {
        gauge!("hoplet_cache_bytes").set(self.service.cache.bytes() as f64);
        gauge!("hoplet_change_feed_lag_seconds").set(self.feed.lag(self.service.now()));
    }

    pub async fn close(&self) {
        tokio::join!(self.redirect_store.close(), self.feed.store.close(), self.service.close());
    }

    pub(crate) fn is_ready_at(&self, now: Timestamp) -> bool {
        self.feed.lag(now) <= self.max_stale
    }
}
