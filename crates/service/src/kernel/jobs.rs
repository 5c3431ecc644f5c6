//! Background jobs: the trait that they share, and the registry that runs them.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hoplet_domain::limits;
use tokio::time::sleep;

use super::leases::{Lease, Leases};
use super::{Error, Kernel, Result, Roles};

const HOLD_LEASES: &str = "hold leases";

/// A job that fails is logged, and runs again after its pause.
#[async_trait(?Send)]
pub(crate) trait Job: Send + Sync {
    /// The name is stored in the job's lease, and labels its log lines and its failures.
    fn name(&self) -> &'static str;

    fn runs_on(&self) -> RunsOn;

    /// This is the time from the end of one run to the start of the next.
    fn interval(&self) -> Duration;

    async fn run(&self, lease: &Lease<'_>) -> Result<()>;

    async fn pause(&self) {
        sleep(self.interval()).await;
    }

    /// A job that holds unsaved work in memory saves it here, when the node stops.
    async fn stop(&self) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RunsOn {
    EveryNode,
    /// A node that only redirects may lack the right to write.
    EveryWritingNode,
    /// The worker that holds the job's lease does it for all.
    OneWorker,
}

/// The jobs of one node.
pub struct Jobs {
    jobs: Vec<Box<dyn Job>>,
    roles: Roles,
    leases: Leases,
}

impl Jobs {
    pub(crate) fn new(kernel: Arc<Kernel>, roles: Roles, jobs: Vec<Box<dyn Job>>) -> Self {
        let leased = jobs.iter().filter(|job| job.runs_on() == RunsOn::OneWorker);
        let leases = Leases::new(kernel, leased.map(|job| job.name()).collect());
        Self {
            jobs,
            roles,
            leases,
        }
    }

    /// Runs a job now, whether or not this node holds its lease.
    pub async fn run_once(&self, name: &str) -> Result<()> {
        let Some(job) = self.jobs.iter().find(|job| job.name() == name) else {
            return Err(Error::internal(format!("there is no job {name:?}")));
        };
        job.run(&self.leases.watch(job.name())).await
    }

    pub fn holds_lease(&self, name: &str) -> bool {
        self.leases.is_held(name)
    }

    pub async fn renew_leases(&self) -> Result<()> {
        self.leases.renew().await
    }

    /// Another worker can take over at once.
    pub async fn give_up_leases(&self) -> Result<()> {
        self.leases.give_up().await
    }

    /// Repeats the jobs that this node's roles call for, until the future is dropped.
    pub(crate) async fn run(&self) {
        // Unlike a join, this polls only the job that was woken.
        let jobs: FuturesUnordered<_> = self.own_jobs().map(|job| self.repeat(job)).collect();
        tokio::join!(self.keep_leases(), jobs.collect::<()>());
    }

    pub(crate) async fn stop(&self) {
        for job in self.own_jobs() {
            JobLog::new(job.name()).note(job.stop().await);
        }
        if self.roles.worker {
            JobLog::new(HOLD_LEASES).note(self.give_up_leases().await);
        }
    }

    fn own_jobs(&self) -> impl Iterator<Item = &dyn Job> {
        self.jobs
            .iter()
            .map(Box::as_ref)
            .filter(|job| match job.runs_on() {
                RunsOn::EveryNode => true,
                RunsOn::EveryWritingNode => self.roles.writes(),
                RunsOn::OneWorker => self.roles.worker,
            })
    }

    async fn keep_leases(&self) {
        if !self.roles.worker {
            return;
        }
        let mut log = JobLog::new(HOLD_LEASES);
        loop {
            log.note(self.renew_leases().await);
            sleep(limits::JOB_LEASE_RENEWAL).await;
        }
    }

    async fn repeat(&self, job: &dyn Job) {
        let mut log = JobLog::new(job.name());
        loop {
            while job.runs_on() == RunsOn::OneWorker && !self.holds_lease(job.name()) {
                sleep(limits::FEED_POLL_INTERVAL).await;
            }
            log.note(job.run(&self.leases.watch(job.name())).await);
            job.pause().await;
        }
    }
}

/// It logs a job's first failure and its recovery, rather than every attempt in between.
struct JobLog {
    job: &'static str,
    is_failing: bool,
}

impl JobLog {
    fn new(job: &'static str) -> Self {
        // The series exists before the first failure, so that an alert sees it rise.
        metrics::counter!("hoplet_job_failures_total", "task" => job).increment(0);
        Self {
            job,
            is_failing: false,
        }
    }

    fn note(&mut self, outcome: Result<()>) {
        let job = self.job;
        match &outcome {
            Err(error) if !self.is_failing => {
                tracing::warn!(job, %error, "a job failed and will be retried")
            }
            Ok(()) if self.is_failing => tracing::info!(job, "a job works again"),
            _ => {}
        }
        self.is_failing = outcome.is_err();
        metrics::counter!("hoplet_job_failures_total", "task" => job)
            .increment(self.is_failing.into());
    }
}
