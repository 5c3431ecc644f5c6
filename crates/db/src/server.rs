//! A connection to PostgreSQL or MySQL.

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use hoplet_domain::limits;
use sea_query_sqlx::SqlxValues;
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, Executor, MySql};
use tokio::time::timeout;

use crate::{Result, Row, postgres};

pub(crate) enum Server {
    Postgres(postgres::Lease),
    MySql(PoolConnection<MySql>),
}

/// The same expression for each engine, whose types differ.
macro_rules! on_engine {
    ($server:expr, $connection:ident => $body:expr) => {
        match $server {
            Server::Postgres(postgres::Lease {
                connection: $connection,
                ..
            }) => $body,
            Server::MySql($connection) => $body,
        }
    };
}

impl Server {
    pub(crate) fn stream(&mut self, sql: String, values: SqlxValues) -> BoxStream<'_, Result<Row>> {
        let is_kept = self.keeps_statements();
        on_engine!(self, connection => {
            let query = sqlx::query_with(AssertSqlSafe(sql), values).persistent(is_kept);
            let rows = query.fetch(&mut **connection);
            rows.map(|row| Ok(Row::from(row?))).boxed()
        })
    }

    pub(crate) async fn execute(&mut self, sql: String, values: SqlxValues) -> Result<u64> {
        let is_kept = self.keeps_statements();
        Ok(on_engine!(self, connection => {
            let query = sqlx::query_with(AssertSqlSafe(sql), values).persistent(is_kept);
            query.execute(&mut **connection).await?.rows_affected()
        }))
    }

    pub(crate) async fn execute_text(&mut self, sql: String) -> Result<()> {
        Ok(on_engine!(self, connection => connection.execute(AssertSqlSafe(sql)).await.map(drop))?)
    }

    /// Behind a pooler, each transaction begins with these.
    pub(crate) fn transaction_settings(&self) -> Option<&str> {
        match self {
            Self::Postgres(lease) => lease.transaction_settings.as_deref(),
            Self::MySql(_) => None,
        }
    }

    /// A pooler's next session would not know a prepared statement.
    fn keeps_statements(&self) -> bool {
        self.transaction_settings().is_none()
    }

    /// The caller chooses the settings from now on, so the connection does not go back to the pool.
    pub(crate) fn dedicate(&mut self) {
        if let Self::Postgres(lease) = self
            && let Some(settings) = &mut lease.transaction_settings
        {
            *settings = "".into();
        }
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
