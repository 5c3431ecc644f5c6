//! Opening the stores and wiring the parts together.

use std::sync::Arc;

use hoplet_analytics::ClickStore;
use hoplet_db::{Database, Location};
use hoplet_domain::{CodeGenerator, PublicUrl, Schemes};
use hoplet_store::{Store, Writer};
use jiff::Timestamp;

use crate::create::Committer;
use crate::resolve::RouteCache;
use crate::{Clock, Result};

#[derive(Clone)]
pub struct Config {
    pub database: Location,
    /// For each kind of work: redirects, the API, statistics.
    pub connections: u32,
    pub public_url: PublicUrl,
    pub schemes: Schemes,
    pub cache_bytes: u64,
    pub clock: Clock,
}

pub struct Service {
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) clicks: ClickStore,
    pub(crate) cache: Arc<RouteCache>,
    pub(crate) committer: Committer,
    secret: [u8; 32],
}

impl Service {
    /// Connects and migrates.
    pub async fn open(config: Config) -> Result<Self> {
        let store = Store::open(Database::open(&config.database, config.connections).await?).await?;
        let secrets = store.install(config.clock.now()).await?;
        let clicks = ClickStore::open(&config.database, config.connections).await?;
        let cache = Arc::new(RouteCache::new(config.cache_bytes));
        let generator = CodeGenerator::new(&secrets.code_key);
        let committer = Committer::start(store.clone(), cache.clone(), generator, config.clock.clone());
        Ok(Self { config, store, clicks, cache, committer, secret: secrets.secret })
    }

    pub fn public_url(&self) -> &PublicUrl {
        &self.config.public_url
    }

    pub fn now(&self) -> Timestamp {
        self.config.clock.now()
    }

    pub async fn close(&self) {
        tokio::join!(self.store.close(), self.clicks.close());
    }

    /// A key that only this installation has. `purpose` keeps its uses apart, and is stored format.
    pub(crate) fn key_for(&self, purpose: &str) -> [u8; 32] {
        blake3::derive_key(purpose, &self.secret)
    }

    pub(crate) fn keyed_hash(&self, purpose: &str, data: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.key_for(purpose), data).into()
    }
}

/// Commits, and drops what changed from this node's cache before anyone is told of success.
pub(crate) async fn commit(writer: Writer, cache: &RouteCache) -> Result<()> {
    let changed = writer.changed().to_vec();
    let committed = writer.commit().await;
    // A commit that timed out may have gone through all the same.
    cache.evict(&changed);
    Ok(committed?)
}
