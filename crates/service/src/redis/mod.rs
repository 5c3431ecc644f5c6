//! Redis or Valkey: a cache that nodes share, and a channel on which they tell each other things.
//!
//! Nothing depends on it. After a few failures in a row its connection is dropped, and until a new one
//! works no request waits for it.

mod address;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use arc_swap::ArcSwapOption;
use hoplet_domain::{NameKey, Route, limits};
use hoplet_store::FeedPosition;
use redis::{Cmd, FromRedisValue, PushInfo, PushKind, Value, cmd};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, Semaphore, broadcast};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use self::address::Connection;
pub use self::address::RedisAddress;
use crate::Node;
use crate::rates::Attempt;

const WAITING_MESSAGES: usize = 256;

pub(crate) struct Redis {
    address: RedisAddress,
    /// Of keys and the channel. Other installations and other releases, whose formats may differ, have others.
    prefix: String,
    /// Signs what is stored, so that nobody with access to Redis alone can redirect a link.
    key: [u8; 32],
    connection: ArcSwapOption<Connection>,
    failures: AtomicU32,
    has_failed: Notify,
    writes: Arc<Semaphore>,
}

#[derive(Serialize, Deserialize)]
struct Message {
    sender: i64,
    has_changed: bool,
    attempts: Vec<Attempt>,
}

impl Redis {
    pub(crate) fn new(address: RedisAddress, key: [u8; 32]) -> Self {
        crate::outbound::prepare_tls();
        Self {
            address,
            prefix: format!(
                "hoplet:{}:{}",
                &blake3::hash(&key).to_hex()[..8],
                env!("CARGO_PKG_VERSION")
            ),
            key,
            connection: ArcSwapOption::empty(),
            failures: 0.into(),
            has_failed: Notify::new(),
            writes: Arc::new(Semaphore::new(limits::REDIS_WRITES)),
        }
    }

    /// With the position at which they were read.
    pub(crate) async fn routes(&self, key: &NameKey) -> Option<(FeedPosition, Vec<Route>)> {
        let name = self.name_of(key);
        let (number, stamp, routes) = self.unseal(
            &name,
            &self.ask::<Option<Vec<u8>>>(cmd("GET").arg(&name)).await??,
        )?;
        Some((FeedPosition { number, stamp }, routes))
    }

    /// An older entry may overwrite a newer one, which costs the next reader a query and nothing more.
    pub(crate) fn share_routes(
        self: &Arc<Self>,
        key: &NameKey,
        read_at: FeedPosition,
        routes: &[Route],
    ) {
        let (Some(_), Ok(slot)) = (
            &*self.connection.load(),
            self.writes.clone().try_acquire_owned(),
        ) else {
            return;
        };
        let (name, mut set, redis) = (self.name_of(key), cmd("SET"), self.clone());
        set.arg(&name)
            .arg(self.seal(&name, &(read_at.number, read_at.stamp, routes)));
        set.arg("EX").arg(limits::REDIS_ENTRY_LIFETIME.as_secs());
        tokio::spawn(async move { (redis.ask::<()>(&set).await, slot) });
    }

    pub(crate) async fn ping(&self) -> hoplet_db::Result<()> {
        let answer = self.ask::<Value>(cmd("EXISTS").arg(&self.prefix)).await;
        answer
            .map(drop)
            .ok_or_else(|| hoplet_db::Error::Refused("it does not answer".into()))
    }

