//! A running server: the app, with the resolver, the click pipeline and the jobs.

use std::path::PathBuf;
use std::sync::Arc;

use hoplet_analytics::{EnrichConfig, Kafka, KafkaConfig, Pipeline};
use hoplet_domain::limits;
use hoplet_redirect::{Resolver, ResolverConfig, ResolverParts, Verdict, Visit};
use metrics::gauge;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::app::App;
use crate::kernel::{Error, Jobs, Kernel, Result, Roles, prepare_tls};
use crate::node_jobs::node_jobs;

#[derive(Clone)]
pub struct NodeConfig {
    pub roles: Roles,
    pub resolver: ResolverConfig,
    pub pipeline: PipelineConfig,
}

#[derive(Clone)]
pub struct PipelineConfig {
    pub kafka: Option<KafkaConfig>,
    pub spool_folder: PathBuf,
    pub spool_bytes: u64,
    pub store_addresses: bool,
    pub geoip_files: Vec<PathBuf>,
}

pub struct Node {
    pub app: App,
    pub roles: Roles,
    pub resolver: Arc<Resolver>,
    pub pipeline: Arc<Pipeline>,
    pub jobs: Jobs,
}

impl Node {
    /// Nothing runs in the background until [`Self::run`] is called.
    pub async fn open(app: App, mut config: NodeConfig) -> Result<Self> {
        let kernel = &app.kernel;
        let roles = config.roles;
        let pipeline = open_pipeline(kernel, config.pipeline)?;
        if !roles.redirect {
            config.resolver.filter_bytes = None;
        }
        // Redis's client takes the process's cryptography.
        prepare_tls();
        let parts = ResolverParts {
            store: &kernel.store,
            is_database_up: !kernel.has_started_offline,
            connections: kernel.config.databases.connections,
            secrets: &kernel.secrets,
            caches: kernel.caches.clone(),
            limiters: kernel.limiters.clone(),
            pipeline: pipeline.clone(),
            accounts: app.accounts.clone(),
            clock: kernel.config.clock.clone(),
            keep_expired: app.links.keep_expired(),
        };
        let resolver = Arc::new(Resolver::open(config.resolver, parts).await?);

        let mut jobs = node_jobs(kernel, &resolver, &pipeline);
        jobs.extend(app.accounts.jobs());
        jobs.extend(app.abuse.jobs());
        jobs.extend(app.certificates.jobs());
        jobs.extend(app.links.jobs(resolver.clone())?);
        jobs.extend(app.statistics.jobs());
        jobs.extend(app.conversions.jobs());
        jobs.extend(app.erasure.jobs());
        jobs.extend(app.webhooks.jobs());
        jobs.extend(app.mail.jobs());
        jobs.extend(app.operations.jobs());
        let jobs = Jobs::new(kernel.clone(), roles, jobs);
        Ok(Self {
            app,
            roles,
            resolver,
            pipeline,
            jobs,
        })
    }

    pub async fn visit(&self, visit: &Visit<'_>) -> Result<Verdict> {
        Ok(self.resolver.visit(visit).await?)
    }

    /// Runs every job until `stop`, and then stores the clicks that are left. Stop the listeners
    /// first.
    pub async fn run(&self, stop: &CancellationToken) {
        tokio::join!(self.run_jobs(stop), self.pipeline.run(stop));
    }

    /// Sets the gauges that are cheaper to read on demand than to keep current.
    pub fn update_gauges(&self) {
        let caches = &self.app.kernel.caches;
        self.pipeline.update_gauges();
        gauge!("hoplet_cache_bytes").set(caches.route_bytes() as f64);
        gauge!("hoplet_change_feed_lag_seconds").set(caches.lag(self.app.now()));
    }

    pub async fn close(&self) {
        tokio::join!(self.resolver.close(), self.app.close());
    }

    async fn run_jobs(&self, stop: &CancellationToken) {
        let running = async {
            tokio::join!(
                self.jobs.run(),
                self.resolver.run_redis_pubsub(),
                self.consume_clicks()
            );
        };
        stop.run_until_cancelled(running).await;
        let _ = timeout(limits::STATEMENT_TIMEOUT, self.jobs.stop()).await;
    }

    async fn consume_clicks(&self) {
        if self.roles.worker {
            self.pipeline.consume().await;
        }
    }
}

fn open_pipeline(kernel: &Kernel, config: PipelineConfig) -> Result<Arc<Pipeline>> {
    let enrich = EnrichConfig {
        visitor_key: kernel.visitor_key(),
        geoip_files: config.geoip_files,
        store_addresses: config.store_addresses,
    };
    let kafka = config
        .kafka
        .map(Kafka::new)
        .transpose()
        .map_err(|cause| Error::Setting("HOPLET_KAFKA_BROKERS", cause))?;
    let folder = config.spool_folder;
    Pipeline::open(
        kernel.clicks.clone(),
        kafka,
        enrich,
        &folder,
        config.spool_bytes,
    )
    .map_err(|error| {
        let cause = format!(
            "cannot use the click spool in {}: {error}",
            folder.display()
        );
        Error::Setting("HOPLET_DATA_DIR", cause)
    })
}
