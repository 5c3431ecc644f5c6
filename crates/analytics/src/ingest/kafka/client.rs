//! Producing from the spool, and consuming into the store.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use futures_util::future::join_all;
use hoplet_db::{Error, Result};
use hoplet_domain::limits;
use metrics::counter;
use parking_lot::Mutex;
use rdkafka::consumer::{BaseConsumer, Consumer, ConsumerContext, Rebalance, StreamConsumer};
use rdkafka::error::{KafkaError, KafkaResult, RDKafkaErrorCode};
use rdkafka::message::BorrowedMessage;
use rdkafka::producer::{FutureProducer, FutureRecord, Producer};
use rdkafka::{ClientConfig, ClientContext, Message};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::KafkaConfig;
use super::message::{Assembler, messages};
use crate::ClickStore;
use crate::event::batch::{Batch, BatchId};

const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// No message times out, as a later one could then pass it. While Kafka is away, the spool fills
/// instead.
const PRODUCING: &[(&str, &str)] = &[
    ("enable.idempotence", "true"),
    ("enable.gapless.guarantee", "true"),
    ("message.timeout.ms", "0"),
    ("compression.type", "lz4"),
    ("linger.ms", "20"),
];
/// What is committed is only what has been marked, and that only once the store has it.
const CONSUMING: &[(&str, &str)] = &[
    ("group.id", "hoplet"),
    ("auto.offset.reset", "earliest"),
    ("enable.auto.offset.store", "false"),
    ("auto.commit.interval.ms", "1000"),
    ("session.timeout.ms", "10000"),
    ("queued.max.messages.kbytes", "16384"),
];

pub struct Kafka {
    config: KafkaConfig,
    producer: Mutex<FutureProducer>,
}

/// There is one for each partition. After a rebalance, reading starts again at what was committed.
#[derive(Default)]
struct Assemblers(Mutex<HashMap<i32, Assembler>>);

impl ClientContext for Assemblers {}

impl ConsumerContext for Assemblers {
    fn pre_rebalance(&self, _: &BaseConsumer<Self>, rebalance: &Rebalance<'_>) {
        if let Rebalance::Assign(partitions) | Rebalance::Revoke(partitions) = rebalance {
            for element in partitions.elements().iter() {
                self.0.lock().remove(&element.partition());
            }
        }
    }
}

impl Kafka {
    pub fn new(config: KafkaConfig) -> Result<Self, String> {
        counter!("hoplet_kafka_poison_total").increment(0);
        // The whole error is not shown, as it repeats the value.
        let cause = |error| match error {
            KafkaError::ClientConfig(_, _, name, _) => {
                format!("the option {name} or its value is not known")
            }
            other => other.to_string(),
        };
        Ok(Self {
            producer: Mutex::new(config.with(PRODUCING).create().map_err(cause)?),
            config,
        })
    }

    pub async fn ping(&self) -> Result<()> {
        let producer = self.producer.lock().clone();
        let topic = self.config.topic.clone();
        let ask = move || {
            producer
                .client()
                .fetch_metadata(Some(&topic), limits::HEALTH_TIMEOUT)
                .map(drop)
        };
        let answer = spawn_blocking(ask).await.map_err(Error::unreadable)?;
        answer.map_err(|error| Error::Refused(error.to_string()))
    }

    pub(crate) fn brokers(&self) -> &str {
        &self.config.brokers
    }

    /// Returns once the brokers have every message. One producer's all go to one partition, in
    /// order.
    pub(crate) async fn produce(&self, id: BatchId, batch: &Batch) -> Result<()> {
        let producer = self.producer.lock().clone();
        let key = id.source.to_string();
        let mut receipts = Vec::new();
        let mut failure = None;
        for (index, message) in messages(id, batch).enumerate() {
            let record = || {
                FutureRecord::to(&self.config.topic)
                    .key(&key)
                    .payload(&message)
            };
            failure = loop {
                match producer.send_result(record()) {
                    Ok(receipt) => {
                        receipts.push(receipt);
                        break None;
                    }
                    Err((KafkaError::MessageProduction(RDKafkaErrorCode::QueueFull), _)) => {
                        sleep(RETRY_PAUSE).await
                    }
                    Err((error, _)) => break Some(error),
                }
            };
            if failure.is_some() {
                break;
            }
            // This runs beside the visits.
            if index % 256 == 255 {
                tokio::task::yield_now().await;
            }
        }
        let refusals = join_all(receipts)
            .await
            .into_iter()
            .filter_map(|receipt| match receipt {
                Ok(delivery) => delivery.err().map(|(error, _)| error),
                Err(_) => Some(KafkaError::Canceled),
            });
        let Some(error) = refusals.chain(failure).next() else {
            counter!("hoplet_kafka_produced_total").increment(batch.clicks.len() as u64);
            return Ok(());
        };
        if producer.client().fatal_error().is_some()
            && let Ok(new) = self.config.with(PRODUCING).create()
        {
            *self.producer.lock() = new;
        }
        Err(Error::Refused(format!("Kafka: {error}")))
    }

