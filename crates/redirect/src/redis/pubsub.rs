//! The channel on which nodes tell each other of changes, and of what their rate limits have
//! counted.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use hoplet_domain::limits;
use redis::{PushInfo, PushKind, Value, cmd};
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, broadcast};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::cache::Redis;
use crate::rates::Attempt;
use crate::{Clock, Limiters};

const WAITING_MESSAGES: usize = 256;

pub(crate) struct PubSub<'a> {
    pub redis: &'a Redis,
    /// A node knows its own messages by this random number.
    pub node: i64,
    pub limiters: &'a Limiters,
    pub clock: &'a Clock,
    pub own_changes: &'a Notify,
    pub other_changes: &'a Notify,
}

#[derive(Serialize, Deserialize)]
struct Message {
    sender: i64,
    has_changed: bool,
    attempts: Vec<Attempt>,
}

impl PubSub<'_> {
    /// Connects, again and again, and passes messages both ways.
    pub(crate) async fn run(&self) {
        let redis = self.redis;
        let is_up = metrics::gauge!("hoplet_redis_up");
        let mut has_warned = false;
        loop {
            is_up.set(0);
            let (sender, messages) = broadcast::channel(WAITING_MESSAGES);
            let connecting = redis.address.connect(&redis.prefix, sender);
            let cause = match timeout(limits::STATEMENT_TIMEOUT, connecting).await {
                Ok(Ok(connection)) => {
                    if !connection.has_channel {
                        tracing::warn!(
                            "Redis's user may not use channels, so only the cache is shared"
                        );
                    }
                    redis.failures.store(0, Ordering::Relaxed);
                    redis.connection.store(Some(Arc::new(connection)));
                    is_up.set(1);
                    tracing::info!("connected to Redis");
                    has_warned = false;
                    self.exchange_messages(messages).await;
                    redis.connection.store(None);
                    "it stopped answering".into()
                }
                Ok(Err(error)) => error.to_string(),
                Err(_) => "it did not answer in time".into(),
            };
            is_up.set(0);
            if !has_warned {
                tracing::warn!(cause, "going on without Redis");
                has_warned = true;
            }
            sleep(limits::REDIS_RECONNECT_INTERVAL).await;
        }
    }

    /// Returns when the connection has failed.
    async fn exchange_messages(&self, mut messages: broadcast::Receiver<PushInfo>) {
        let mut ticks = interval(limits::GOSSIP_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while self.redis.connection.load().is_some() {
            tokio::select! {
                () = self.redis.has_failed.notified() => {}
                () = self.own_changes.notified() => self.publish(true).await,
                _ = ticks.tick() => self.publish(false).await,
                Ok(push) = messages.recv() => {
                    if push.kind == PushKind::Disconnection {
                        return;
                    }
                    self.receive(&push);
                }
            }
        }
    }

    async fn publish(&self, has_changed: bool) {
        let attempts = self.limiters.take_attempts();
        let connection = self.redis.connection.load_full();
        let has_channel = connection.is_some_and(|connection| connection.has_channel);
        if !has_channel || (!has_changed && attempts.is_empty()) {
            return;
        }
        let message = Message {
            sender: self.node,
            has_changed,
            attempts,
        };
        let mut command = cmd("PUBLISH");
        command
            .arg(&self.redis.prefix)
            .arg(self.redis.seal("", &message));
        self.redis.ask::<()>(&command).await;
    }

    fn receive(&self, push: &PushInfo) {
        if let Some(Value::BulkString(bytes)) = push.data.get(1)
            && let Some(message) = self.redis.unseal::<Message>("", bytes)
            && message.sender != self.node
        {
            self.limiters
                .add_attempts(&message.attempts, self.clock.now());
            if message.has_changed {
                self.other_changes.notify_one();
            }
        }
    }
}
