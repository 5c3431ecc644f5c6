//! The cache that nodes share in Redis.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use arc_swap::ArcSwapOption;
use hoplet_domain::{NameKey, Route, limits};
use hoplet_store::FeedPosition;
use redis::{Cmd, FromRedisValue, Value, cmd};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;

use super::address::{Connection, RedisAddress, is_forbidden};

pub(crate) struct Redis {
    pub(super) address: RedisAddress,
    /// The prefix of the keys and the channel. Other installations and other releases, whose
    /// formats may differ, have others.
    pub(super) prefix: String,
    /// Signs what is stored, so that nobody with access to Redis alone can redirect a link.
    key: [u8; 32],
    pub(super) connection: ArcSwapOption<Connection>,
    pub(super) failures: AtomicU32,
    pub(super) has_failed: Notify,
    writes: Arc<Semaphore>,
}

impl Redis {
    pub(crate) fn new(address: RedisAddress, key: [u8; 32]) -> Self {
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

    /// The routes come with the position at which they were read.
    pub(crate) async fn routes(&self, key: &NameKey) -> Option<(FeedPosition, Vec<Route>)> {
        let name = self.name_of(key);
        let (number, stamp, routes) = self.unseal(
            &name,
            &self.ask::<Option<Vec<u8>>>(cmd("GET").arg(&name)).await??,
        )?;
        Some((FeedPosition { number, stamp }, routes))
    }

    /// An older entry may overwrite a newer one, which costs the next reader a query and nothing
    /// more.
    pub(crate) fn share_routes(
        self: &Arc<Self>,
        key: &NameKey,
        read_at: FeedPosition,
        routes: &[Route],
    ) {
        if self.connection.load().is_none() {
            return;
        }
        let Ok(slot) = self.writes.clone().try_acquire_owned() else {
            return;
        };
        let name = self.name_of(key);
        let mut set = cmd("SET");
        let redis = self.clone();
        set.arg(&name)
            .arg(self.seal(&name, &(read_at.number, read_at.stamp, routes)));
        set.arg("EX").arg(limits::REDIS_ENTRY_LIFETIME.as_secs());
        tokio::spawn(async move {
            redis.ask::<()>(&set).await;
            drop(slot);
        });
    }

    pub(crate) async fn ping(&self) -> hoplet_db::Result<()> {
        let answer = self.ask::<Value>(cmd("EXISTS").arg(&self.prefix)).await;
        answer
            .map(drop)
            .ok_or_else(|| hoplet_db::Error::Refused("it does not answer".into()))
    }

    pub(super) async fn ask<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        let connection = Connection::clone(self.connection.load().as_ref()?);
        let answer = match timeout(limits::REDIS_TIMEOUT, connection.query(command)).await {
            Ok(Ok(answer)) => Some(answer),
            // The connection is sound, and the other commands may be allowed.
            Ok(Err(error)) if is_forbidden(&error) => return None,
            _ => None,
        };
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

    pub(super) fn seal(&self, name: &str, value: &impl Serialize) -> Vec<u8> {
        let bytes = postcard::to_stdvec(value).unwrap_or_default();
        [self.signature(name, &bytes).as_bytes(), &bytes[..]].concat()
    }

    pub(super) fn unseal<T: DeserializeOwned>(&self, name: &str, sealed: &[u8]) -> Option<T> {
        let (signature, bytes) = sealed.split_first_chunk()?;
        if self.signature(name, bytes) != *signature {
            return None;
        }
        postcard::from_bytes(bytes).ok()
    }

    fn signature(&self, name: &str, bytes: &[u8]) -> blake3::Hash {
        blake3::Hasher::new_keyed(&self.key)
            .update(name.as_bytes())
            .update(b"\0")
            .update(bytes)
            .finalize()
    }
}
