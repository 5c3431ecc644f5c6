//! Running statements, each within a deadline, on whichever engine.

use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use hoplet_domain::limits;
use sea_query::{
    DynIden, Expr, MysqlQueryBuilder, OnConflict, PostgresQueryBuilder, Query, SelectStatement,
    SqliteQueryBuilder, Value,
};
use sea_query_sqlx::{SqlxBinder, SqlxValues};
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, Executor, MySql, Postgres, Sqlite};
use tokio::time::{Instant, timeout, timeout_at};

use crate::{Dialect, Error, Result, Row};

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
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
    MySql(PoolConnection<MySql>),
}

/// The same expression for each engine, whose types differ.
macro_rules! on_engine {
    ($raw:expr, $connection:ident => $body:expr) => {
        match $raw {
            Raw::Sqlite($connection) => $body,
            Raw::Postgres($connection) => $body,
            Raw::MySql($connection) => $body,
        }
    };
}

impl Connection {
    pub(crate) fn new(raw: Raw, dialect: Dialect, deadline: Instant, statement_timeout: Duration) -> Self {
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
        let (raw, deadline) = self.start()?;
        let rows = on_engine!(raw, connection => {
            let rows = timeout_at(deadline, sqlx::query_with(sql, values).fetch_all(&mut **connection)).await?;
            rows.map(|rows| rows.into_iter().map(Row::from).collect())
        });
        self.finish(rows)
    }

    pub async fn fetch_optional(&mut self, query: &SelectStatement) -> Result<Option<Row>> {
        Ok(self.fetch_all(query).await?.pop())
    }

