//! The stores, the caches and the clock, which all rooms share.

use std::sync::Arc;

use arc_swap::Guard;
use hoplet_analytics::ClickStore;
use hoplet_domain::{Networks, Policy, PublicUrl, Schemes};
use hoplet_redirect::{Caches, Clock, Limiters, PolicyConfig, RateLimits};
use hoplet_store::{Secrets, Store};
use jiff::Timestamp;

use super::{DatabaseConfig, Fetcher, Result};

#[derive(Clone)]
pub struct KernelConfig {
    pub databases: DatabaseConfig,
    pub policy: PolicyConfig,
    pub schemes: Schemes,
    pub cache_bytes: u64,
    pub rate_limits: RateLimits,
    /// Webhooks and fetches may reach these besides the open internet.
    pub reachable_networks: Networks,
    pub clock: Clock,
}

pub struct Kernel {
    pub(crate) config: KernelConfig,
    pub(crate) store: Store,
    pub(crate) clicks: ClickStore,
    pub(crate) secrets: Secrets,
    pub(crate) caches: Arc<Caches>,
    pub(crate) limiters: Arc<Limiters>,
    pub(crate) fetcher: Fetcher,
}

impl Kernel {
    /// Connects and, if it may, migrates.
    pub(crate) async fn open(config: KernelConfig) -> Result<Self> {
        let store = config.databases.open_links().await?;
        let secrets = if config.databases.may_migrate {
            store.install(config.clock.now()).await?
        } else {
            store
                .secrets()
                .await?
                .ok_or(hoplet_db::Error::NotMigrated("links"))?
        };
        let clicks = config.databases.open_clicks().await?;
        let caches = Caches::open(&store, config.cache_bytes, config.policy.clone()).await?;
        let seed = secrets.key_for("hoplet rate limits");
        let seed = u64::from_le_bytes(std::array::from_fn(|index| seed[index]));
        Ok(Self {
            store,
            clicks,
            secrets,
            caches: Arc::new(caches),
            limiters: Arc::new(Limiters::new(config.rate_limits, seed)),
            fetcher: Fetcher::new(config.reachable_networks.clone()),
            config,
        })
    }

    pub(crate) fn policy(&self) -> Guard<Arc<Policy>> {
        self.caches.policy.get()
    }

    pub(crate) fn public_url(&self) -> &PublicUrl {
        &self.config.policy.public_url
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.config.clock.now()
    }

    pub(crate) fn visitor_key(&self) -> [u8; 32] {
        self.secrets.key_for("hoplet visitors")
    }

    pub(crate) async fn close(&self) {
        tokio::join!(self.store.close(), self.clicks.close());
    }
}
