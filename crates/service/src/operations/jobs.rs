//! What the operations room does in the background.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;
use hoplet_store::Lock;
use jiff::Timestamp;

use super::backup_schedule::{MakeBackups, ReportBackupAge};
use super::room::Operations;
use crate::kernel::{Job, Lease, Result, RunsOn};

impl Operations {
    pub(crate) fn jobs(self: &Arc<Self>) -> Vec<Box<dyn Job>> {
        let mut jobs: Vec<Box<dyn Job>> = vec![Box::new(SweepRecords(self.clone()))];
        if let Some(schedule) = &self.config.backups {
            jobs.push(Box::new(MakeBackups::new(
                self.kernel.clone(),
                schedule.clone(),
            )));
            jobs.push(Box::new(ReportBackupAge {
                kernel: self.kernel.clone(),
                schedule: schedule.clone(),
            }));
        }
        jobs
    }
}

/// It clears out everything old that is not a link or a click.
struct SweepRecords(Arc<Operations>);

#[async_trait(?Send)]
impl Job for SweepRecords {
    fn name(&self) -> &'static str {
        "sweep records"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        limits::SWEEP_INTERVAL
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let now = self.0.kernel.now();
        let audit_cutoff = now
            .checked_sub(self.0.config.keep_audit)
            .unwrap_or(Timestamp::MIN);
        // The transactions are short enough for creates to get in between.
        loop {
            let mut transaction = self.0.kernel.begin(Lock::Links).await?;
            let has_more_records =
                transaction.sweep_idempotency_records(now).await? == limits::SWEEP_BATCH_ROWS;
            transaction.commit().await?;

            let mut transaction = self.0.kernel.begin(Lock::None).await?;
            let has_more_entries = transaction.sweep_audit_log(audit_cutoff).await?;
            let has_more_changes = transaction
                .sweep_key_changes(now - limits::UNDO_RECORD_LIFETIME)
                .await?;
            let has_more_deliveries = transaction
                .sweep_deliveries(now - limits::DELIVERY_LIFETIME)
                .await?;
            let has_more_mails = transaction.sweep_mails(now - limits::MAIL_LIFETIME).await?;
            transaction.commit().await?;
            let has_more = [
                has_more_records,
                has_more_entries,
                has_more_changes,
                has_more_deliveries,
                has_more_mails,
            ];
            if !has_more.contains(&true) {
                break;
            }
        }
        let mut transaction = self.0.kernel.begin(Lock::Accounts).await?;
        transaction.sweep_reports(audit_cutoff).await?;
        transaction.sweep_tokens_and_invitations(now).await?;
        transaction.commit().await
    }
}
