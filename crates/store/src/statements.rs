//! The plain statements that the small tables need.

use hoplet_db::{Result, Row};
use jiff::Timestamp;
use sea_query::{Asterisk, Expr, ExprTrait, Order, Query, SelectStatement, UpdateStatement};

use crate::Store;

/// Which part of a list that runs from the newest to the oldest.
#[derive(Clone, Copy)]
pub struct PageWindow {
    /// The creation time and the id of the last entry of the page before.
    pub after: Option<(Timestamp, i64)>,
    pub limit: usize,
}

/// The columns are named, as PostgreSQL fails a prepared `SELECT *` once a migration has added one.
pub(crate) fn select(table: &'static str, columns: &[&'static str]) -> SelectStatement {
    Query::select()
        .columns(columns.iter().map(|column| (table, *column)))
        .from(table)
        .take()
}

impl Store {
    pub(crate) async fn one<T>(
        &self,
        query: &SelectStatement,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        self.database
            .fetch_optional(query)
            .await?
            .as_ref()
            .map(read)
            .transpose()
    }

    pub(crate) async fn all<T>(
        &self,
        query: &SelectStatement,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.database
            .fetch_all(query)
            .await?
            .iter()
            .map(read)
            .collect()
    }

    pub(crate) async fn newest<T>(
        &self,
        query: &mut SelectStatement,
        window: PageWindow,
        read: fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let order = ["created_at", "id"];
        let rest = |(at, id): (Timestamp, i64)| {
            self.database
                .dialect()
                .after(&order, &[at.as_microsecond(), id], false)
        };
        query
            .and_where_option(window.after.map(rest))
            .order_by_columns(order.map(|column| (column, Order::Desc)));
        self.all(query.limit(window.limit as u64), read).await
    }

    /// It takes no lock. Returns whether any row matched.
    pub(crate) async fn update_alone(&self, update: &UpdateStatement) -> Result<bool> {
        let mut transaction = self.database.begin().await?;
        let has_matched = transaction.execute(update).await? > 0;
        transaction.commit().await?;
        Ok(has_matched)
    }

    pub(crate) async fn count(&self, table: &'static str, condition: Expr) -> Result<u64> {
        let query = Query::select()
            .expr_as(Expr::col(Asterisk).count(), "n")
            .from(table)
            .and_where(condition)
            .take();
        Ok(self.one(&query, |row| row.count("n")).await?.unwrap_or(0))
    }
}
