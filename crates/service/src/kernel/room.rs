//! The stores, the caches and the clock, which all rooms share.

use std::path::PathBuf;
use std::sync::Arc;

use arc_swap::Guard;
use hoplet_analytics::ClickStore;
use hoplet_domain::{Networks, Policy, PublicUrl, Schemes};
use hoplet_redirect::{Caches, Clock, Limiters, PolicyConfig, RateLimits};
use hoplet_store::{Secrets, Store};
use jiff::Timestamp;

use super::opening::{self, Opened};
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
    /// A server saves its cache here. A command has none.
    pub saved_cache_folder: Option<PathBuf>,
    /// The name by which mails call this installation. It is `None` if no mail is sent.
    pub mail_site_name: Option<String>,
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
    /// It started from the saved cache, as the database was away.
    pub has_started_offline: bool,
}

impl Kernel {
    /// Connects and, if it may, migrates.
    pub(crate) async fn open(config: KernelConfig) -> Result<Self> {
        let Opened {
            store,
            clicks,
            secrets,
            caches,
            is_offline,
        } = opening::open(&config).await?;
        let seed = secrets.key_for("hoplet rate limits");
        let seed = u64::from_le_bytes(std::array::from_fn(|index| seed[index]));
        Ok(Self {
            store,
            clicks,
            secrets,
            caches: Arc::new(caches),
            limiters: Arc::new(Limiters::new(config.rate_limits, seed)),
            fetcher: Fetcher::new(config.reachable_networks.clone()),
            has_started_offline: is_offline,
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
