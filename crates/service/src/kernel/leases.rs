//! Which jobs this worker runs for all. Each job is also safe to run twice at once, so clocks need
//! not agree.

use std::sync::Arc;

use hoplet_domain::limits;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::{Kernel, Result};

pub(super) struct Leases {
    kernel: Arc<Kernel>,
    /// It is random, and lasts as long as the process.
    holder: i64,
    /// They are sorted, as all nodes must lock the rows in the same order.
    jobs: Vec<&'static str>,
    held: Mutex<HeldLeases>,
}

#[derive(Default)]
struct HeldLeases {
    jobs: Vec<&'static str>,
    until: Timestamp,
}

/// A job that can run for long asks this whether it should stop.
pub(crate) struct Lease<'a> {
    leases: &'a Leases,
    job: &'static str,
    was_held: bool,
}

impl Leases {
    pub(super) fn new(kernel: Arc<Kernel>, mut jobs: Vec<&'static str>) -> Self {
        jobs.sort_unstable();
        Self {
            kernel,
            holder: rand::random(),
            jobs,
            held: Mutex::default(),
        }
    }

    pub(super) async fn renew(&self) -> Result<()> {
        self.hold_until(self.kernel.now() + limits::JOB_LEASE).await
    }

    pub(super) async fn give_up(&self) -> Result<()> {
        self.hold_until(self.kernel.now()).await
    }

    pub(super) fn is_held(&self, job: &str) -> bool {
        let held = self.held.lock();
        self.kernel.now() < held.until && held.jobs.contains(&job)
    }

    pub(super) fn watch(&self, job: &'static str) -> Lease<'_> {
        Lease {
            leases: self,
            job,
            was_held: self.is_held(job),
        }
    }

    async fn hold_until(&self, until: Timestamp) -> Result<()> {
        let now = self.kernel.now();
        let jobs = self
            .kernel
            .store
            .take_leases(&self.jobs, self.holder, now, until)
            .await?;
        metrics::gauge!("hoplet_jobs_held").set(jobs.len() as f64);
        *self.held.lock() = HeldLeases { jobs, until };
        Ok(())
    }
}

impl Lease<'_> {
    pub(crate) fn is_lost(&self) -> bool {
        self.was_held && !self.leases.is_held(self.job)
    }
}
