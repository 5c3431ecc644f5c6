//! What the abuse room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;

use super::room::Abuse;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Abuse {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![Box::new(ReloadThreatLists(self.clone()))]
    }
}

struct ReloadThreatLists(Arc<Abuse>);

#[async_trait(?Send)]
impl Job for ReloadThreatLists {
    fn name(&self) -> &'static str {
        "reload threat lists"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::THREAT_FILE_POLL_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        // The failure is logged here, as the next run finds the file unchanged and would pass for a
        // recovery.
        if let Err(error) = self.0.reload_threat_files().await {
            tracing::warn!(%error, "a threat list stays as it was");
        }
        Ok(())
    }
}
