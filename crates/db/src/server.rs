//! A connection to PostgreSQL or MySQL.

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use hoplet_domain::limits;
use sea_query_sqlx::SqlxValues;
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, Executor, MySql, Postgres};
use tokio::time::timeout;

use crate::{Result, Row};

pub(crate) enum Server {
    Postgres(PoolConnection<Postgres>),
    MySql(PoolConnection<MySql>),
}

/// The same expression for each engine, whose types differ.
macro_rules! on_engine {
    ($server:expr, $connection:ident => $body:expr) => {
        match $server {
            Server::Postgres($connection) => $body,
            Server::MySql($connection) => $body,
        }
    };
}

impl Server {
    pub(crate) fn stream(&mut self, sql: String, values: SqlxValues) -> BoxStream<'_, Result<Row>> {
        on_engine!(self, connection => {
            let rows = sqlx::query_with(AssertSqlSafe(sql), values).fetch(&mut **connection);
            rows.map(|row| Ok(Row::from(row?))).boxed()
        })
    }

    pub(crate) async fn execute(&mut self, sql: String, values: SqlxValues) -> Result<u64> {
        Ok(on_engine!(self, connection => {
            sqlx::query_with(AssertSqlSafe(sql), values).execute(&mut **connection).await?.rows_affected()
        }))
    }

    pub(crate) async fn execute_text(&mut self, sql: String) -> Result<()> {
        Ok(on_engine!(self, connection => connection.execute(AssertSqlSafe(sql)).await.map(drop))?)
    }

    pub(crate) fn close_on_drop(&mut self) {
        on_engine!(self, connection => connection.close_on_drop());
    }

    /// The pool would wait for an outstanding answer, however long a hung server takes. Closing the
    /// socket frees the slot and rolls back.
    pub(crate) fn abandon(self) {
        on_engine!(self, connection => drop(connection.detach()));
    }

    pub(crate) async fn roll_back(mut self) {
        if !matches!(
            timeout(
                limits::STATEMENT_TIMEOUT,
                self.execute_text("ROLLBACK".into())
            )
            .await,
            Ok(Ok(()))
        ) {
            self.abandon();
        }
    }
}
