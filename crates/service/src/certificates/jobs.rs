//! What the certificates room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::room::{AcmeConfig, Certificates};
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Certificates {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        let Some(config) = self.acme() else {
            return Vec::new();
        };
        vec![
            Box::new(LoadCertificates {
                room: self.clone(),
                loaded_for_policy: Mutex::default(),
            }),
            Box::new(OrderCertificates {
                room: self.clone(),
                config: config.clone(),
                last_run: Mutex::default(),
            }),
        ]
    }
}

/// A new certificate or domain changes the policy, so neither job asks the database until that happens.
struct LoadCertificates {
    room: Arc<Certificates>,
    loaded_for_policy: Mutex<u64>,
}

#[async_trait(?Send)]
impl Job for LoadCertificates {
    fn name(&self) -> &'static str {
        "load certificates"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        limits::FEED_POLL_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let kernel = &self.room.kernel;
        if let Some(expiry) = self.room.served.first_expiry() {
            let seconds = expiry.duration_since(kernel.now()).as_secs_f64();
            metrics::gauge!("hoplet_certificate_seconds_left").set(seconds);
        }
        let generation = kernel.policy().generation;
        if generation != *self.loaded_for_policy.lock() {
            self.room.load().await?;
            *self.loaded_for_policy.lock() = generation;
        }
        Ok(())
    }
}

struct OrderCertificates {
    room: Arc<Certificates>,
    config: AcmeConfig,
    /// The generation of the policy that it saw, and the time at which the next order was due.
    last_run: Mutex<(u64, Timestamp)>,
}

#[async_trait(?Send)]
impl Job for OrderCertificates {
    fn name(&self) -> &'static str {
        "order certificates"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::FEED_LAG
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        let kernel = &self.room.kernel;
        let generation = kernel.policy().generation;
        let (seen_generation, due_at) = *self.last_run.lock();
        if generation != seen_generation || due_at <= kernel.now() {
            let due_at = self
                .room
                .order_due_certificates(&self.config, lease)
                .await?;
            *self.last_run.lock() = (generation, due_at);
        }
        Ok(())
    }
}
