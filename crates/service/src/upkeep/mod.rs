//! The jobs that a node runs in the background. Each can also be run once, which is how tests do it.

mod leases;
mod purge;
mod retention;
mod sweep;
mod totals;

use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use hoplet_domain::limits;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use self::leases::Job;
pub(crate) use self::leases::Leases;
pub(crate) use self::purge::Purger;
pub use self::purge::{PurgeConfig, surrogate_key};
pub use self::retention::Archiver;
pub(crate) use self::sweep::Sweeper;
use crate::{Node, Result};

impl Node {
    /// Runs every job until `stop`, and then stores the clicks that are left. Stop the listeners first.
    pub async fn run(&self, stop: &CancellationToken) {
        let roles = self.config.roles;
        let jobs = async {
            let as_worker = async {
                if roles.worker {
                    self.work().await;
                }
            };
            stop.run_until_cancelled(async { tokio::join!(self.stay_current(), as_worker) })
                .await;
            let last_writes = async {
                JobLog::new("record key use").note(self.record_key_uses().await);
                if roles.worker {
                    JobLog::new("hold leases").note(self.give_up_leases().await);
                }
            };
            let _ = timeout(limits::STATEMENT_TIMEOUT, last_writes).await;
        };
        tokio::join!(jobs, self.pipeline.run(stop));
    }

    /// What every node does for itself.
    async fn stay_current(&self) {
        tokio::join!(
            self.keep_following_changes(),
            self.keep_in_touch(),
            repeat("probe replicas", limits::FEED_POLL_INTERVAL, || self
                .probe_replicas()),
            repeat("build the Bloom filter", limits::FEED_LAG, || self
                .complete_filter()),
            repeat("count missing codes", limits::ROLL_UP_INTERVAL, || self
                .flush_misses()),
            repeat(
                "reload threat lists",
                limits::THREAT_FILE_POLL_INTERVAL,
                || self.reload_threat_lists()
            ),
            repeat("record key use", limits::KEY_USE_INTERVAL, || self
                .record_key_uses()),
        );
    }

    async fn work(&self) {
        // Boxed, as together they are too large for the stack of a debug build.
        let jobs = [
            repeat("hold leases", limits::JOB_LEASE_RENEWAL, || {
                self.renew_leases()
            })
            .boxed_local(),
            self.repeat_leased(Job::ExpireClicks, limits::RETENTION_INTERVAL, || {
                self.expire_clicks()
            })
            .boxed_local(),
            self.repeat_leased(Job::Purge, limits::PURGE_INTERVAL, || self.purge_cdn())
                .boxed_local(),
            self.repeat_leased(Job::AnnounceClicks, limits::ANNOUNCEMENT_INTERVAL, || {
                self.announce_clicks()
            })
            .boxed_local(),
            self.repeat_leased(Job::AnnounceExpiries, limits::ANNOUNCEMENT_INTERVAL, || {
                self.announce_expiries()
            })
            .boxed_local(),
            self.repeat_leased(Job::DeliverWebhooks, limits::DELIVERY_INTERVAL, || {
                self.deliver_webhooks()
            })
            .boxed_local(),
            self.repeat_leased(Job::InspectLinks, limits::INSPECTION_INTERVAL, || {
                self.inspect_links()
            })
            .boxed_local(),
            self.keep_rolling_up().boxed_local(),
            self.keep_copying_totals().boxed_local(),
            self.keep_sweeping().boxed_local(),
            self.pipeline.consume().boxed_local(),
        ];
        // Unlike a join, it polls only the job that was woken.
        FuturesUnordered::from_iter(jobs).collect().await
    }

    async fn repeat_leased<Run: Future<Output = Result<()>>>(
        &self,
        job: Job,
        pause: Duration,
        run: impl Fn() -> Run,
    ) {
        repeat(job.as_str(), pause, || async {
            self.wait_for_lease(job).await;
            Box::pin(run()).await
        })
        .await
    }

    async fn wait_for_lease(&self, job: Job) {
        while !self.runs(job) {
            sleep(limits::FEED_POLL_INTERVAL).await;
        }
    }

    async fn keep_following_changes(&self) {
        let mut log = JobLog::new("follow changes");
        loop {
            log.note(self.follow_changes().await);
            sleep(limits::SHORTEST_FEED_POLL_INTERVAL).await;
            let _ = timeout(
                limits::FEED_POLL_INTERVAL - limits::SHORTEST_FEED_POLL_INTERVAL,
                self.feed.hurry.notified(),
            )
            .await;
        }
    }

    async fn probe_replicas(&self) -> Result<()> {
        self.sources.probe_replicas().await;
        Ok(())
    }

    pub async fn complete_filter(&self) -> Result<()> {
        let Some(filter) = self.service.memory.filter.get() else {
            return Ok(());
        };
        filter.complete(&self.service.store).await
    }

    async fn record_key_uses(&self) -> Result<()> {
        if self.config.roles.writes() {
            self.service.flush_key_uses().await
        } else {
            Ok(())
        }
    }

    pub async fn reload_threat_lists(&self) -> Result<()> {
        // Logged here, as the next run finds the file unchanged and would pass for a recovery.
        if let Err(error) = self
            .service
            .threat_files
            .reload_changed(&self.service.memory.policy)
            .await
        {
            tracing::warn!(%error, "a threat list stays as it was");
        }
        Ok(())
    }

    /// Drops from the cache whatever any process has changed.
    pub async fn follow_changes(&self) -> Result<()> {
        self.feed
            .catch_up(&self.service.memory, self.service.now())
            .await
    }

    /// Makes every click so far visible in the statistics.
    pub async fn flush_clicks(&self) -> Result<()> {
        Ok(self.pipeline.flush().await?)
    }

    pub async fn flush_misses(&self) -> Result<()> {
        Ok(self.pipeline.flush_misses().await?)
    }
}

async fn repeat<Run: Future<Output = Result<()>>>(
    job: &'static str,
    pause: Duration,
    run: impl Fn() -> Run,
) {
    let mut log = JobLog::new(job);
    loop {
        log.note(Box::pin(run()).await);
        sleep(pause).await;
    }
}

/// Logs a job's first failure and its recovery, rather than every attempt in between.
struct JobLog {
    job: &'static str,
    is_failing: bool,
}

impl JobLog {
    fn new(job: &'static str) -> Self {
        metrics::counter!("hoplet_job_failures_total", "task" => job).increment(0);
        Self {
            job,
            is_failing: false,
        }
    }

    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        match (
            &outcome,
            std::mem::replace(&mut self.is_failing, outcome.is_err()),
        ) {
            (Err(error), false) => {
                tracing::warn!(job = self.job, %error, "a job failed and will be retried")
            }
            (Ok(_), true) => tracing::info!(job = self.job, "a job works again"),
            _ => {}
        }
        metrics::counter!("hoplet_job_failures_total", "task" => self.job)
            .increment(self.is_failing.into());
        outcome.ok()
    }
}
