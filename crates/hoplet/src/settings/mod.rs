//! The settings. Each is a flag and an environment variable.
//!
//! A value's placeholder is its variable's name, so that an error names both.

mod backups;
mod cluster;
mod database;
mod defence;
mod files;
mod https;
mod mail;
mod values;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, Command, FromArgMatches, ValueEnum, value_parser};
use hoplet_domain::{Invalid, Networks, PublicUrl, Schemes, Tracking, TrustedProxies};
use hoplet_service::{
    AccountsConfig, Clock, Config, ConversionsConfig, DatabaseConfig, InspectionConfig,
    KernelConfig, LinksConfig, Location, NodeConfig, OperationsConfig, PipelineConfig,
    ResolverConfig, Roles, StatisticsConfig, TransferConfig,
};
use hoplet_web::{Brand, WebConfig};
use humantime::parse_duration;
use tracing::level_filters::LevelFilter;

use self::backups::BackupSettings;
use self::cluster::ClusterSettings;
use self::defence::{AccountSettings, RateSettings, ScreeningSettings};
use self::https::HttpsSettings;
use self::mail::MailSettings;
use self::values::{parse_address, parse_interval, parse_timeout, paths, size_between};
use crate::archive;

pub(crate) use self::files::{file_variable_of, with_values_from_files};
pub(crate) use self::values::{filled, parse};

#[derive(Args)]
#[command(mut_args = |setting| {
    let Some(variable) = setting.get_env().and_then(|name| name.to_str()).map(String::from) else { return setting };
    let setting = setting.value_name(variable).global(true).hide_env(true);
    if matches!(setting.get_action(), ArgAction::SetTrue) { on_or_off(setting) } else { setting }
})]
pub struct Settings {
    /// The start of every short URL; it may have a path [default: from the listen address]
    #[arg(long, env = "HOPLET_PUBLIC_URL")]
    public_url: Option<PublicUrl>,
    #[command(flatten)]
    pub(crate) https: HttpsSettings,
    /// The name on every page
    #[arg(long, env = "HOPLET_SITE_NAME", default_value = "Hoplet")]
    site_name: String,
    /// An SVG, PNG, WebP or JPEG file to show beside it
    #[arg(long, env = "HOPLET_LOGO")]
    logo: Option<String>,
    /// The folder for SQLite's files and the click spool
    #[arg(long, env = "HOPLET_DATA_DIR", default_value = "./hoplet-data")]
    pub(crate) data_dir: PathBuf,
    /// postgres://, mysql:// or sqlite:// [default: SQLite in the data folder]
    // Kept as text: an error from clap would repeat the value, password and all.
    #[arg(long, env = "HOPLET_DATABASE_URL")]
    database_url: Option<String>,
    /// Connections to the database for each of redirects, the API and statistics
    #[arg(long, env = "HOPLET_DATABASE_CONNECTIONS", default_value = "4", value_parser = value_parser!(u32).range(1..=256))]
    database_connections: u32,
    /// The schemes that destinations may have, comma-separated
    #[arg(long, env = "HOPLET_ALLOWED_SCHEMES", default_value = "http,https")]
    allowed_schemes: Schemes,
    /// The memory for cached links
    #[arg(long, env = "HOPLET_CACHE_SIZE", default_value = "64MiB", value_parser = size_between(ByteSize::mib(1), ByteSize::gib(64)))]
    cache_size: u64,
    /// How long cached links keep redirecting while the database is away
    #[arg(long, env = "HOPLET_MAX_STALE", default_value = "1d", value_parser = parse_duration)]
    max_stale: Duration,
    /// How long an expired link stays listed and can be extended
    #[arg(long, env = "HOPLET_KEEP_EXPIRED", default_value = "365d", value_parser = parse_duration)]
    keep_expired: Duration,
    /// How long a deleted link can be restored
    #[arg(long, env = "HOPLET_KEEP_DELETED", default_value = "30d", value_parser = parse_duration)]
    keep_deleted: Duration,
    /// How long raw clicks are kept for filters and exports; statistics are kept for ever
    #[arg(long, env = "HOPLET_KEEP_CLICKS", default_value = "13months", value_parser = parse_duration)]
    keep_clicks: Duration,
    /// How long after a click its id is good for a conversion
    #[arg(long, env = "HOPLET_CONVERSION_WINDOW", default_value = "90d", value_parser = parse_duration)]
    conversion_window: Duration,
    /// How long the audit log and closed reports are kept
    #[arg(long, env = "HOPLET_KEEP_AUDIT", default_value = "2years", value_parser = parse_duration)]
    keep_audit: Duration,
    /// A folder into which raw clicks are written before they go
    #[arg(long, env = "HOPLET_ARCHIVE_DIR")]
    pub(crate) archive_dir: Option<PathBuf>,
    /// The most that any link records: none, clicks or engagement
    #[arg(long, env = "HOPLET_TRACKING", default_value = "engagement")]
    tracking: Tracking,
    /// Keep nothing but the count of a visitor who sends Global Privacy Control: on or off
    #[arg(long, env = "HOPLET_RESPECT_GPC", default_value = "off")]
    respect_gpc: bool,
    /// Store each click's IP address: on or off
    #[arg(long, env = "HOPLET_STORE_IPS", default_value = "off")]
    store_ips: bool,
    /// The networks whose forwarded headers are believed, comma-separated [default: this host]
    #[arg(long, env = "HOPLET_TRUSTED_PROXIES")]
    trusted_proxies: Option<TrustedProxies>,
    /// The header in which they give the visitor's address, such as CF-Connecting-IP [default: X-Forwarded-For, X-Real-IP or Forwarded]
    #[arg(long, env = "HOPLET_PROXY_HEADER", value_parser = values::parse_header_name)]
    proxy_header: Option<String>,
    /// They start each connection with the PROXY protocol, version 1 or 2: on or off
    #[arg(long, env = "HOPLET_PROXY_PROTOCOL", default_value = "off")]
    proxy_protocol: bool,
    /// .mmdb files, comma-separated [default: built-in country data]
    #[arg(long, env = "HOPLET_GEOIP", value_delimiter = ',')]
    geoip: Vec<String>,
    /// The disk space for clicks that wait for the database
    #[arg(long, env = "HOPLET_SPOOL_SIZE", default_value = "1GiB")]
    spool_size: ByteSize,
    /// Fetch the titles of new links that have none: on or off
    #[arg(long, env = "HOPLET_FETCH_TITLES", default_value = "off")]
    fetch_titles: bool,
    /// How often every link's destinations are checked, such as 1d [default: never]
    #[arg(long, env = "HOPLET_CHECK_INTERVAL", value_parser = parse_interval)]
    check_interval: Option<Duration>,
    /// Private networks that webhooks and fetches may reach, comma-separated
    #[arg(long, env = "HOPLET_REACHABLE_NETWORKS")]
    reachable_networks: Option<Networks>,
    /// How long a client may take to send a request or read an answer
    #[arg(long, env = "HOPLET_CLIENT_TIMEOUT", default_value = "15s", value_parser = parse_timeout)]
    client_timeout: Duration,
    /// How long a connection stays open between requests; keep it above a load balancer's own limit
    #[arg(long, env = "HOPLET_IDLE_TIMEOUT", default_value = "620s", value_parser = parse_timeout)]
    idle_timeout: Duration,
    /// A second address that serves /metrics without a key
    #[arg(long, env = "HOPLET_METRICS_LISTEN", value_parser = parse_address)]
    pub(crate) metrics_listen: Option<SocketAddr>,
    /// off, error, warn, info or debug
    #[arg(long, env = "HOPLET_LOG_LEVEL", default_value = "info")]
    pub(crate) log_level: LevelFilter,
    /// How log lines are written
    #[arg(long, env = "HOPLET_LOG_FORMAT", default_value = "text")]
    pub(crate) log_format: LogFormat,
    #[command(flatten)]
    pub(crate) backups: BackupSettings,
    #[command(flatten)]
    mail: MailSettings,
    #[command(flatten)]
    accounts: AccountSettings,
    #[command(flatten)]
    screening: ScreeningSettings,
    #[command(flatten)]
    rates: RateSettings,
    #[command(flatten)]
    pub(crate) cluster: ClusterSettings,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

impl Settings {
    /// Gives the defaults with these flags. The environment is not read.
    pub fn from_flags(flags: &[&str]) -> Result<Self> {
        let command = Self::augment_args(Command::new("hoplet").no_binary_name(true));
        let matches = command
            .mut_args(|setting| setting.env(None))
            .try_get_matches_from(flags)?;
        Ok(Self::from_arg_matches(&matches)?)
    }

