//! Passing librdkafka's log on. It retries a wrong password or a refused certificate for ever, and says so only there.

use std::sync::Arc;

use parking_lot::Mutex;
use rdkafka::ClientContext;
use rdkafka::config::RDKafkaLogLevel;
use rdkafka::error::{KafkaError, RDKafkaErrorCode};

/// It keeps the last error, as a request that times out does not tell why.
#[derive(Clone, Default)]
pub(super) struct Log(Arc<Mutex<Option<String>>>);

impl Log {
    pub(super) fn last_error(&self) -> Option<String> {
        self.0.lock().clone()
    }
}

impl ClientContext for Log {
    fn log(&self, level: RDKafkaLogLevel, facility: &str, cause: &str) {
        match level {
            // Each client warns of the options that are meant for the other.
            _ if facility == "CONFWARN" => tracing::debug!(cause, "Kafka"),
            RDKafkaLogLevel::Notice | RDKafkaLogLevel::Info | RDKafkaLogLevel::Debug => {
                tracing::debug!(facility, cause, "Kafka");
            }
            _ => tracing::warn!(facility, cause, "Kafka reports a problem"),
        }
    }

    /// The log has had the same text.
    fn error(&self, error: KafkaError, cause: &str) {
        if error.rdkafka_error_code() != Some(RDKafkaErrorCode::AllBrokersDown) {
            *self.0.lock() = Some(cause.into());
        }
    }
}
