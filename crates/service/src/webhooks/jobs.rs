//! What the webhooks room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;

use super::room::Webhooks;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Webhooks {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![
            Box::new(AnnounceClicks(self.clone())),
            Box::new(AnnounceExpiries(self.clone())),
            Box::new(DeliverWebhooks(self.clone())),
        ]
    }
}

struct AnnounceClicks(Arc<Webhooks>);

#[async_trait(?Send)]
impl Job for AnnounceClicks {
    fn name(&self) -> &'static str {
        "announce clicks"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::ANNOUNCEMENT_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.announce_clicks().await
    }
}

struct AnnounceExpiries(Arc<Webhooks>);

#[async_trait(?Send)]
impl Job for AnnounceExpiries {
    fn name(&self) -> &'static str {
        "announce expiries"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::ANNOUNCEMENT_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        self.0.announce_expiries().await
    }
}

struct DeliverWebhooks(Arc<Webhooks>);

#[async_trait(?Send)]
impl Job for DeliverWebhooks {
    fn name(&self) -> &'static str {
        "deliver webhooks"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::DELIVERY_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.deliver_webhooks(lease).await
    }
}