    /// `address` is where the server listens, which is known only after binding if the port was 0.
    pub fn config(&self, address: SocketAddr, clock: Clock) -> Result<Config> {
        let database = match &self.database_url {
            Some(url) => parse("HOPLET_DATABASE_URL", url)?,
            None => Location::sqlite(&self.data_dir.join("hoplet.db")),
        };
        let certificates = self.https.source(self.public_url.as_ref())?;
        let smtp = self.mail.smtp()?;
        let public_url = match &self.public_url {
            Some(url) => url.clone(),
            None => url_of(address, certificates.is_some())?,
        };
        let databases = DatabaseConfig {
            links: database,
            clicks: self.cluster.clicks_database()?,
            clickhouse: self.cluster.clickhouse()?,
            may_migrate: true,
            connections: self.database_connections,
        };
        Ok(Config {
            kernel: KernelConfig {
                databases,
                policy: self.screening.policy(public_url),
                schemes: self.allowed_schemes.clone(),
                cache_bytes: self.cache_size,
                rate_limits: self.rates.limits(),
                reachable_networks: self.reachable_networks.clone().unwrap_or_default(),
                saved_cache_folder: None,
                mail_site_name: smtp.as_ref().map(|_| self.site_name.clone()),
                clock,
            },
            accounts: AccountsConfig {
                sign_up: self.accounts.sign_up,
                requires_two_factor: self.accounts.require_two_factor,
                oidc: self.accounts.oidc()?,
            },
            abuse: self.screening.abuse()?,
            certificates,
            links: LinksConfig {
                codes: self.cluster.codes,
                inspection: InspectionConfig {
                    fetch_titles: self.fetch_titles,
                    check_interval: self.check_interval,
                },
                keep_expired: self.keep_expired,
                keep_deleted: self.keep_deleted,
                purge: self.cluster.purge(),
            },
            statistics: StatisticsConfig {
                keep_clicks: self.keep_clicks,
                archiver: self.archive_dir.clone().map(archive::into_folder),
            },
            conversions: ConversionsConfig {
                window: self.conversion_window,
            },
            transfer: TransferConfig {
                scratch_folder: self.data_dir.clone(),
                geoip_files: self.geoip_files(),
            },
            smtp,
            operations: OperationsConfig {
                keep_audit: self.keep_audit,
                backups: self.backups.schedule(),
            },
        })
    }

