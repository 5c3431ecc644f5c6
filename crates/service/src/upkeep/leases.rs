//! Which jobs this worker runs. Each job is also safe to run twice at once, so clocks need not agree.

use hoplet_domain::{limits, named_enum};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::{Node, Result};

named_enum! {
    /// Those that one worker does for all. Their names are stored.
    pub enum Job {
        AnnounceClicks = "announce clicks",
        AnnounceExpiries = "announce expiries",
        DeliverWebhooks = "deliver webhooks",
        InspectLinks = "inspect links",
        CopyTotals = "copy totals",
        ExpireClicks = "expire clicks",
        Purge = "purge the CDN",
        RollUp = "roll up clicks",
        Sweep = "sweep",
    }
}

/// The names of the jobs, and until when they are held.
#[derive(Default)]
pub(crate) struct Leases(Mutex<(Vec<&'static str>, Timestamp)>);

impl Node {
    pub async fn renew_leases(&self) -> Result<()> {
        self.hold_leases_until(self.service.now() + limits::JOB_LEASE)
            .await
    }

    /// Another worker can take over at once.
    pub async fn give_up_leases(&self) -> Result<()> {
        self.hold_leases_until(self.service.now()).await
    }

    pub fn runs(&self, job: Job) -> bool {
        let (names, until) = &*self.leases.0.lock();
        self.service.now() < *until && names.contains(&job.as_str())
    }

    /// For a job that can run for long: it turns false when a lease that is held now has been lost.
    pub(crate) fn watch_lease(&self, job: Job) -> impl Fn() -> bool {
        let was_held = self.runs(job);
        move || !was_held || self.runs(job)
    }

    async fn hold_leases_until(&self, until: Timestamp) -> Result<()> {
        let names: Vec<_> = Job::ALL.iter().map(|job| job.as_str()).collect();
        let held = self
            .service
            .store
            .take_leases(&names, self.id, self.service.now(), until)
            .await?;
        metrics::gauge!("hoplet_jobs_held").set(held.len() as f64);
        *self.leases.0.lock() = (held, until);
        Ok(())
    }
}
