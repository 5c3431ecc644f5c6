//! Making backups on a schedule, and telling how old the last one is.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use async_trait::async_trait;
use hoplet_domain::limits;
use hoplet_store::{Lock, MailKind};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::runtime;
use tokio::sync::oneshot;
use tokio::time::sleep;

use super::backup_folder::BackupFolder;
use crate::kernel::{Error, Job, Kernel, Lease, Notice, Result, RunsOn};

const BOOKMARK: &str = "scheduled backups";

#[derive(Clone)]
pub struct BackupSchedule {
    pub folder: PathBuf,
    pub interval: Duration,
    /// It is at least 1.
    pub keep: usize,
}

/// It is in the database, as only the worker sees the folder. The fields' names are stored format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BackupStatus {
    pub last_made_at: Option<Timestamp>,
    /// The cause, if the last attempt has failed.
    pub failure: Option<String>,
}

pub(super) struct MakeBackups {
    kernel: Arc<Kernel>,
    schedule: BackupSchedule,
    has_failed: Mutex<bool>,
}

pub(super) struct ReportBackupAge {
    pub kernel: Arc<Kernel>,
    pub schedule: BackupSchedule,
}

impl BackupSchedule {
    fn check_interval(&self) -> Duration {
        self.interval.min(limits::BACKUP_CHECK_INTERVAL)
    }
}

impl BackupStatus {
    pub(super) async fn read(kernel: &Kernel) -> Result<Self> {
        Ok(kernel.store.bookmark(BOOKMARK).await?)
    }

    /// Until the first backup, the age counts from 1970, so that an alert on it fires.
    pub(super) fn age(&self, now: Timestamp) -> Duration {
        let age = now.duration_since(self.last_made_at.unwrap_or_default());
        age.try_into().unwrap_or_default()
    }
}

impl MakeBackups {
    pub(super) fn new(kernel: Arc<Kernel>, schedule: BackupSchedule) -> Self {
        Self {
            kernel,
            schedule,
            has_failed: Mutex::new(false),
        }
    }

    /// Returns when the current backup was made. The folder decides whether one is due, so a
    /// restart neither repeats one nor puts it off.
    async fn back_up_if_due(&self) -> Result<Timestamp> {
        let folder = BackupFolder::new(&self.schedule.folder, &self.kernel.secrets.code_key);
        let now = self.kernel.now();
        // One from the future was made while the clock was wrong.
        let is_current = |time: &Timestamp| {
            Duration::try_from(now.duration_since(*time))
                .is_ok_and(|age| age < self.schedule.interval)
        };
        if let Some(time) = folder.times()?.into_iter().find(is_current) {
            return Ok(time);
        }
        let config = self.kernel.config.clone();
        let keep = self.schedule.keep;
        let path = on_own_thread(async move || folder.add(&config, now, keep).await).await?;
        tracing::info!(path = %path.display(), "made a backup and verified it");
        Ok(now)
    }
}

#[async_trait(?Send)]
impl Job for MakeBackups {
    fn name(&self) -> &'static str {
        "make backups"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::OneWorker
    }

    fn interval(&self) -> Duration {
        self.schedule.check_interval()
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let outcome = self.back_up_if_due().await;
        *self.has_failed.lock() = outcome.is_err();
        let before = BackupStatus::read(&self.kernel).await?;
        let status = BackupStatus {
            last_made_at: outcome.as_ref().ok().copied().or(before.last_made_at),
            failure: outcome.as_ref().err().map(Error::to_string),
        };
        if status != before {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.set_bookmark(BOOKMARK, &status).await?;
            if let Some(cause) = status.failure {
                let notice = Notice {
                    kind: MailKind::FailedBackup,
                    topic: String::new(),
                    values: vec![("cause", cause)],
                };
                transaction.notify_administrators(&notice).await?;
            }
            transaction.commit().await?;
        }
        outcome.map(drop)
    }

    async fn pause(&self) {
        let pause = if *self.has_failed.lock() {
            self.schedule.interval.min(limits::BACKUP_RETRY_PAUSE)
        } else {
            self.interval()
        };
        sleep(pause).await;
    }
}

#[async_trait(?Send)]
impl Job for ReportBackupAge {
    fn name(&self) -> &'static str {
        "report the backup's age"
    }

    fn runs_on(&self) -> RunsOn {
        RunsOn::EveryNode
    }

    fn interval(&self) -> Duration {
        self.schedule.check_interval()
    }

    async fn run(&self, _: &Lease<'_>) -> Result<()> {
        let status = BackupStatus::read(&self.kernel).await?;
        metrics::gauge!("hoplet_backup_age_seconds").set(status.age(self.kernel.now()));
        metrics::gauge!("hoplet_backup_interval_seconds").set(self.schedule.interval);
        Ok(())
    }
}

/// Copying and hashing block for long. The runtime's own pool would also hold up a stop until they end.
async fn on_own_thread<T: Send + 'static>(
    work: impl AsyncFnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = oneshot::channel();
    let run = move || {
        let outcome = runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Error::internal)
            .and_then(|runtime| runtime.block_on(work()));
        let _ = sender.send(outcome);
    };
    thread::Builder::new()
        .name("backup".into())
        .spawn(run)
        .map_err(Error::internal)?;
    receiver.await.map_err(Error::internal)?
}
