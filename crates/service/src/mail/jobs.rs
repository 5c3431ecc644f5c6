//! What the mail room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;

use super::room::Mail;
use super::smtp::Smtp;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Mail {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        let Some(smtp) = &self.smtp else {
            return Vec::new();
        };
        vec![
            Box::new(SendMails(self.clone(), smtp.clone())),
            Box::new(WriteDigests(self.clone())),
        ]
    }
}

struct SendMails(Arc<Mail>, Arc<Smtp>);

#[async_trait(?Send)]
impl Job for SendMails {
    fn name(&self) -> &'static str {
        "send mails"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::MAIL_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.deliver(&self.1, lease).await
    }
}

struct WriteDigests(Arc<Mail>);

#[async_trait(?Send)]
impl Job for WriteDigests {
    fn name(&self) -> &'static str {
        "write digests"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::DIGEST_INTERVAL
    }

    async fn run(&self, lease: &Lease<'_>) -> Result<()> {
        self.0.write_digests(lease).await
    }
}