    async fn ask<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        let connection = Connection::clone(self.connection.load().as_ref()?);
        let answer = timeout(limits::REDIS_TIMEOUT, connection.query(command))
            .await
            .ok()
            .and_then(Result::ok);
        if answer.is_some() {
            self.failures.store(0, Ordering::Relaxed);
        } else if self.failures.fetch_add(1, Ordering::Relaxed) + 1 >= limits::REDIS_FAILURES {
            self.connection.store(None);
            self.has_failed.notify_one();
        }
        answer
    }

    fn name_of(&self, key: &NameKey) -> String {
        format!("{}:{}:{}", self.prefix, key.domain.0, key.folded)
    }

    fn seal(&self, name: &str, value: &impl Serialize) -> Vec<u8> {
        let bytes = postcard::to_stdvec(value).unwrap_or_default();
        [self.signature(name, &bytes).as_bytes(), &bytes[..]].concat()
    }

    fn unseal<T: DeserializeOwned>(&self, name: &str, sealed: &[u8]) -> Option<T> {
        let (signature, bytes) = sealed.split_first_chunk()?;
        (self.signature(name, bytes) == *signature).then(|| postcard::from_bytes(bytes).ok())?
    }

    fn signature(&self, name: &str, bytes: &[u8]) -> blake3::Hash {
        blake3::Hasher::new_keyed(&self.key)
            .update(name.as_bytes())
            .update(b"\0")
            .update(bytes)
            .finalize()
    }
}

impl RedisAddress {
    pub(crate) async fn probe(&self) -> Result<(), String> {
        crate::outbound::prepare_tls();
        self.connect("hoplet:doctor", broadcast::channel(1).0)
            .await
            .map(drop)
            .map_err(|error| error.to_string())
    }
}

impl Node {
    /// Connects, again and again, and passes messages both ways. It ends at once without Redis.
    pub async fn keep_in_touch(&self) {
        let Some(redis) = &self.sources.redis else {
            return;
        };
        let (is_up, mut has_warned) = (metrics::gauge!("hoplet_redis_up"), false);
        loop {
            is_up.set(0);
            let (sender, messages) = broadcast::channel(WAITING_MESSAGES);
            let connected = timeout(
                limits::STATEMENT_TIMEOUT,
                redis.address.connect(&redis.prefix, sender),
            )
            .await;
            let cause = match connected {
                Ok(Ok(connection)) => {
                    redis.failures.store(0, Ordering::Relaxed);
                    redis.connection.store(Some(Arc::new(connection)));
                    is_up.set(1);
                    tracing::info!("connected to Redis");
                    has_warned = false;
                    self.converse(redis, messages).await;
                    redis.connection.store(None);
                    "it stopped answering".into()
                }
                Ok(Err(error)) => error.to_string(),
                Err(_) => "it did not answer in time".into(),
            };
            is_up.set(0);
            if !std::mem::replace(&mut has_warned, true) {
                tracing::warn!(cause, "going on without Redis");
            }
            sleep(limits::REDIS_RECONNECT_INTERVAL).await;
        }
    }

    /// Returns when the connection has failed.
    async fn converse(&self, redis: &Redis, mut messages: broadcast::Receiver<PushInfo>) {
        let (limiters, mut ticks) = (&self.service.limiters, interval(limits::GOSSIP_INTERVAL));
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while redis.connection.load().is_some() {
            let has_changed = tokio::select! {
                () = redis.has_failed.notified() => continue,
                () = self.service.memory.has_changed.notified() => true,
                _ = ticks.tick() => false,
                Ok(push) = messages.recv() => {
                    if push.kind == PushKind::Disconnection {
                        return;
                    }
                    let Some(Value::BulkString(bytes)) = push.data.get(1) else { continue };
                    let message = redis.unseal::<Message>("", bytes).filter(|message| message.sender != self.id);
                    if let Some(Message { has_changed, attempts, .. }) = message {
                        limiters.add_attempts(&attempts, self.service.now());
                        has_changed.then(|| self.feed.hurry.notify_one());
                    }
                    continue;
                }
            };
            let message = Message {
                sender: self.id,
                has_changed,
                attempts: limiters.take_attempts(),
            };
            if has_changed || !message.attempts.is_empty() {
                redis
                    .ask::<()>(
                        cmd("PUBLISH")
                            .arg(&redis.prefix)
                            .arg(redis.seal("", &message)),
                    )
                    .await;
            }
        }
    }
}
