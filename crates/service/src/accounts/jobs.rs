//! What the accounts room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;

use super::room::Accounts;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Accounts {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![Box::new(RecordKeyUse(self.clone()))]
    }
}

struct RecordKeyUse(Arc<Accounts>);

#[async_trait(?Send)]
impl Job for RecordKeyUse {
    fn name(&self) -> &'static str {
        "record key use"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryWritingNode
    }

    fn interval(&self) -> Duration {
        limits::KEY_USE_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.flush_key_uses().await
    }

    async fn stop(&self) -> Result<()> {
        self.0.flush_key_uses().await
    }
}
