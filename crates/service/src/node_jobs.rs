//! What every node does in the background for its resolver and its click pipeline.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_analytics::Pipeline;
use hoplet_domain::limits;
use hoplet_redirect::{CacheSaver, Resolver};
use tokio::time::sleep;

use crate::kernel::{Error, Job, Kernel, Lease, Result, RunsOn};

pub(crate) fn node_jobs(
    kernel: &Kernel,
    resolver: &Arc<Resolver>,
    pipeline: &Arc<Pipeline>,
) -> Vec<Box<dyn Job>> {
    let mut jobs: Vec<Box<dyn Job>> = vec![
        Box::new(FollowChanges(resolver.clone())),
        Box::new(ProbeReplicas(resolver.clone())),
        Box::new(BuildFilter(resolver.clone())),
        Box::new(CountMissingCodes(pipeline.clone())),
    ];
    if let Some(folder) = kernel.config.saved_cache_folder.clone() {
        let saver = CacheSaver::new(resolver.clone(), folder, kernel.secrets.clone());
        jobs.push(Box::new(SaveCache(saver)));
    }
    jobs
}

struct SaveCache(Arc<CacheSaver>);

impl SaveCache {
    async fn save(&self, is_forced: bool) -> Result<()> {
        let saved = self.0.save(is_forced).await;
        saved.map_err(|error| Error::Setting("HOPLET_DATA_DIR", error.to_string()))
    }
}

#[async_trait(?Send)]
impl Job for SaveCache {
    fn name(&self) -> &'static str {
        "save the cache"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::CACHE_JOURNAL_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let saved = self.save(false).await;
        if saved.is_err() {
            // A full disk would otherwise be written to again and again.
            sleep(limits::SHORTEST_CACHE_SAVE_PAUSE).await;
        }
        saved
    }

    async fn stop(&self) -> Result<()> {
        self.save(true).await
    }
}

struct FollowChanges(Arc<Resolver>);

#[async_trait(?Send)]
impl Job for FollowChanges {
    fn name(&self) -> &'static str {
        "follow changes"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::FEED_POLL_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        Ok(self.0.follow_changes().await?)
    }

    async fn pause(&self) {
        self.0.wait_for_changes().await;
    }
}

struct ProbeReplicas(Arc<Resolver>);

#[async_trait(?Send)]
impl Job for ProbeReplicas {
    fn name(&self) -> &'static str {
        "probe replicas"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::FEED_POLL_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.probe_replicas().await;
        Ok(())
    }
}

struct BuildFilter(Arc<Resolver>);

#[async_trait(?Send)]
impl Job for BuildFilter {
    fn name(&self) -> &'static str {
        "build the Bloom filter"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::FEED_LAG
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        Ok(self.0.complete_filter().await?)
    }
}

struct CountMissingCodes(Arc<Pipeline>);

#[async_trait(?Send)]
impl Job for CountMissingCodes {
    fn name(&self) -> &'static str {
        "count missing codes"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::ROLL_UP_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        Ok(self.0.flush_misses().await?)
    }
}