    /// It runs for ever.
    pub(crate) async fn consume(&self, store: &ClickStore) {
        loop {
            if let Err(error) = self.consume_until_failure(store).await {
                tracing::warn!(%error, "cannot read from Kafka");
            }
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn consume_until_failure(&self, store: &ClickStore) -> KafkaResult<()> {
        let consumer = ClosingConsumer(Some(
            self.config
                .with(CONSUMING)
                .create_with_context(Assemblers::default())?,
        ));
        let Some(consumer) = &consumer.0 else {
            return Ok(());
        };
        consumer.subscribe(&[&self.config.topic])?;
        loop {
            let message = match consumer.recv().await {
                Ok(message) => message,
                Err(error) if consumer.client().fatal_error().is_some() => return Err(error),
                Err(error) => {
                    tracing::debug!(%error, "Kafka's client goes on by itself");
                    continue;
                }
            };
            let partition = message.partition();
            let offset = message.offset();
            let assemblers = &consumer.context().0;
            let added = assemblers
                .lock()
                .entry(partition)
                .or_default()
                .add(offset, message.payload().unwrap_or_default());
            match added {
                Ok(batches) if batches.is_empty() => {
                    tokio::task::consume_budget().await;
                    continue;
                }
                Ok(batches) => {
                    for (id, batch) in batches {
                        store_with_retries(store, id, &batch).await;
                    }
                }
                Err(cause) => self.set_aside(&message, &cause),
            }
            let safe = assemblers
                .lock()
                .entry(partition)
                .or_default()
                .safe_offset(offset + 1);
            // It takes the last offset that is done with, and fails if the partition has gone to
            // another worker.
            let _ = consumer.store_offset(&self.config.topic, partition, safe - 1);
        }
    }

    fn set_aside(&self, message: &BorrowedMessage<'_>, cause: &str) {
        let folder = &self.config.poison_folder;
        let name = format!("{}-{}", message.partition(), message.offset());
        let has_room = fs::create_dir_all(folder)
            .and_then(|()| fs::read_dir(folder))
            .is_ok_and(|files| files.count() < limits::POISON_FILES);
        let is_kept = has_room
            && fs::write(folder.join(&name), message.payload().unwrap_or_default()).is_ok();
        tracing::warn!(
            name,
            cause,
            is_kept,
            "a message from Kafka cannot be read, and is set aside"
        );
        counter!("hoplet_kafka_poison_total").increment(1);
    }
}

/// Dropping a consumer waits for its group, which must not hold up a thread that answers visits.
struct ClosingConsumer(Option<StreamConsumer<Assemblers>>);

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

async fn store_with_retries(store: &ClickStore, id: BatchId, batch: &Batch) {
    let mut has_warned = false;
    loop {
        match store.store(id, batch, batch.encode()).await {
            Ok(clicks) => return counter!("hoplet_clicks_stored_total").increment(clicks),
            Err(error) if !std::mem::replace(&mut has_warned, true) => {
                tracing::warn!(%error, "clicks are waiting in Kafka")
            }
            Err(_) => {}
        }
        counter!("hoplet_job_failures_total", "task" => "consume clicks").increment(1);
        sleep(RETRY_PAUSE).await;
    }
}

impl KafkaConfig {
    fn with(&self, defaults: &[(&str, &str)]) -> ClientConfig {
        let mut config = ClientConfig::new();
        config
            .set("bootstrap.servers", &self.brokers)
            .set("client.id", "hoplet");
        let ours = defaults
            .iter()
            .map(|(name, value)| (String::from(*name), String::from(*value)));
        config.extend(ours.chain(self.options.iter().cloned()));
        config
    }
}
