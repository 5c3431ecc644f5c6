//! What the statistics room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;
use parking_lot::Mutex;

use super::room::Statistics;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Statistics {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![
            Box::new(ExpireClicks(self.clone())),
            Box::new(MergeSegments(self.clone())),
            Box::new(RollUpClicks {
                statistics: self.clone(),
                backlog: Mutex::default(),
            }),
        ]
    }
}

struct ExpireClicks(Arc<Statistics>);

#[async_trait(?Send)]
impl Job for ExpireClicks {
    fn name(&self) -> &'static str {
        "expire clicks"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::RETENTION_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.expire_clicks().await
    }
}

struct MergeSegments(Arc<Statistics>);

#[async_trait(?Send)]
impl Job for MergeSegments {
    fn name(&self) -> &'static str {
        "merge segments"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::MERGE_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let kernel = &self.0.kernel;
        Ok(kernel.clicks.merge_segments(kernel.now()).await?)
    }
}

struct RollUpClicks {
    statistics: Arc<Statistics>,
    backlog: Mutex<Backlog>,
}

#[async_trait(?Send)]
impl Job for RollUpClicks {
    fn name(&self) -> &'static str {
        "roll up clicks"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::ROLL_UP_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let is_idle = self.backlog.lock().is_idle;
        let enough = if is_idle {
            limits::IDLE_ROLL_UP_CLICKS
        } else {
            limits::ROLL_UP_CLICKS
        };
        let waiting_clicks = self.statistics.roll_up_clicks(enough).await?;
        let mut backlog = self.backlog.lock();
        backlog.is_idle = backlog.waiting_clicks == Some(waiting_clicks);
        backlog.waiting_clicks = Some(waiting_clicks);
        Ok(())
    }
}

/// What the last roll-up left behind.
#[derive(Default)]
struct Backlog {
    waiting_clicks: Option<u64>,
    /// No click has come since the run before it.
    is_idle: bool,
}
