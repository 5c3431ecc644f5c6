//! Opening the stores and wiring the parts together.

use std::sync::{Arc, OnceLock};

use arc_swap::Guard;
use hoplet_analytics::{ClickHouse, ClickStore};
use hoplet_db::{Database, Location};
use hoplet_domain::{CodeGenerator, Networks, Policy, PublicUrl, Schemes, limits};
use hoplet_store::{Store, Versions};
use jiff::Timestamp;
use tokio::sync::Notify;
use url::Url;

use crate::accounts::{Credentials, Hashers, Oidc};
use crate::create::{Committer, Supply};
use crate::fetcher::Fetcher;
use crate::memory::Memory;
use crate::outbound::client_for;
use crate::rates::Limiters;
use crate::resolve::{History, RouteCache};
use crate::screening::{CurrentPolicy, SafeBrowsing, ThreatFiles};
use crate::{
    Clock, CodeSource, Error, InspectionConfig, OidcConfig, RateLimits, Result, ScreeningConfig,
    SignUp,
};

#[derive(Clone)]
pub struct Config {
    pub database: Location,
    /// Another database for clicks, or other credentials for the same.
    pub clicks_database: Option<Location>,
    pub clickhouse: Option<Url>,
    pub may_migrate: bool,
    pub codes: CodeSource,
    /// For each kind of work: redirects, the API, statistics.
    pub connections: u32,
    pub public_url: PublicUrl,
    pub schemes: Schemes,
    pub cache_bytes: u64,
    pub sign_up: SignUp,
    pub oidc: Option<OidcConfig>,
    pub screening: ScreeningConfig,
    pub rate_limits: RateLimits,
    pub inspection: InspectionConfig,
    /// Those that webhooks and fetches may reach besides the open internet.
    pub reachable_networks: Networks,
    pub clock: Clock,
}

impl Config {
    /// With everything that is optional switched off.
    pub fn new(database: Location, public_url: PublicUrl) -> Self {
        Self {
            database,
            clicks_database: None,
            clickhouse: None,
            may_migrate: true,
            codes: CodeSource::Ranges,
            connections: 2,
            public_url,
            schemes: Schemes::default(),
            cache_bytes: 8 << 20,
            sign_up: SignUp::Closed,
            oidc: None,
            screening: ScreeningConfig::default(),
            rate_limits: RateLimits::default(),
            inspection: InspectionConfig::default(),
            reachable_networks: Networks::default(),
            clock: Clock::default(),
        }
    }

    pub(crate) fn clicks_location(&self) -> Location {
        self.clicks_database
            .clone()
            .unwrap_or_else(|| self.database.sibling("clicks"))
    }

    pub(crate) fn connect_clickhouse(
        &self,
        may_migrate: bool,
    ) -> Result<Option<ClickHouse>, String> {
        let connect = |url: &Url| {
            let client = client_for(url, limits::REPORT_TIMEOUT).map_err(|failure| failure.0)?;
            ClickHouse::new(url, client, may_migrate)
        };
        self.clickhouse.as_ref().map(connect).transpose()
    }

    async fn open_clicks(&self) -> Result<ClickStore> {
        let clickhouse = self.connect_clickhouse(self.may_migrate);
        let clickhouse =
            clickhouse.map_err(|cause| Error::Setting("HOPLET_CLICKHOUSE_URL", cause))?;
        let opened = ClickStore::open(
            &self.clicks_location(),
            self.connections,
            self.may_migrate,
            clickhouse,
        )
        .await;
        opened.map_err(|error| match &self.clicks_database {
            Some(database) => Error::Setting(
                "HOPLET_CLICKS_DATABASE_URL",
                format!("cannot use the database {database}: {error}"),
            ),
            None => error.into(),
        })
    }
}

pub struct Service {
    pub(crate) config: Config,
    pub(crate) store: Store,
    pub(crate) clicks: ClickStore,
    pub(crate) memory: Arc<Memory>,
    /// Read before anything was put in `memory`.
    pub(crate) first_versions: Versions,
    pub(crate) threat_files: ThreatFiles,
    pub(crate) safe_browsing: Option<SafeBrowsing>,
    pub(crate) oidc: Option<Oidc>,
    pub(crate) fetcher: Fetcher,
    pub(crate) hashers: Hashers,
    pub(crate) limiters: Limiters,
    pub(crate) committer: Committer,
    secret: [u8; 32],
}

impl Service {
    /// Connects and migrates.
    pub async fn open(config: Config) -> Result<Self> {
        let store = Store::open(
            Database::open(&config.database, config.connections).await?,
            config.may_migrate,
        )
        .await?;
        let secrets = match config.may_migrate {
            true => store.install(config.clock.now()).await?,
            false => store
                .secrets()
                .await?
                .ok_or(hoplet_db::Error::NotMigrated("links"))?,
        };
        let clicks = config.open_clicks().await?;
        let seed = blake3::derive_key("hoplet rate limits", &secrets.secret);
        let first_versions = store.versions().await?;
        let memory = Arc::new(Memory {
            routes: Arc::new(RouteCache::new(config.cache_bytes)),
            policy: CurrentPolicy::load(
                &store,
                config.public_url.clone(),
                config.screening.clone(),
            )
            .await?,
            credentials: Credentials::new(),
            history: History::new(first_versions.links).into(),
            follows_feed: false.into(),
            filter: OnceLock::new(),
            has_changed: Notify::new(),
            store: store.clone(),
        });
        let threat_files = ThreatFiles::new(&config.screening.threat_files);
        threat_files.reload_changed(&memory.policy).await?;
        Ok(Self {
            committer: Committer::start(
                memory.clone(),
                Supply::new(config.codes, CodeGenerator::new(&secrets.code_key)),
                config.clock.clone(),
                config.inspection,
            ),
            safe_browsing: config
                .screening
                .safe_browsing
                .clone()
                .map(SafeBrowsing::new)
                .transpose()?,
            oidc: config
                .oidc
                .clone()
                .map(|oidc| Oidc::new(oidc, &config.public_url))
                .transpose()?,
            fetcher: Fetcher::new(config.reachable_networks.clone()),
            hashers: Hashers::new(),
            limiters: Limiters::new(
                config.rate_limits,
                u64::from_le_bytes(std::array::from_fn(|index| seed[index])),
            ),
            secret: secrets.secret,
            config,
            store,
            clicks,
            memory,
            first_versions,
            threat_files,
        })
    }

    /// The domains and blocks as they are now. Clone the `Arc` to keep it for longer than a request.
    pub fn policy(&self) -> Guard<Arc<Policy>> {
        self.memory.policy.get()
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

    pub(crate) fn visitor_key(&self) -> [u8; 32] {
        self.key_for("hoplet visitors")
    }

    pub(crate) fn keyed_hash(&self, purpose: &str, data: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.key_for(purpose), data).into()
    }
}
