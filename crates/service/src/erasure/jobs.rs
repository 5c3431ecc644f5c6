//! Finishing the erasures and the moves that a request has begun.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;
use hoplet_store::ClickTaskKind;

use super::room::Erasure;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Erasure {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![Box::new(FinishErasures(self.clone()))]
    }
}

struct FinishErasures(Arc<Erasure>);

#[async_trait(?Send)]
impl Job for FinishErasures {
    fn name(&self) -> &'static str {
        "finish erasures"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::CONVERSION_UPKEEP_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        let Erasure {
            kernel,
            conversions,
            ..
        } = self.0.as_ref();
        conversions.finish_erasures().await?;
        while !lease.is_lost()
            && let Some(task) = kernel.store.next_click_task(kernel.now()).await?
        {
            match task.kind {
                ClickTaskKind::Purge if task.passes == 0 => {
                    self.0.finish_purge(&task, None).await?
                }
                ClickTaskKind::Purge | ClickTaskKind::Erase => {
                    conversions.erase_clicks_in(&task).await?
                }
                ClickTaskKind::EraseWorkspace => {
                    conversions.erase_workspace(task.workspace).await?
                }
                ClickTaskKind::Move => conversions.finish_move(&task).await?,
            }
            conversions.end_pass(&task).await?;
        }
        Ok(())
    }
}
