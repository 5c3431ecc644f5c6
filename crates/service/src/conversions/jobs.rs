//! What the conversions room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;

use super::Conversions;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Conversions {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        vec![
            Box::new(ReportConversions(self.clone())),
            Box::new(RetryStripeEvents(self.clone())),
        ]
    }
}

struct ReportConversions(Arc<Conversions>);

#[async_trait(?Send)]
impl Job for ReportConversions {
    fn name(&self) -> &'static str {
        "report conversions"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::CONVERSION_SUMMARY_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.update_reports(lease).await
    }
}

struct RetryStripeEvents(Arc<Conversions>);

#[async_trait(?Send)]
impl Job for RetryStripeEvents {
    fn name(&self) -> &'static str {
        "retry Stripe events"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::CONVERSION_UPKEEP_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.retry_stripe_events(lease).await
    }
}
