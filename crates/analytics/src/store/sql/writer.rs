//! The transaction in which bundles and summaries change.

use hoplet_db::{Connection, Result, keep_existing};
use hoplet_domain::WorkspaceId;
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use super::ClickStore;
use super::state::{State, TABLE};

/// It holds a lock, so only one node at a time rolls up, expires or erases. New batches are not
/// held up.
pub(super) struct ClickWriter {
    pub transaction: Connection,
    pub state: State,
}

impl ClickStore {
    pub(super) async fn write(&self) -> Result<ClickWriter> {
        let mut transaction = self.background.begin().await?;
        let row = ["id", "last_block", "latest_at", "raw_from"].map(|column| (column, 0i64.into()));
        transaction
            .upsert(TABLE, vec![row], Some(keep_existing("id")))
            .await?;
        Ok(ClickWriter {
            state: State::read(&mut transaction).await?,
            transaction,
        })
    }
}

impl ClickWriter {
    pub(super) async fn commit(mut self) -> Result<()> {
        let State {
            last_block,
            latest_at,
            raw_from,
        } = self.state;
        let mut update = Query::update();
        update
            .table(TABLE)
            .value("last_block", last_block)
            .value("latest_at", latest_at)
            .value("raw_from", raw_from);
        self.transaction.execute(&update).await?;
        self.transaction.commit().await
    }

    /// Lists `(day, workspace)` pairs in a table of work to do.
    pub(super) async fn list_days(
        &mut self,
        table: &'static str,
        days: impl IntoIterator<Item = (i64, i64)>,
    ) -> Result<()> {
        let rows = days
            .into_iter()
            .map(|(day, workspace)| [("day", day.into()), ("workspace_id", workspace.into())]);
        let keep = OnConflict::columns(["day", "workspace_id"])
            .update_column("day")
            .to_owned();
        self.transaction
            .upsert(table, rows.collect(), Some(keep))
            .await
    }

    pub(super) async fn unlist_day(
        &mut self,
        table: &'static str,
        day: i64,
        workspace: WorkspaceId,
    ) -> Result<()> {
        let listed = Expr::col("day")
            .eq(day)
            .and(Expr::col("workspace_id").eq(workspace.0));
        self.transaction
            .execute(Query::delete().from_table(table).and_where(listed))
            .await?;
        Ok(())
    }
}

/// Selects the oldest listed day before `end`.
pub(super) fn select_listed_day(table: &'static str, end: i64) -> SelectStatement {
    let mut query = Query::select();
    query
        .columns(["day", "workspace_id"])
        .from(table)
        .and_where(Expr::col("day").lt(end));
    query.order_by("day", Order::Asc).limit(1).take()
}