    /// For reading a whole table, on a connection that is [`Self::dedicate`]d to it.
    pub(crate) fn stream(&mut self, query: &SelectStatement) -> Result<BoxStream<'_, Result<Row>>> {
        let (sql, values) = self.build(query);
        Ok(on_engine!(self.raw.as_mut().ok_or(Error::TimedOut)?, connection => {
            sqlx::query_with(sql, values).fetch(&mut **connection).map(|row| Ok(Row::from(row?))).boxed()
        }))
    }

    /// Returns how many rows the statement touched.
    pub async fn execute(&mut self, statement: &impl SqlxBinder) -> Result<u64> {
        let (sql, values) = self.build(statement);
        let (raw, deadline) = self.start()?;
        let count = on_engine!(raw, connection => {
            let done = timeout_at(deadline, sqlx::query_with(sql, values).execute(&mut **connection)).await?;
            done.map(|done| done.rows_affected())
        });
        self.finish(count)
    }

    /// Inserts any number of rows, each given as the same list of columns and values.
    pub async fn insert<const N: usize>(
        &mut self,
        table: &'static str,
        rows: Vec<[(&'static str, Value); N]>,
    ) -> Result<()> {
        self.upsert(table, rows, None).await
    }

    /// Like [`Self::insert`]. No two of the rows may conflict with each other.
    pub async fn upsert<const N: usize>(
        &mut self,
        table: &'static str,
        rows: Vec<[(&'static str, Value); N]>,
        on_conflict: Option<OnConflict>,
    ) -> Result<()> {
        let Some(columns) = rows.first().map(|row| row.each_ref().map(|(column, _)| *column)) else {
            return Ok(());
        };
        let rows = rows.into_iter().map(|row| row.map(|(_, value)| value)).collect();
        self.insert_values(table.into(), columns.map(DynIden::from).into(), rows, on_conflict).await
    }

    pub(crate) async fn insert_values<Values: AsRef<[Value]> + IntoIterator<Item = Value>>(
        &mut self,
        table: DynIden,
        columns: Vec<DynIden>,
        rows: Vec<Values>,
        on_conflict: Option<OnConflict>,
    ) -> Result<()> {
        let mut rows = rows.into_iter();
        while rows.len() > 0 {
            let count = rows_in_next_statement(rows.as_slice(), columns.len());
            let mut statement = Query::insert();
            statement.into_table(table.clone()).columns(columns.clone());
            for row in rows.by_ref().take(count) {
                statement.values_panic(row.into_iter().map(Expr::val));
            }
            if let Some(on_conflict) = &on_conflict {
                statement.on_conflict(on_conflict.clone());
            }
            self.execute(&statement).await?;
        }
        Ok(())
    }

    /// Returns once the transaction is on disk.
    pub async fn commit(mut self) -> Result<()> {
        self.execute_text("COMMIT").await?;
        self.in_transaction = false;
        Ok(())
    }

    pub(crate) async fn begin(&mut self, statement: &str) -> Result<()> {
        self.in_transaction = true;
        self.execute_text(statement).await
    }

    pub(crate) async fn execute_text(&mut self, sql: &str) -> Result<()> {
        let sql = AssertSqlSafe(sql.to_owned());
        let (raw, deadline) = self.start()?;
        let done =
            on_engine!(raw, connection => timeout_at(deadline, connection.execute(sql)).await?.map(drop));
        self.finish(done)
    }

    /// For a migration, which changes the session's settings and takes as long as it takes.
    pub(crate) fn dedicate(&mut self, statement_timeout: Duration) {
        (self.first_deadline, self.statement_timeout) = (None, statement_timeout);
        if let Some(raw) = &mut self.raw {
            on_engine!(raw, connection => connection.close_on_drop());
        }
    }

    fn build(&self, statement: &impl SqlxBinder) -> (AssertSqlSafe<String>, SqlxValues) {
        let (sql, values) = match self.dialect {
            Dialect::Sqlite => statement.build_sqlx(SqliteQueryBuilder),
            Dialect::Postgres => statement.build_sqlx(PostgresQueryBuilder),
            Dialect::MySql => statement.build_sqlx(MysqlQueryBuilder),
        };
        (AssertSqlSafe(sql), values)
    }

    fn start(&mut self) -> Result<(&mut Raw, Instant)> {
        if std::mem::replace(&mut self.is_spoiled, true) {
            return Err(Error::TimedOut);
        }
        let deadline = self.first_deadline.take().unwrap_or_else(|| Instant::now() + self.statement_timeout);
        Ok((self.raw.as_mut().ok_or(Error::TimedOut)?, deadline))
    }

    fn finish<T>(&mut self, outcome: sqlx::Result<T>) -> Result<T> {
        let outcome = outcome.map_err(Error::from);
        // The server has stopped being the primary, so the next connection must look for the new one.
        self.is_spoiled = outcome.as_ref().is_err_and(Dialect::is_read_only);
        outcome
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(raw) = self.raw.take() else { return };
        if self.is_spoiled && self.dialect != Dialect::Sqlite {
            // The pool would wait for the answer, however long a hung server takes. Closing the
            // socket frees the slot and rolls back.
            on_engine!(raw, connection => drop(connection.detach()));
        } else if self.in_transaction {
            tokio::spawn(roll_back(raw));
        }
    }
}

async fn roll_back(raw: Raw) {
    on_engine!(raw, connection => {
        let mut connection = connection;
        if !matches!(timeout(limits::STATEMENT_TIMEOUT, connection.execute("ROLLBACK")).await, Ok(Ok(_))) {
            drop(connection.detach());
        }
    });
}

/// Always a power of two, so that few distinct statements have to be prepared.
fn rows_in_next_statement(rows: &[impl AsRef<[Value]>], columns: usize) -> usize {
    const MOST_ROWS: usize = 128;
    let size = |value: &Value| match value {
        Value::String(Some(text)) => text.len(),
        Value::Bytes(Some(bytes)) => bytes.len(),
        _ => 8,
    };
    let mut bytes = 0;
    let fitting = rows.iter().take(MOST_ROWS.min(limits::VALUES_PER_STATEMENT / columns)).take_while(|row| {
        bytes += row.as_ref().iter().map(size).sum::<usize>();
        bytes <= limits::BYTES_PER_STATEMENT
    });
    1 << fitting.count().max(1).ilog2()
}
