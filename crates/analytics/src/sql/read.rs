//! Answering a question from blocks and waiting batches.

use hoplet_db::Result;
use hoplet_domain::LinkId;
use sea_query::{Expr, ExprTrait, Query};

use super::ClickStore;
use crate::click::Batch;
use crate::{Range, Stats, codec};

impl ClickStore {
    pub async fn link_stats(&self, link: LinkId, range: &Range) -> Result<Stats> {
        let mut stats = Stats::empty(range);
        // One snapshot, or a roll-up between the two reads would hide clicks or double them.
        let mut snapshot = self.database.snapshot().await?;

        let mut blocks = Query::select();
        blocks
            .columns(["quarter", "clicks", "bots"])
            .from("click_blocks")
            .and_where(Expr::col("link_id").eq(link.0));
        blocks.and_where(Expr::col("quarter").between(range.quarters.start, range.quarters.end - 1));
        for row in snapshot.fetch_all(&blocks).await? {
            stats.add(range, row.get("quarter")?, row.count("clicks")?, row.count("bots")?);
        }

        for row in snapshot.fetch_all(Query::select().column("data").from("click_batches")).await? {
            let batch: Batch = codec::decode(row.get("data")?)?;
            for (_, click) in batch.clicks.iter().filter(|(owner, _)| owner.link == link) {
                stats.add(range, click.quarter(), click.bot.is_none().into(), click.bot.is_some().into());
            }
        }
        Ok(stats)
    }
}
