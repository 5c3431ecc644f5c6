//! The transaction in which segments and summaries change.

use hoplet_db::{Connection, Result, keep_existing};
use sea_query::{Query, SelectStatement};

use super::days::WorkspaceDay;
use super::state::{State, TABLE};
use crate::store::click_store::ClickStore;

/// It holds a lock, so only one node at a time rolls up, merges, expires or erases. New batches are not held up.
pub(crate) struct ClickWriter {
    pub transaction: Connection,
    pub state: State,
}

impl ClickStore {
    pub(crate) async fn write(&self) -> Result<ClickWriter> {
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

    /// Takes the lock only if the query selects a day, and returns the day that it selects then.
    pub(crate) async fn write_next_day(
        &self,
        query: &SelectStatement,
    ) -> Result<Option<(ClickWriter, WorkspaceDay)>> {
        if self.background.fetch_optional(query).await?.is_none() {
            return Ok(None);
        }
        let mut writer = self.write().await?;
        match writer.transaction.fetch_optional(query).await? {
            Some(row) => Ok(Some((writer, WorkspaceDay::read(&row)?))),
            None => Ok(None),
        }
    }
}

impl ClickWriter {
    pub(crate) async fn commit(mut self) -> Result<()> {
        let State {
            last_segment,
            latest_at,
            raw_from,
        } = self.state;
        let mut update = Query::update();
        update
            .table(TABLE)
            .value("last_block", last_segment)
            .value("latest_at", latest_at)
            .value("raw_from", raw_from);
        self.transaction.execute(&update).await?;
        self.transaction.commit().await
    }
}
