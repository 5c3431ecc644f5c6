//! Kafka between the spool and the store.
//!
//! Each message names the batch that it came from, and the consumer puts batches together again. So
//! the store recognises a replay exactly as it does without Kafka, wherever the broker cuts or
//! repeats.

#[cfg(feature = "kafka")]
mod client;
#[cfg(feature = "kafka")]
mod consumer;
#[cfg(feature = "kafka")]
mod log;
#[cfg(any(test, feature = "kafka"))]
mod message;
#[cfg(feature = "kafka")]
mod partition;

use std::path::PathBuf;

#[cfg(not(feature = "kafka"))]
pub use self::absent::Kafka;
#[cfg(feature = "kafka")]
pub use self::client::Kafka;

#[derive(Clone)]
pub struct KafkaConfig {
    pub brokers: String,
    pub topic: String,
    /// Properties of librdkafka.
    pub options: Vec<(String, String)>,
    /// Messages that cannot be read are kept here.
    pub poison_folder: PathBuf,
}

#[cfg(not(feature = "kafka"))]
mod absent {
    use super::KafkaConfig;
    use crate::ClickStore;
    use crate::event::batch::Batch;
    use crate::event::batch::BatchId;

    pub enum Kafka {}

    impl Kafka {
        pub fn new(_: KafkaConfig) -> Result<Self, String> {
            Err("this build has no Kafka; build with --features kafka".into())
        }

        pub(crate) async fn produce(&self, _: BatchId, _: &Batch) -> hoplet_db::Result<()> {
            match *self {}
        }

        pub(crate) fn brokers(&self) -> &str {
            match *self {}
        }

        pub async fn ping(&self) -> hoplet_db::Result<()> {
            match *self {}
        }

        pub(crate) async fn consume(&self, _: &ClickStore) {
            match *self {}
        }
    }
}
