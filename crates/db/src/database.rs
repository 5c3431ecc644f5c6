//! Connection pools.

use std::time::Duration;

use hoplet_domain::limits;
use sea_query::{Expr, Query, SelectStatement};
use sqlx::pool::PoolOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection as _, Executor, MySql};
use tokio::time::{Instant, timeout, timeout_at};

use crate::connection::Raw;
use crate::dialect::mysql_settings;
use crate::location::Options;
use crate::server::Server;
use crate::{Connection, Dialect, Error, Location, Result, Row, postgres, sqlite};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A reader's cache is emptied by every write, so a large one seldom pays.
const SQLITE_READER_CACHE_KIB: u32 = 1_000;
/// Thousands of look-ups come between two writes, and share the upper pages of the same two trees.
const SQLITE_LOOKUP_CACHE_KIB: u32 = 8_000;

/// A pool of connections and the time that each statement on them may take. Clones share the pool.
#[derive(Clone)]
pub struct Database {
    location: Location,
    pool: Pool,
    /// SQLite has one writer, shared by every lane, so that writes queue here rather than spin on
    /// the file's lock.
    sqlite_writer: Option<Pool>,
    statement_timeout: Duration,
}

#[derive(Clone)]
enum Pool {
    Sqlite(sqlite::Pool),
    Postgres(postgres::Pool),
    MySql(sqlx::Pool<MySql>),
}

impl Database {
    /// Connects once, so that a wrong address or password fails here with its own message.
    pub async fn open(location: &Location, connections: u32) -> Result<Self> {
        let database = Self::lazy(location, connections, limits::STATEMENT_TIMEOUT);
        let probe = async {
            match &database.pool {
                Pool::Sqlite(pool) => {
                    pool.acquire().await?;
                }
                Pool::Postgres(pool) => pool.probe().await?,
                Pool::MySql(pool) => pool.connect_options().connect().await?.close().await?,
            }
            Ok::<_, Error>(())
        };
        timeout(CONNECT_TIMEOUT, Box::pin(probe)).await??;
        Ok(database)
    }

    /// Connects when it is first used.
    pub fn lazy(location: &Location, connections: u32, statement_timeout: Duration) -> Self {
        let writer_cache_kib = match &location.0 {
            Options::Sqlite(file) => Some(file.writer_cache_kib),
            _ => None,
        };
        Self {
            location: location.clone(),
            pool: Pool::new(
                location,
                connections,
                statement_timeout,
                SQLITE_READER_CACHE_KIB,
            ),
            sqlite_writer: writer_cache_kib
                .map(|cache_kib| Pool::new(location, 1, statement_timeout, cache_kib)),
            statement_timeout,
        }
    }

    /// The same database through connections of its own, so that one kind of work cannot starve
    /// another.
    pub fn lane(&self, connections: u32, statement_timeout: Duration) -> Self {
        self.lane_with_cache(connections, statement_timeout, SQLITE_READER_CACHE_KIB)
    }

    /// Makes a [`Self::lane`] for very many reads by key.
    pub fn lane_for_lookups(&self, connections: u32, statement_timeout: Duration) -> Self {
        let cache_kib = SQLITE_LOOKUP_CACHE_KIB / connections.clamp(1, 4);
        self.lane_with_cache(connections, statement_timeout, cache_kib)
    }

    fn lane_with_cache(
        &self,
        connections: u32,
        statement_timeout: Duration,
        sqlite_cache_kib: u32,
    ) -> Self {
        let pool = match &self.pool {
            Pool::Postgres(pool) => Pool::Postgres(pool.lane(connections, statement_timeout)),
            _ => Pool::new(
                &self.location,
                connections,
                statement_timeout,
                sqlite_cache_kib,
            ),
        };
        Self {
            pool,
            statement_timeout,
            ..self.clone()
        }
    }

    /// SQLite runs on this machine's cores, so more queries than those would only interrupt each other.
    pub fn useful_connections(&self, wanted: u32) -> u32 {
        match (self.dialect(), std::thread::available_parallelism()) {
            (Dialect::Sqlite, Ok(cores)) => wanted.min(cores.get() as u32),
            _ => wanted,
        }
    }

    pub fn dialect(&self) -> Dialect {
        match self.pool {
            Pool::Sqlite(_) => Dialect::Sqlite,
            Pool::Postgres(_) => Dialect::Postgres,
            Pool::MySql(_) => Dialect::MySql,
        }
    }

    pub async fn fetch_all(&self, query: &SelectStatement) -> Result<Vec<Row>> {
        self.connect(&self.pool).await?.fetch_all(query).await
    }

    pub async fn fetch_optional(&self, query: &SelectStatement) -> Result<Option<Row>> {
        Ok(self.fetch_all(query).await?.pop())
    }

    /// Starts a transaction for writing. Dropping it without a commit rolls it back.
    pub async fn begin(&self) -> Result<Connection> {
        let mut connection = self.connect_writer().await?;
        connection.begin(self.dialect().begin_writing()).await?;
        Ok(connection)
    }