    pub fn node_config(&self) -> Result<NodeConfig> {
        Ok(NodeConfig {
            roles: self.cluster.role,
            resolver: ResolverConfig {
                replicas: self.cluster.replicas()?,
                redis: self.cluster.redis()?,
                filter_bytes: self.cluster.bloom_size,
                max_stale: self.max_stale,
                tracking: self.tracking,
                respect_privacy_control: self.respect_gpc,
            },
            pipeline: PipelineConfig {
                kafka: self.cluster.kafka(&self.data_dir)?,
                spool_folder: self.data_dir.join("spool"),
                spool_bytes: self.spool_size.as_u64(),
                store_addresses: self.store_ips,
                geoip_files: self.geoip_files(),
            },
        })
    }

    /// A node that answers one command through the API. It has no visitors, so it connects to nothing but the databases.
    pub(crate) fn command_node_config(&self, spool_folder: &Path) -> NodeConfig {
        NodeConfig {
            roles: Roles {
                redirect: false,
                api: false,
                worker: false,
            },
            resolver: ResolverConfig {
                replicas: Vec::new(),
                redis: None,
                filter_bytes: None,
                max_stale: self.max_stale,
                tracking: self.tracking,
                respect_privacy_control: self.respect_gpc,
            },
            pipeline: PipelineConfig {
                kafka: None,
                spool_folder: spool_folder.into(),
                spool_bytes: 0,
                store_addresses: false,
                geoip_files: self.geoip_files(),
            },
        }
    }

    fn geoip_files(&self) -> Vec<PathBuf> {
        paths(&self.geoip)
    }

    /// A single node on SQLite has no other to hand its traffic to.
    pub(crate) fn drain_time(&self) -> Duration {
        let has_server = self
            .database_url
            .as_ref()
            .is_some_and(|url| !url.starts_with("sqlite"));
        self.cluster.drain_time.unwrap_or(if has_server {
            Duration::from_secs(3)
        } else {
            Duration::ZERO
        })
    }

    pub fn web_config(&self) -> Result<WebConfig> {
        let mut brand = Brand::named(Invalid::check_name("HOPLET_SITE_NAME", &self.site_name)?);
        if let Some(file) = filled(&self.logo) {
            brand = brand
                .with_logo(file.as_ref())
                .map_err(|cause| anyhow!("HOPLET_LOGO: cannot use {file}: {cause}"))?;
        }
        Ok(WebConfig {
            client_timeout: self.client_timeout,
            idle_timeout: self.idle_timeout,
            trusted_proxies: self.trusted_proxies.clone().unwrap_or_default(),
            proxy_header: filled(&self.proxy_header),
            proxy_protocol: self.proxy_protocol,
            brand,
        })
    }

    /// A database in the data folder is there whenever a saved cache would be.
    pub(crate) fn saved_cache_folder(&self) -> Option<PathBuf> {
        self.database_url.as_ref().map(|_| self.data_dir.clone())
    }

    pub(crate) fn create_data_dir(&self) -> Result<&Path> {
        create_folder("HOPLET_DATA_DIR", &self.data_dir)
    }

    pub(crate) fn create_archive_dir(&self) -> Result<()> {
        self.archive_dir
            .iter()
            .try_for_each(|folder| create_folder("HOPLET_ARCHIVE_DIR", folder).map(drop))
    }

    pub(crate) fn create_backup_dir(&self) -> Result<()> {
        if let Some(folder) = self.backups.folder() {
            create_folder("HOPLET_BACKUP_DIR", &folder)?;
        }
        Ok(())
    }
}

fn create_folder<'a>(setting: &str, folder: &'a Path) -> Result<&'a Path> {
    let created = std::fs::create_dir_all(folder).map(|()| folder);
    created.with_context(|| format!("{setting}: cannot create {}", folder.display()))
}

fn on_or_off(setting: Arg) -> Arg {
    setting
        .action(ArgAction::Set)
        .value_parser(BoolishValueParser::new())
        .hide_possible_values(true)
}

fn url_of(mut address: SocketAddr, has_tls: bool) -> Result<PublicUrl> {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let scheme = if has_tls { "https" } else { "http" };
    format!("{scheme}://{address}")
        .parse()
        .map_err(|cause| anyhow!("HOPLET_PUBLIC_URL must be set: {cause}"))
}
