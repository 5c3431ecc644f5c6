//! A lane's connections.
//!
//! A direct connection belongs to one lane, and has that lane's settings. Through a pooler, each
//! transaction may get another session, so it brings its own settings. All lanes then share their
//! connections, as a pooler in session mode has few to give.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::future::select_ok;
use hoplet_domain::limits;
use parking_lot::Mutex;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnectOptions, PgPool, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, Postgres, Row};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use super::Hosts;
use crate::database::pool_options;
use crate::dialect::postgres_settings;
use crate::{Error, Result};

/// The driver names a time zone and a date style when it connects. A pooler opens the session by
/// itself, so there they do not come from the client.
const PROBE: &str = "SELECT pg_is_in_recovery() AS is_standby,
    EXISTS (SELECT FROM pg_settings WHERE name IN ('TimeZone', 'DateStyle') AND source <> 'client') AS is_pooled";

/// A pool may replace a connection before the hosts are searched again, and the former primary may be back as a standby by then.
/// With the code of a refused write, the error also closes the connection.
const REQUIRE_PRIMARY: &str = "DO $$ BEGIN IF pg_is_in_recovery() THEN RAISE 'this host is no longer the primary' USING ERRCODE = 'read_only_sql_transaction'; END IF; END $$";

#[derive(Clone)]
pub(crate) struct Pool {
    server: Arc<Server>,
    direct: PgPool,
    /// These bound the lane's part of the shared connections.
    permits: Arc<Semaphore>,
    transaction_settings: Arc<str>,
}

pub(crate) struct Lease {
    pub connection: PoolConnection<Postgres>,
    /// It is `None` on a direct connection.
    pub transaction_settings: Option<Arc<str>>,
    _permit: Option<OwnedSemaphorePermit>,
}

/// What the lanes have in common.
struct Server {
    hosts: Hosts,
    /// The host that was found last.
    found: Mutex<Option<Found>>,
    searching: tokio::sync::Mutex<()>,
    is_pooled: AtomicBool,
    shared: PgPool,
}

#[derive(Clone, Copy)]
struct Found {
    host: usize,
    at: Instant,
}

impl Pool {
    pub(crate) fn new(hosts: Hosts, connections: u32, statement_timeout: Duration) -> Self {
        let server = Server {
            shared: PgPoolOptions::new()
                .max_connections(limits::POOLED_CONNECTIONS)
                .max_lifetime(limits::CONNECTION_LIFETIME)
                .connect_lazy_with(hosts.0[0].clone()),
            hosts,
            found: Mutex::default(),
            searching: Default::default(),
            is_pooled: AtomicBool::new(false),
        };
        Self::on(Arc::new(server), connections, statement_timeout)
    }

    pub(crate) fn lane(&self, connections: u32, statement_timeout: Duration) -> Self {
        Self::on(self.server.clone(), connections, statement_timeout)
    }

    fn on(server: Arc<Server>, connections: u32, statement_timeout: Duration) -> Self {
        let settings = |scope| {
            let settings = postgres_settings(scope, statement_timeout);
            if server.hosts.0.len() > 1 {
                format!("{settings}; {REQUIRE_PRIMARY}")
            } else {
                settings
            }
        };
        Self {
            direct: pool_options(connections, settings("SESSION"))
                .connect_lazy_with(server.hosts.0[0].clone()),
            permits: Arc::new(Semaphore::new(connections as usize)),
            transaction_settings: settings("LOCAL").into(),
            server,
        }
    }

    pub(crate) async fn probe(&self) -> Result<()> {
        self.server.search().await.map(drop)
    }

    pub(crate) async fn acquire(&self) -> Result<Lease> {
        if self.server.found.lock().is_none() {
            self.server.search().await?;
        }
        if !self.server.is_pooled.load(Ordering::Relaxed) {
            return Ok(Lease {
                connection: self.server.acquire_from(&self.direct).await?,
                transaction_settings: None,
                _permit: None,
            });
        }
        let permit = self.permits.clone().acquire_owned().await;
        let permit = permit.map_err(|_| sqlx::Error::PoolClosed)?;
        let shared = &self.server.shared;
        // The feed is read several times a second, so what a burst has opened is soon closed again.
        if shared.num_idle() > limits::IDLE_POOLED_CONNECTIONS
            && let Some(mut spare) = shared.try_acquire()
        {
            spare.close_on_drop();
        }
        Ok(Lease {
            connection: self.server.acquire_from(shared).await?,
            transaction_settings: Some(self.transaction_settings.clone()),
            _permit: Some(permit),
        })
    }

    /// The shared connections end with the last lane.
    pub(crate) async fn close(&self) {
        self.permits.close();
        self.direct.close().await;
    }
}

impl Server {
    async fn acquire_from(&self, pool: &PgPool) -> Result<PoolConnection<Postgres>> {
        let will_connect =
            pool.num_idle() == 0 && pool.size() < pool.options().get_max_connections();
        if self.hosts.0.len() > 1 && will_connect {
            pool.set_connect_options(self.search().await?.clone());
        }
        Ok(pool.acquire().await?)
    }

    /// Of several hosts, it finds the primary. A single one may be a replica.
    async fn search(&self) -> Result<&PgConnectOptions> {
        let _alone = self.searching.lock().await;
        if let Some(found) = *self.found.lock()
            && found.at.elapsed() < limits::PRIMARY_SEARCH_INTERVAL
        {
            return Ok(&self.hosts.0[found.host]);
        }
        let probes = self.hosts.0.iter().enumerate().map(|(host, options)| {
            Box::pin(async move {
                let mut connection = options.connect().await?;
                let row = connection.fetch_one(PROBE).await?;
                connection.close().await?;
                if self.hosts.0.len() > 1 && row.try_get("is_standby")? {
                    return Err(no_primary());
                }
                Ok((host, row.try_get::<bool, _>("is_pooled")?))
            })
        });
        let ((host, is_pooled), _) = select_ok(probes).await?;
        self.is_pooled.fetch_or(is_pooled, Ordering::Relaxed);
        *self.found.lock() = Some(Found {
            host,
            at: Instant::now(),
        });
        Ok(&self.hosts.0[host])
    }
}

/// It counts as an outage, as a failover may be under way.
fn no_primary() -> Error {
    sqlx::Error::Io(std::io::Error::other(
        "none of the hosts answers as the primary",
    ))
    .into()
}
