//! Whether each back end answers this node.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hoplet_db::Result as Answer;
use hoplet_domain::{limits, named_enum};
use tokio::time::timeout;

use crate::access::Permission;
use crate::{Actor, Node, Result};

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
    /// Of the back ends that are in use.
    pub checks: Vec<Check>,
    pub cache_bytes: u64,
    /// Since this node last read the change feed.
    pub feed_lag: Duration,
    /// The bytes of the clicks that wait in the spool, and the age of the oldest.
    pub backlog: Option<(u64, Duration)>,
}

pub struct Check {
    pub back_end: BackEnd,
    /// Without a password. Empty where there is no need to tell.
    pub address: String,
    /// How long the answer took, or why there was none.
    pub outcome: Result<Duration, String>,
}

impl Node {
    pub async fn health(&self, actor: &Actor) -> Result<Health> {
        actor.may(Permission::Administer)?;
        let service = &self.service;
        let replicas = self
            .sources
            .replicas()
            .into_iter()
            .map(|(address, store)| async move {
                check(BackEnd::Replica, address, async {
                    Some(store.versions().await.map(drop))
                })
                .await
            });
        let (database, clicks, replicas, redis, kafka, clickhouse) = tokio::join!(
            check(BackEnd::Database, &service.config.database, async {
                Some(service.store.versions().await.map(drop))
            }),
            check(BackEnd::Clicks, service.config.clicks_location(), async {
                Some(service.clicks.ping().await)
            }),
            join_all(Vec::from_iter(replicas)),
            check(BackEnd::Redis, "", async {
                Some(self.sources.redis.as_ref()?.ping().await)
            }),
            check(
                BackEnd::Kafka,
                self.config
                    .kafka
                    .as_ref()
                    .map_or("", |kafka| &kafka.brokers),
                self.pipeline.ping_kafka()
            ),
            check(BackEnd::ClickHouse, "", service.clicks.ping_clickhouse()),
        );
        let checks = [database, clicks]
            .into_iter()
            .chain(replicas)
            .chain([redis, kafka, clickhouse]);
        Ok(Health {
            checks: checks.flatten().collect(),
            cache_bytes: service.memory.routes.bytes(),
            feed_lag: self.feed.lag(service.now()),
            backlog: self.pipeline.backlog(),
        })
    }
}

/// `ping` gives `None` for a back end that is not in use.
async fn check(
    back_end: BackEnd,
    address: impl ToString,
    ping: impl Future<Output = Option<Answer<()>>>,
) -> Option<Check> {
    let (address, started) = (address.to_string(), Instant::now());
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
