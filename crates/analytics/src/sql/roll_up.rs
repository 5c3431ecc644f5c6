//! Sorting batches into blocks, one per link and quarter hour.

use std::collections::BTreeMap;

use hoplet_db::{Connection, Result};
use hoplet_domain::limits;
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use super::intake::{lock_source, set_last_batch};
use super::{ClickStore, Totals};
use crate::click::{Batch, BatchId, Click, QUARTER_MILLISECONDS};
use crate::codec;

/// Its batch number counts the passes of the roll-up.
const ROLL_UP_SOURCE: i64 = 0;

impl ClickStore {
    /// Rolls up if enough clicks are waiting or their quarter hour is over. Waiting makes fewer and
    /// larger blocks. Returns how many clicks are still waiting.
    pub async fn roll_up_if_due(&self, enough_clicks: u64, now: Timestamp) -> Result<u64> {
        loop {
            let (mut clicks, mut bytes, mut oldest) = (0, 0, i64::MAX);
            for row in self.background.fetch_all(&select_waiting()).await? {
                clicks += row.count("clicks")?;
                bytes += row.count("bytes")?;
                oldest = Ord::min(oldest, row.get("first_quarter")?);
            }
            let is_over = oldest < now.as_millisecond() / QUARTER_MILLISECONDS;
            if clicks == 0 || (clicks < enough_clicks && bytes < limits::ROLL_UP_BYTES && !is_over) {
                return Ok(clicks);
            }
            self.roll_up().await?;
        }
    }

    async fn roll_up(&self) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        let pass = lock_source(&mut transaction, ROLL_UP_SOURCE).await? + 1;
        set_last_batch(&mut transaction, BatchId { source: ROLL_UP_SOURCE, number: pass }).await?;

        let mut details = BTreeMap::new();
        let mut blocks: BTreeMap<_, Vec<Click>> = BTreeMap::new();
        for batch in take_batches(&mut transaction).await? {
            details.extend(batch.details);
            for (owner, click) in batch.clicks {
                blocks.entry((owner, click.quarter())).or_default().push(click);
            }
        }

        let rows =
            details.iter().map(|(id, detail)| [("id", id.0.into()), ("data", codec::encode(detail).into())]);
        let keep = OnConflict::column("id").update_column("id").to_owned();
        transaction.upsert("click_details", rows.collect(), Some(keep)).await?;

        let rows = blocks.into_iter().map(|((owner, quarter), clicks)| {
            let mut totals = Totals::default();
            clicks.iter().for_each(|click| totals.count(click));
            [
                ("link_id", owner.link.0.into()),
                ("quarter", quarter.into()),
                ("pass", pass.into()),
                ("workspace_id", owner.workspace.0.into()),
                ("domain_id", owner.domain.0.into()),
                ("clicks", (totals.clicks as i64).into()),
                ("bots", (totals.bots as i64).into()),
                ("data", codec::encode(&clicks).into()),
            ]
        });
        transaction.insert("click_blocks", rows.collect()).await?;
        transaction.commit().await
    }
}

fn select_waiting() -> SelectStatement {
    let mut query = Query::select();
    query.columns(["id", "first_quarter", "clicks", "bytes"]).from("click_batches");
    query.order_by("first_quarter", Order::Asc).limit(limits::ROLL_UP_BATCHES).take()
}

/// Removes the oldest batches, as many as one pass may hold in memory.
async fn take_batches(transaction: &mut Connection) -> Result<Vec<Batch>> {
    let (mut ids, mut bytes) = (Vec::new(), 0);
    for row in transaction.fetch_all(&select_waiting()).await? {
        if bytes < limits::ROLL_UP_BYTES {
            ids.push(row.get::<i64>("id")?);
            bytes += row.count("bytes")?;
        }
    }
    let taken = Expr::col("id").is_in(ids);
    let rows = transaction
        .fetch_all(Query::select().column("data").from("click_batches").and_where(taken.clone()))
        .await?;
    transaction.execute(Query::delete().from_table("click_batches").and_where(taken)).await?;
    rows.iter().map(|row| codec::decode(row.get("data")?)).collect()
}
