//! Storing a batch, once.

use hoplet_db::{Connection, Result};
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use super::{ClickStore, totals};
use crate::click::{Batch, BatchId};

impl ClickStore {
    /// `packed` is the batch, encoded. Returns how many clicks were new: none, for a replay.
    pub(crate) async fn store(&self, id: BatchId, batch: &Batch, packed: Vec<u8>) -> Result<u64> {
        let Some(first_quarter) = batch.clicks.iter().map(|(_, click)| click.quarter()).min() else {
            return Ok(0);
        };
        let mut transaction = self.background.begin().await?;
        if lock_source(&mut transaction, id.source).await? >= id.number {
            return Ok(0);
        }
        set_last_batch(&mut transaction, id).await?;
        let row = [
            ("id", rand::random::<i64>().into()),
            ("first_quarter", first_quarter.into()),
            ("clicks", (batch.clicks.len() as i64).into()),
            ("bytes", (packed.len() as i64).into()),
            ("data", packed.into()),
        ];
        transaction.insert("click_batches", vec![row]).await?;
        totals::add(&mut transaction, &batch.clicks).await?;
        transaction.commit().await?;
        Ok(batch.clicks.len() as u64)
    }
}

/// Locks the source's row, making it if need be, and returns the number of its last batch.
pub(super) async fn lock_source(transaction: &mut Connection, source: i64) -> Result<i64> {
    let keep = OnConflict::column("source").update_column("source").to_owned();
    transaction
        .upsert("click_sources", vec![[("source", source.into()), ("last_batch", 0i64.into())]], Some(keep))
        .await?;
    let mut query = Query::select();
    query.column("last_batch").from("click_sources").and_where(Expr::col("source").eq(source));
    transaction.fetch_optional(&query).await?.map_or(Ok(0), |row| row.get("last_batch"))
}

pub(super) async fn set_last_batch(transaction: &mut Connection, id: BatchId) -> Result<()> {
    let mut update = Query::update();
    update.table("click_sources").value("last_batch", id.number).and_where(Expr::col("source").eq(id.source));
    transaction.execute(&update).await.map(drop)
}
