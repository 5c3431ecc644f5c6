//! Whether each back end answers this node.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hoplet_analytics::Pipeline;
use hoplet_db::Result as Answer;
use hoplet_domain::{limits, named_enum};
use hoplet_redirect::Resolver;
use tokio::time::timeout;

use super::backup_schedule::BackupStatus;
use super::room::Operations;
use crate::kernel::{Actor, Permission, Result};

named_enum! {
    pub enum BackEnd {
        Database = "database",
        Clicks = "clicks",
        Replica = "replica",
        Redis = "redis",
        Kafka = "kafka",
        ClickHouse = "clickhouse",
    }
}

pub struct Health {
    /// Each back end that is in use has a check.
    pub checks: Vec<Check>,
    pub cache_bytes: u64,
    /// The time since this node last read the change feed.
    pub feed_lag: Duration,
    /// The bytes of the clicks that wait in the spool, and the age of the oldest.
    pub backlog: Option<(u64, Duration)>,
    /// It is `None` unless backups are scheduled.
    pub backups: Option<BackupHealth>,
    /// How many mails have failed and wait for another attempt, and the cause.
    pub failing_mails: Option<(u64, String)>,
}

pub struct BackupHealth {
    pub status: BackupStatus,
    /// No backup has been made for two intervals.
    pub is_overdue: bool,
}

pub struct Check {
    pub back_end: BackEnd,
    /// The address has no password, and is empty where there is no need to tell it.
    pub address: String,
    /// How long the answer took, or why there was none.
    pub outcome: Result<Duration, String>,
}

impl Operations {
    pub async fn health(
        &self,
        actor: &Actor,
        resolver: &Resolver,
        pipeline: &Pipeline,
    ) -> Result<Health> {
        actor.may(Permission::Administer)?;
        let databases = &self.kernel.config.databases;
        let replicas = resolver
            .replicas()
            .into_iter()
            .map(|(address, store)| async move {
                check(BackEnd::Replica, address, async {
                    Some(store.versions().await.map(drop))
                })
                .await
            });
        let (database, clicks, replicas, redis, kafka, clickhouse) = tokio::join!(
            check(BackEnd::Database, &databases.links, async {
                Some(self.kernel.store.versions().await.map(drop))
            }),
            check(BackEnd::Clicks, databases.clicks_location(), async {
                Some(self.kernel.clicks.ping().await)
            }),
            join_all(Vec::from_iter(replicas)),
            check(BackEnd::Redis, "", resolver.ping_redis()),
            check(
                BackEnd::Kafka,
                pipeline.kafka_brokers().unwrap_or_default(),
                pipeline.ping_kafka()
            ),
            check(
                BackEnd::ClickHouse,
                "",
                self.kernel.clicks.ping_clickhouse()
            ),
        );
        let checks = [database, clicks]
            .into_iter()
            .chain(replicas)
            .chain([redis, kafka, clickhouse]);
        Ok(Health {
            checks: checks.flatten().collect(),
            cache_bytes: self.kernel.caches.route_bytes(),
            feed_lag: self.kernel.caches.lag(self.kernel.now()),
            backlog: pipeline.backlog(),
            backups: self.backup_health().await,
            failing_mails: self.failing_mails().await,
        })
    }

    /// If they cannot be read, the check of the database tells the cause.
    async fn failing_mails(&self) -> Option<(u64, String)> {
        timeout(limits::HEALTH_TIMEOUT, self.kernel.store.failing_mails())
            .await
            .ok()?
            .ok()?
    }

    async fn backup_health(&self) -> Option<BackupHealth> {
        let schedule = self.config.backups.as_ref()?;
        let status = match timeout(limits::HEALTH_TIMEOUT, BackupStatus::read(&self.kernel)).await {
            Ok(Ok(status)) => status,
            // The check of the database tells the cause.
            Ok(Err(_)) | Err(_) => BackupStatus::default(),
        };
        Some(BackupHealth {
            is_overdue: status.age(self.kernel.now()) > schedule.interval.saturating_mul(2),
            status,
        })
    }
}

/// `ping` gives `None` for a back end that is not in use.
async fn check(
    back_end: BackEnd,
    address: impl ToString,
    ping: impl Future<Output = Option<Answer<()>>>,
) -> Option<Check> {
    let address = address.to_string();
    let started = Instant::now();
    let answer = timeout(limits::HEALTH_TIMEOUT, ping)
        .await
        .unwrap_or(Some(Err(hoplet_db::Error::TimedOut)))?;
    Some(Check {
        back_end,
        address,
        outcome: answer
            .map(|()| started.elapsed())
            .map_err(|error| error.to_string()),
    })
}
