//! Consuming into the store.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use hoplet_domain::limits;
use metrics::counter;
use parking_lot::Mutex;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext, Rebalance, StreamConsumer};
use rdkafka::error::{KafkaError, KafkaResult};
use rdkafka::message::BorrowedMessage;
use rdkafka::{ClientContext, Message};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep, timeout};

use super::KafkaConfig;
use super::client::RETRY_PAUSE;
use super::log::Log;
use super::partition::Partition;
use crate::ClickStore;

/// What is committed is only what has been marked, and that only once the store has it.
const CONSUMING: &[(&str, &str)] = &[
    ("group.id", "hoplet"),
    ("auto.offset.reset", "earliest"),
    ("enable.auto.offset.store", "false"),
    ("auto.commit.interval.ms", "1000"),
    ("queued.max.messages.kbytes", "16384"),
];

/// With `group.protocol=consumer` the broker decides this, and the option is refused.
const CLASSIC_PROTOCOL: &[(&str, &str)] = &[("session.timeout.ms", "10000")];

/// After a rebalance, reading a partition starts again at what was committed.
#[derive(Default)]
struct Context {
    partitions: Mutex<HashMap<i32, Partition>>,
    log: Log,
}

impl ClientContext for Context {
    fn log(&self, level: RDKafkaLogLevel, facility: &str, cause: &str) {
        self.log.log(level, facility, cause);
    }

    fn error(&self, error: KafkaError, cause: &str) {
        self.log.error(error, cause);
    }
}

impl ConsumerContext for Context {
    fn pre_rebalance(&self, _: &BaseConsumer<Self>, rebalance: &Rebalance<'_>) {
        if let Rebalance::Assign(partitions) | Rebalance::Revoke(partitions) = rebalance {
            for element in partitions.elements().iter() {
                self.partitions.lock().remove(&element.partition());
            }
        }
    }
}

pub(super) async fn consume(config: &KafkaConfig, store: &ClickStore) {
    loop {
        if let Err(error) = consume_until_failure(config, store).await {
            tracing::warn!(%error, "cannot read from Kafka");
        }
        sleep(RETRY_PAUSE).await;
    }
}

async fn consume_until_failure(config: &KafkaConfig, store: &ClickStore) -> KafkaResult<()> {
    let mut client_config = config.with(CONSUMING);
    if client_config.get("group.protocol") != Some("consumer") {
        client_config = config.with(&[CONSUMING, CLASSIC_PROTOCOL].concat());
    }
    let consumer = ClosingConsumer(Some(client_config.create_with_context(Context::default())?));
    let Some(consumer) = &consumer.0 else {
        return Ok(());
    };
    consumer.subscribe(&[&config.topic])?;
    let mut last_error = None;
    loop {
        if let Err(error) = read_some(config, consumer).await {
            if consumer.client().fatal_error().is_some() {
                return Err(error);
            }
            if last_error.as_ref() != Some(&error) {
                tracing::warn!(%error, "cannot read from Kafka for now");
            }
            last_error = Some(error);
        }
        // Nothing polls the consumer meanwhile, so no rebalance can come between.
        let mut partitions = std::mem::take(&mut *consumer.context().partitions.lock());
        for (number, partition) in &mut partitions {
            if let Some(offset) = partition.store_batches(store).await {
                // It takes the last offset that is done with, and fails if the partition has gone to another worker.
                let _ = consumer.store_offset(&config.topic, *number, offset - 1);
            }
        }
        *consumer.context().partitions.lock() = partitions;
    }
}

/// Reads until the messages pause, or there are enough for a large insert.
async fn read_some(config: &KafkaConfig, consumer: &StreamConsumer<Context>) -> KafkaResult<()> {
    let deadline = Instant::now() + limits::KAFKA_STORE_INTERVAL;
    let mut patience = limits::KAFKA_STORE_INTERVAL;
    for _ in 0..limits::CLICK_BATCH_CLICKS {
        let Ok(message) = timeout(patience, consumer.recv()).await else {
            break;
        };
        let message = message?;
        let added = consumer
            .context()
            .partitions
            .lock()
            .entry(message.partition())
            .or_default()
            .add(message.offset(), message.payload().unwrap_or_default());
        if let Err(cause) = added {
            set_aside(config, &message, &cause);
        }
        if Instant::now() > deadline {
            break;
        }
        patience = limits::KAFKA_QUIET_TIME;
        tokio::task::consume_budget().await;
    }
    Ok(())
}

fn set_aside(config: &KafkaConfig, message: &BorrowedMessage<'_>, cause: &str) {
    let folder = &config.poison_folder;
    let name = format!("{}-{}", message.partition(), message.offset());
    let has_room = fs::create_dir_all(folder)
        .and_then(|()| fs::read_dir(folder))
        .is_ok_and(|files| files.count() < limits::POISON_FILES);
    let is_kept =
        has_room && fs::write(folder.join(&name), message.payload().unwrap_or_default()).is_ok();
    tracing::warn!(
        name,
        cause,
        is_kept,
        "a message from Kafka cannot be read, and is set aside"
    );
    counter!("hoplet_kafka_poison_total").increment(1);
}

/// Dropping a consumer waits for its group, which must not hold up a thread that answers visits.
struct ClosingConsumer(Option<StreamConsumer<Context>>);

impl Drop for ClosingConsumer {
    fn drop(&mut self) {
        let consumer = self.0.take();
        let closing = std::thread::spawn(move || drop(consumer));
        // A shutdown waits for this, so that the last offsets are committed, but not for a broker
        // that is away.
        spawn_blocking(move || {
            let steps = limits::LOCK_TIMEOUT.as_millis() / 20;
            for _ in 0..steps {
                if closing.is_finished() {
                    break;
                }
                std::thread::sleep(Duration::from_millis(20));
            }
        });
    }
}
