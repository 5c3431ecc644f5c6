//! What the links room does in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use hoplet_domain::limits;
use hoplet_redirect::Resolver;
use parking_lot::Mutex;

use super::cdn::Purger;
use super::room::Links;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Links {
    pub(crate) fn jobs(self: &Arc<Self>, resolver: Arc<Resolver>) -> Result<Vec<Box<dyn Job>>> {
        let purger = self.config.purge.clone().map(Purger::new).transpose()?;
        Ok(vec![
            Box::new(InspectLinks(self.clone())),
            Box::new(ReindexLinks {
                links: self.clone(),
                is_finished: false.into(),
            }),
            Box::new(RunBulkEdits(self.clone())),
            Box::new(SweepLinks(self.clone())),
            Box::new(SweepVisitedLinks {
                links: self.clone(),
                resolver,
            }),
            Box::new(PurgeCdn {
                links: self.clone(),
                purger,
            }),
            Box::new(CopyTotals {
                links: self.clone(),
                last_run_time: Mutex::default(),
            }),
        ])
    }
}

struct InspectLinks(Arc<Links>);

#[async_trait(?Send)]
impl Job for InspectLinks {
    fn name(&self) -> &'static str {
        "inspect links"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::INSPECTION_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.inspect_links(lease).await
    }
}

struct RunBulkEdits(Arc<Links>);

#[async_trait(?Send)]
impl Job for RunBulkEdits {
    fn name(&self) -> &'static str {
        "edit links in bulk"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::BULK_EDIT_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.run_bulk_edits(lease).await
    }
}

struct ReindexLinks {
    links: Arc<Links>,
    is_finished: AtomicBool,
}

#[async_trait(?Send)]
impl Job for ReindexLinks {
    fn name(&self) -> &'static str {
        "index links anew"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        if self.is_finished.load(Ordering::Relaxed) {
            limits::SWEEP_INTERVAL
        } else {
            limits::REINDEX_INTERVAL
        }
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let is_finished = self.links.reindex_links().await?;
        self.is_finished.store(is_finished, Ordering::Relaxed);
        Ok(())
    }
}

struct SweepLinks(Arc<Links>);

#[async_trait(?Send)]
impl Job for SweepLinks {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::SWEEP_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.sweep().await
    }
}

struct SweepVisitedLinks {
    links: Arc<Links>,
    resolver: Arc<Resolver>,
}

#[async_trait(?Send)]
impl Job for SweepVisitedLinks {
    fn name(&self) -> &'static str {
        "sweep visited links"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::VISITED_SWEEP_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let links = self.resolver.take_sweepable_links();
        if !links.is_empty() {
            self.links.sweep_batch(Some(&links)).await?;
        }
        Ok(())
    }
}

struct PurgeCdn {
    links: Arc<Links>,
    purger: Option<Purger>,
}

#[async_trait(?Send)]
impl Job for PurgeCdn {
    fn name(&self) -> &'static str {
        "purge the CDN"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::PURGE_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.links.purge_cdn(self.purger.as_ref()).await
    }
}

struct CopyTotals {
    links: Arc<Links>,
    last_run_time: Mutex<Duration>,
}

#[async_trait(?Send)]
impl Job for CopyTotals {
    fn name(&self) -> &'static str {
        "copy totals"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        // Sorting can lag, so under load the copy keeps to a small share of the time.
        (*self.last_run_time.lock() * 30).clamp(
            limits::TOTALS_COPY_INTERVAL,
            limits::LONGEST_TOTALS_COPY_INTERVAL,
        )
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let started = Instant::now();
        let outcome = self.links.copy_totals().await;
        *self.last_run_time.lock() = if outcome.is_ok() {
            started.elapsed()
        } else {
            Duration::ZERO
        };
        outcome
    }
}