    /// Starts a transaction whose reads all see the same moment.
    pub async fn snapshot(&self) -> Result<Connection> {
        let mut connection = self.connect(&self.pool).await?;
        connection.begin(self.dialect().begin_snapshot()).await?;
        Ok(connection)
    }

    /// Closes this lane's connections and the writer, which lets SQLite fold its log into the file.
    pub async fn close(&self) {
        for pool in [&self.pool].into_iter().chain(&self.sqlite_writer) {
            // A server that hangs must not hold up a shutdown.
            let _ = timeout(limits::LOCK_TIMEOUT, pool.close()).await;
        }
    }

    /// Tells what is wrong with the database or its settings, and what to do about it. On SQLite it
    /// reads the whole file.
    pub async fn faults(&self) -> Result<Vec<&'static str>> {
        let mut connection = self.connect_reader().await?;
        let mut faults = Vec::new();
        connection.dedicate(limits::MIGRATION_TIMEOUT);
        for (condition, fault) in self.dialect().faults() {
            let query = select_if(condition);
            faults.extend(connection.fetch_optional(&query).await?.map(|_| *fault));
        }
        Ok(faults)
    }

    /// Only PostgreSQL lets an account connect to a database in whose schema it may not create tables.
    pub async fn may_create_tables(&self) -> Result<bool> {
        if self.dialect() != Dialect::Postgres {
            return Ok(true);
        }
        let query = select_if("has_schema_privilege(current_schema(), 'CREATE')");
        Ok(self.fetch_optional(&query).await?.is_some())
    }

    pub(crate) async fn connect_reader(&self) -> Result<Connection> {
        self.connect(&self.pool).await
    }

    pub(crate) async fn connect_writer(&self) -> Result<Connection> {
        self.connect(self.sqlite_writer.as_ref().unwrap_or(&self.pool))
            .await
    }

    async fn connect(&self, pool: &Pool) -> Result<Connection> {
        let deadline = Instant::now() + self.statement_timeout;
        let raw = timeout_at(deadline, pool.acquire()).await??;
        Ok(Connection::new(
            raw,
            self.dialect(),
            deadline,
            self.statement_timeout,
        ))
    }
}

impl Pool {
    fn new(
        location: &Location,
        connections: u32,
        statement_timeout: Duration,
        sqlite_cache_kib: u32,
    ) -> Self {
        match location.0.clone() {
            Options::Sqlite(file) => {
                Self::Sqlite(sqlite::Pool::new(file, connections, sqlite_cache_kib))
            }
            Options::Postgres(hosts) => {
                Self::Postgres(postgres::Pool::new(hosts, connections, statement_timeout))
            }
            Options::MySql(options) => Self::MySql(
                pool_options(connections, mysql_settings())
                    // The server cuts any silent connection after that time, so ours go first.
                    .idle_timeout(limits::IDLE_TRANSACTION_TIMEOUT / 3)
                    .connect_lazy_with(*options),
            ),
        }
    }

    async fn acquire(&self) -> Result<Raw> {
        Ok(match self {
            Self::Sqlite(pool) => Raw::Sqlite(pool.acquire().await?),
            // The futures are boxed, as connecting makes them many times as large as a query's.
            Self::Postgres(pool) => Raw::Server(Server::Postgres(Box::pin(pool.acquire()).await?)),
            Self::MySql(pool) => Raw::Server(Server::MySql(Box::pin(pool.acquire()).await?)),
        })
    }

    async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
            Self::MySql(pool) => pool.close().await,
        }
    }
}

/// The query gives a row if the condition holds.
fn select_if(condition: &'static str) -> SelectStatement {
    Query::select()
        .expr(Expr::val(1i64))
        .and_where(Expr::cust(condition))
        .take()
}

pub(crate) fn pool_options<Engine: sqlx::Database>(
    connections: u32,
    settings: String,
) -> PoolOptions<Engine>
where
    for<'c> &'c mut Engine::Connection: Executor<'c, Database = Engine>,
{
    PoolOptions::new()
        .max_connections(connections)
        .max_lifetime(limits::CONNECTION_LIFETIME)
        .after_connect(move |connection: &mut Engine::Connection, _| {
            let applied = connection.execute(AssertSqlSafe(settings.clone()));
            Box::pin(async { applied.await.map(drop) })
        })
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;

    #[tokio::test]
    async fn lanes_that_close_together_leave_one_whole_file() {
        for _ in 0..300 {
            let folder = tempfile::tempdir().unwrap();
            let database = Database::open(&Location::sqlite(&folder.path().join("a.db")), 1)
                .await
                .unwrap();
            let lanes = [database.lane(1, limits::STATEMENT_TIMEOUT), database];
            for lane in &lanes {
                lane.fetch_all(Query::select().column("name").from("sqlite_schema"))
                    .await
                    .unwrap();
            }
            assert!(folder.path().join("a.db-wal").exists());
            join_all(lanes.iter().map(Database::close)).await;
            assert!(!folder.path().join("a.db-wal").exists());
        }
    }
}
