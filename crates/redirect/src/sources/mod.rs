//! Where an uncached route comes from: Redis, a replica, the primary.
//!
//! The first two are believed only about a link that exists, and only if the history vouches for
//! the moment at which they read it. Whatever else they say or fail to say, the primary is asked.

mod reader;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use futures_util::future::join_all;
use hoplet_db::{Database, Location};
use hoplet_domain::{Code, NameKey, Route, best_match, limits};
use hoplet_store::{FeedPosition, Store};
use metrics::{counter, gauge, histogram};
use parking_lot::Mutex;

use self::reader::RouteReader;
use crate::redis::Redis;
use crate::{Caches, Result};

pub(crate) struct Sources {
    /// A lane of its own, so that redirects never queue behind the API.
    pub primary: RouteReader,
    pub redis: Option<Arc<Redis>>,
    replicas: Vec<Replica>,
    next_replica: AtomicUsize,
    caches: Arc<Caches>,
}

struct Replica {
    reader: RouteReader,
    /// This connection has a longer deadline, in which a first connection can be made.
    probe: Store,
    name: String,
    /// It has got at least this far. `None` while it does not answer.
    position: Mutex<Option<FeedPosition>>,
}

impl Sources {
    pub(crate) fn new(
        store: &Store,
        caches: Arc<Caches>,
        connections: u32,
        replicas: &[Location],
        redis: Option<Arc<Redis>>,
    ) -> Self {
        let replica = |location: &Location| {
            let store = Store::new(Database::lazy(
                location,
                connections,
                limits::REPLICA_TIMEOUT,
            ));
            Replica {
                probe: store.lane(1, limits::FEED_LAG),
                reader: RouteReader::start(store, connections, limits::REPLICA_TIMEOUT),
                name: location.to_string(),
                position: None.into(),
            }
        };
        let (primary, primary_connections) = store.lane_for_routes(connections);
        Self {
            primary: RouteReader::start(primary, primary_connections, limits::STATEMENT_TIMEOUT),
            redis,
            replicas: replicas.iter().map(replica).collect(),
            next_replica: 0.into(),
            caches,
        }
    }

    /// Without `is_history_current`, changes may have gone unnoticed for longer than is allowed.
    pub(crate) async fn read(
        &self,
        key: &NameKey,
        code: &Code,
        is_history_current: bool,
    ) -> Result<Vec<Route>> {
        if let Some(filter) = self
            .caches
            .filter
            .get()
            .filter(|filter| filter.is_probably_missing(key))
        {
            return Box::pin(filter.run_at_low_priority(self.read_primary(key, code))).await;
        }
        if is_history_current {
            if let Some(redis) = &self.redis
                && let Some((read_at, routes)) = Box::pin(redis.routes(key)).await
                && holds(&routes, code)
                && self.caches.history.lock().is_current_for(key, read_at)
            {
                counter!("hoplet_link_loads_total", "source" => "redis").increment(1);
                return Ok(routes);
            }
            if let Some(routes) = self.read_replica(key, code).await {
                return Ok(routes);
            }
        }
        self.read_primary(key, code).await
    }

    /// Returns each replica with its address.
    pub(crate) fn replicas(&self) -> Vec<(String, Store)> {
        self.replicas
            .iter()
            .map(|replica| (replica.name.clone(), replica.probe.clone()))
            .collect()
    }

    /// Notes how far each replica has got.
    pub(crate) async fn probe_replicas(&self) {
        let probe = async |replica: &Replica| {
            let position = replica
                .probe
                .versions()
                .await
                .map(|versions| versions.links);
            let was_up =
                std::mem::replace(&mut *replica.position.lock(), position.clone().ok()).is_some();
            gauge!("hoplet_replica_up", "replica" => replica.name.clone())
                .set(u8::from(position.is_ok()));
            match position {
                Ok(position) => {
                    let behind =
                        (self.caches.history.lock().head().number - position.number).max(0);
                    gauge!("hoplet_replica_lag_changes", "replica" => replica.name.clone())
                        .set(behind as f64);
                }
                Err(error) if was_up => {
                    tracing::warn!(replica = replica.name, %error, "a replica is left out")
                }
                Err(error) => {
                    tracing::debug!(replica = replica.name, %error, "a replica does not answer")
                }
            }
        };
        join_all(self.replicas.iter().map(probe).collect::<Vec<_>>()).await;
    }

    async fn read_replica(&self, key: &NameKey, code: &Code) -> Option<Vec<Route>> {
        let is_current = |read_at| {
            self.caches
                .history
                .lock()
                .is_replica_current_for(key, read_at)
        };
        let first = self
            .next_replica
            .fetch_add(1, Ordering::Relaxed)
            .checked_rem(self.replicas.len())?;
        let mut in_turn = self.replicas[first..].iter().chain(&self.replicas[..first]);
        let (replica, read_at) = in_turn.find_map(|replica| {
            Some((
                replica,
                (*replica.position.lock()).filter(|at| is_current(*at))?,
            ))
        })?;
        let Ok(routes) = replica.reader.routes(key).await else {
            *replica.position.lock() = None;
            return None;
        };
        (holds(&routes, code) && is_current(read_at))
            .then(|| self.found("replica", key, read_at, routes))
    }

    async fn read_primary(&self, key: &NameKey, code: &Code) -> Result<Vec<Route>> {
        let started = Instant::now();
        let read_at = self.caches.history.lock().head();
        let routes = self.primary.routes(key).await;
        histogram!("hoplet_link_load_seconds").record(started.elapsed());
        let routes = routes?;
        Ok(if holds(&routes, code) {
            self.found("primary", key, read_at, routes)
        } else {
            routes
        })
    }

    fn found(
        &self,
        source: &'static str,
        key: &NameKey,
        read_at: FeedPosition,
        routes: Vec<Route>,
    ) -> Vec<Route> {
        counter!("hoplet_link_loads_total", "source" => source).increment(1);
        // A guard's password hash and addresses are not for Redis.
        if let Some(redis) = self
            .redis
            .as_ref()
            .filter(|_| !routes.iter().any(Route::is_guarded))
        {
            redis.share_routes(key, read_at, &routes);
        }
        routes
    }
}

fn holds(routes: &[Route], code: &Code) -> bool {
    best_match(routes, code, |route| &route.name).is_some()
}
