//! Producing from the spool.

use std::time::Duration;

use futures_util::future::join_all;
use hoplet_db::{Error, Result};
use hoplet_domain::limits;
use metrics::counter;
use parking_lot::Mutex;
use rdkafka::ClientConfig;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::{KafkaError, KafkaResult, RDKafkaErrorCode};
use rdkafka::producer::future_producer::Delivery;
use rdkafka::producer::{DeliveryFuture, FutureProducer, FutureRecord, Producer};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::KafkaConfig;
use super::log::Log;
use super::message::messages;
use crate::ClickStore;
use crate::event::batch::{Batch, BatchId};

pub(super) const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// No message times out, as a later one could then pass it. While Kafka is away, the spool fills
/// instead.
const PRODUCING: &[(&str, &str)] = &[
    ("enable.idempotence", "true"),
    ("enable.gapless.guarantee", "true"),
    ("message.timeout.ms", "0"),
    ("compression.type", "lz4"),
    ("linger.ms", "20"),
];

pub struct Kafka {
    config: KafkaConfig,
    log: Log,
    producer: Mutex<FutureProducer<Log>>,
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
        let log = Log::default();
        let producer = config.with(PRODUCING).create_with_context(log.clone());
        Ok(Self {
            producer: Mutex::new(producer.map_err(cause)?),
            config,
            log,
        })
    }

    /// It also fails if the topic is missing or forbidden.
    pub async fn ping(&self) -> Result<()> {
        let producer = self.producer.lock().clone();
        let topic = self.config.topic.clone();
        let log = self.log.clone();
        let ask = move || {
            let metadata = producer
                .client()
                .fetch_metadata(Some(&topic), limits::HEALTH_TIMEOUT)
                .map_err(|error| log.last_error().unwrap_or_else(|| error.to_string()))?;
            match metadata.topics().iter().find_map(|topic| topic.error()) {
                Some(code) => Err(format!(
                    "the topic {topic}: {}",
                    RDKafkaErrorCode::from(code)
                )),
                None => Ok(()),
            }
        };
        let answer = spawn_blocking(ask).await.map_err(Error::unreadable)?;
        answer.map_err(Error::Refused)
    }

    pub(crate) fn brokers(&self) -> &str {
        &self.config.brokers
    }

    /// Returns once the brokers have every message.
    pub(crate) async fn produce(&self, id: BatchId, batch: &Batch) -> Result<()> {
        let producer = self.producer.lock().clone();
        let Err(error) = self.send_batch(&producer, id, batch).await else {
            counter!("hoplet_kafka_produced_total").increment(batch.clicks.len() as u64);
            return Ok(());
        };
        if producer.client().fatal_error().is_some()
            && let Ok(new) = self
                .config
                .with(PRODUCING)
                .create_with_context(self.log.clone())
        {
            *self.producer.lock() = new;
        }
        Err(Error::Refused(format!("Kafka: {error}")))
    }

    /// It runs for ever.
    pub(crate) async fn consume(&self, store: &ClickStore) {
        super::consumer::consume(&self.config, store).await;
    }

    /// The key moves to another partition when partitions are added, and a batch that is split over
    /// two cannot be put together. So the rest follows the first message.
    async fn send_batch(
        &self,
        producer: &FutureProducer<Log>,
        id: BatchId,
        batch: &Batch,
    ) -> KafkaResult<()> {
        let key = id.source.to_string();
        let mut messages = messages(id, batch);
        let Some(first) = messages.next() else {
            return Ok(());
        };
        let record = FutureRecord::to(&self.config.topic)
            .key(&key)
            .payload(&first);
        let partition = delivery(enqueue(producer, record).await?).await?.partition;
        let mut receipts = Vec::new();
        for (index, message) in messages.enumerate() {
            let record = FutureRecord::to(&self.config.topic)
                .key(&key)
                .payload(&message);
            receipts.push(delivery(
                enqueue(producer, record.partition(partition)).await?,
            ));
            // This runs beside the visits.
            if index % 256 == 255 {
                tokio::task::yield_now().await;
            }
        }
        for outcome in join_all(receipts).await {
            outcome?;
        }
        Ok(())
    }
}

async fn enqueue(
    producer: &FutureProducer<Log>,
    mut record: FutureRecord<'_, String, Vec<u8>>,
) -> KafkaResult<DeliveryFuture> {
    loop {
        match producer.send_result(record) {
            Ok(receipt) => return Ok(receipt),
            Err((KafkaError::MessageProduction(RDKafkaErrorCode::QueueFull), returned)) => {
                record = returned
            }
            Err((error, _)) => return Err(error),
        }
        sleep(RETRY_PAUSE).await;
    }
}

async fn delivery(receipt: DeliveryFuture) -> KafkaResult<Delivery> {
    let outcome = receipt.await.map_err(|_| KafkaError::Canceled)?;
    outcome.map_err(|(error, _)| error)
}

impl KafkaConfig {
    pub(super) fn with(&self, defaults: &[(&str, &str)]) -> ClientConfig {
        let mut config = ClientConfig::new();
        config
            .set("bootstrap.servers", &self.brokers)
            .set("client.id", "hoplet")
            .set_log_level(RDKafkaLogLevel::Debug);
        let ours = defaults
            .iter()
            .map(|(name, value)| (String::from(*name), String::from(*value)));
        config.extend(ours.chain(self.options.iter().cloned()));
        config
    }
}
