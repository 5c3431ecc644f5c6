//! Running statements, each within a deadline, on whichever engine.

use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use sea_query::{
    InsertStatement, MysqlQueryBuilder, PostgresQueryBuilder, SelectStatement, SqliteQueryBuilder,
    Value,
};
use sea_query_sqlx::{SqlxBinder, SqlxValues};
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};

use crate::server::Server;
use crate::{Dialect, Error, Result, Row, sqlite};

const STREAMED_ROWS_AHEAD: usize = 256;

/// One connection, usually inside a transaction. It is safe to drop at any point.
pub struct Connection {
    /// Taken only by `drop`.
    raw: Option<Raw>,
    dialect: Dialect,
    /// The wait for the connection counts against its first statement.
    first_deadline: Option<Instant>,
    statement_timeout: Duration,
    /// While an answer is outstanding, and for good if none came.
    is_spoiled: bool,
    in_transaction: bool,
}

pub(crate) enum Raw {
    Sqlite(sqlite::Lease),
    Server(Server),
}

impl Connection {
    pub(crate) fn new(
        raw: Raw,
        dialect: Dialect,
        deadline: Instant,
        statement_timeout: Duration,
    ) -> Self {
        Self {
            raw: Some(raw),
            dialect,
            first_deadline: Some(deadline),
            statement_timeout,
            is_spoiled: false,
            in_transaction: false,
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub async fn fetch_all(&mut self, query: &SelectStatement) -> Result<Vec<Row>> {
        let (sql, values) = self.build(query);
        self.run_statement(|raw| match raw {
            Raw::Sqlite(lease) => lease
                .run(move |file| sqlite::fetch_all(file, &sql, &values.0.0))
                .boxed(),
            Raw::Server(server) => server.stream(sql, values).try_collect().boxed(),
        })
        .await
    }

    pub async fn fetch_optional(&mut self, query: &SelectStatement) -> Result<Option<Row>> {
        Ok(self.fetch_all(query).await?.pop())
    }

    /// Reads a whole table, on a connection that is [`Self::dedicate`]d to it.
    pub(crate) fn stream(&mut self, query: &SelectStatement) -> Result<BoxStream<'_, Result<Row>>> {
        let (sql, values) = self.build(query);
        let lease = match self.raw.as_mut().ok_or(Error::TimedOut)? {
            Raw::Server(server) => return Ok(server.stream(sql, values)),
            Raw::Sqlite(lease) => lease,
        };
        let (sender, mut rows) = mpsc::channel(STREAMED_ROWS_AHEAD);
        let reading = lease.run(move |file| {
            sqlite::fetch_each(file, &sql, &values.0.0, |row| {
                sender.blocking_send(Ok(row)).is_ok()
            })
        });
        let failure =
            stream::once(reading).filter_map(|outcome| std::future::ready(outcome.err().map(Err)));
        Ok(stream::poll_fn(move |context| rows.poll_recv(context))
            .chain(failure)
            .boxed())
    }

    /// Returns how many rows the statement touched.
    pub async fn execute(&mut self, statement: &impl SqlxBinder) -> Result<u64> {
        let (sql, values) = self.build(statement);
        self.run_statement(|raw| match raw {
            Raw::Sqlite(lease) => lease
                .run(move |file| sqlite::execute(file, &sql, &values.0.0))
                .boxed(),
            Raw::Server(server) => server.execute(sql, values).boxed(),
        })
        .await
    }

    /// This is for SQLite only. Each row takes the place of the statement's first `width` values.
    pub(crate) async fn execute_each(
        &mut self,
        statement: &InsertStatement,
        width: usize,
        rows: Vec<impl IntoIterator<Item = Value> + Send + 'static>,
    ) -> Result<()> {
        let (sql, values) = self.build(statement);
        self.in_time(|raw| match raw {
            Raw::Sqlite(lease) => lease
                .run(move |file| {
                    sqlite::execute_each(file, &sql, rows.into_iter(), &values.0.0[width..])
                })
                .boxed(),
            Raw::Server(_) => {
                std::future::ready(Err(Error::Refused("this is for SQLite".into()))).boxed()
            }
        })
        .await
    }

    /// Returns once the transaction is on disk.
    pub async fn commit(mut self) -> Result<()> {
        self.end_transaction().await
    }

    pub(crate) async fn end_transaction(&mut self) -> Result<()> {
        self.execute_text("COMMIT").await?;
        self.in_transaction = false;
        Ok(())
    }

    pub(crate) async fn begin(&mut self, statement: &str) -> Result<()> {
        self.in_transaction = true;
        match self.transaction_settings() {
            Some(settings) => self.execute_text(&format!("{statement}; {settings}")).await,
            None => self.execute_text(statement).await,
        }
    }

    pub(crate) async fn execute_text(&mut self, sql: &str) -> Result<()> {
        let sql = sql.to_owned();
        self.in_time(|raw| match raw {
            Raw::Sqlite(lease) => lease.run(move |file| Ok(file.execute_batch(&sql)?)).boxed(),
            Raw::Server(server) => server.execute_text(sql).boxed(),
        })
        .await
    }

    /// Keeps the connection for a migration or a copy, which changes the session's settings and has
    /// no deadline of its own.
    pub(crate) fn dedicate(&mut self, statement_timeout: Duration) {
        self.first_deadline = None;
        self.statement_timeout = statement_timeout;
        match &mut self.raw {
            Some(Raw::Sqlite(lease)) => lease.close_on_drop(),
            Some(Raw::Server(server)) => server.dedicate(),
            None => {}
        }
    }

    fn build(&self, statement: &impl SqlxBinder) -> (String, SqlxValues) {
        match self.dialect {
            Dialect::Sqlite => statement.build_sqlx(SqliteQueryBuilder),
            Dialect::Postgres => statement.build_sqlx(PostgresQueryBuilder),
            Dialect::MySql => statement.build_sqlx(MysqlQueryBuilder),
        }
    }

    fn transaction_settings(&self) -> Option<&str> {
        match self.raw.as_ref()? {
            Raw::Server(server) => server.transaction_settings(),
            Raw::Sqlite(_) => None,
        }
    }

    /// A statement takes two round trips, and a pooler keeps them in one session only within a transaction.
    async fn run_statement<T>(
        &mut self,
        start: impl FnOnce(&mut Raw) -> BoxFuture<'_, Result<T>>,
    ) -> Result<T> {
        if self.in_transaction || self.transaction_settings().is_none() {
            return self.in_time(start).await;
        }
        // The futures are boxed, so that a direct connection's statement stays small.
        Box::pin(self.begin("BEGIN")).await?;
        let outcome = self.in_time(start).await?;
        Box::pin(self.end_transaction()).await?;
        Ok(outcome)
    }

    async fn in_time<T>(
        &mut self,
        start: impl FnOnce(&mut Raw) -> BoxFuture<'_, Result<T>>,
    ) -> Result<T> {
        if std::mem::replace(&mut self.is_spoiled, true) {
            return Err(Error::TimedOut);
        }
        let deadline = self
            .first_deadline
            .take()
            .unwrap_or_else(|| Instant::now() + self.statement_timeout);
        let outcome =
            timeout_at(deadline, start(self.raw.as_mut().ok_or(Error::TimedOut)?)).await?;
        // The server has stopped being the primary, so the next connection must look for the new
        // one.
        self.is_spoiled = outcome.as_ref().is_err_and(Dialect::is_read_only);
        outcome
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match self.raw.take() {
            Some(Raw::Server(server)) if self.is_spoiled => server.abandon(),
            Some(Raw::Server(server)) if self.in_transaction => {
                tokio::spawn(server.roll_back());
            }
            _ => {}
        }
    }
}
