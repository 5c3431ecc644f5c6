//! Moving clicks to another store.

use hoplet_db::Result;
use hoplet_domain::{WorkspaceId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query};

use super::bundles::{
    Bundle, {self},
};
use super::retention::DAYS;
use super::summaries::{
    Span, {self},
};
use super::writer::ClickWriter;
use super::{ClickStore, details};
use crate::ClickHouse;
use crate::event::click::{Batch, QUARTERS_PER_DAY};

impl ClickStore {
    /// Adds the partitions that a copy of `other`'s rows needs.
    pub async fn make_room_for(&self, other: &Self) -> Result<()> {
        for row in other
            .background
            .fetch_all(Query::select().column("month").from("click_months"))
            .await?
        {
            let mut transaction = self.background.begin().await?;
            transaction
                .add_partition(bundles::TABLE, row.get("month")?)
                .await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// It moves a workspace's day at a time. Days whose raw clicks are gone stay, as ClickHouse
    /// cannot read their sketches. After an interruption, what had been sent is sent again under
    /// the same tokens.
    pub async fn move_to_clickhouse(&self, now: Timestamp, progress: impl Fn(u64)) -> Result<u64> {
        let Some(clickhouse) = &self.clickhouse else {
            return Ok(0);
        };
        self.roll_up_if_due(0, now).await?;
        while self.repair_a_day().await? {}
        let mut moved = 0;
        loop {
            let mut writer = self.write().await?;
            let mut next = Query::select();
            next.columns(["day", "workspace_id"])
                .from(DAYS)
                .and_where(Expr::col("day").gte(writer.state.raw_from));
            let Some(row) = writer.transaction.fetch_optional(next.limit(1)).await? else {
                if writer
                    .transaction
                    .fetch_optional(Query::select().column("day").from(DAYS).limit(1))
                    .await?
                    .is_none()
                {
                    writer
                        .transaction
                        .execute(Query::delete().from_table(details::TABLE))
                        .await?;
                }
                return writer.commit().await.map(|()| moved);
            };
            moved += self
                .move_day(
                    &mut writer,
                    clickhouse,
                    WorkspaceId(row.get("workspace_id")?),
                    row.get("day")?,
                )
                .await?;
            writer.commit().await?;
            progress(moved);
        }
    }

    async fn move_day(
        &self,
        writer: &mut ClickWriter,
        clickhouse: &ClickHouse,
        workspace: WorkspaceId,
        day: i64,
    ) -> Result<u64> {
        let quarters = day..day + QUARTERS_PER_DAY;
        let mut pages = bundles::of_workspace(workspace, &quarters, None);
        let mut moved = 0;
        loop {
            let mut batch = Batch::default();
            let mut token = blake3::Hasher::new();
            while batch.clicks.len() < limits::CLICK_BATCH_CLICKS
                && let Some(page) = bundles::next(&mut pages, &mut writer.transaction).await?
            {
                for bundle in page.iter() {
                    token.update(format!("{} {} ", bundle.owner.link.0, bundle.number).as_bytes());
                }
                batch
                    .clicks
                    .extend(page.into_iter().flat_map(Bundle::into_clicks));
            }
            if batch.clicks.is_empty() {
                break;
            }
            let ids = batch
                .clicks
                .iter()
                .flat_map(|(_, click)| click.all_details())
                .collect();
            batch.details = self.details.load(&mut writer.transaction, ids).await?;
            clickhouse
                .insert(&token.finalize().to_hex(), &batch)
                .await?;
            moved += batch.clicks.len() as u64;
        }
        let of_day = Expr::col("workspace_id")
            .eq(workspace.0)
            .and(bundles::is_within(&quarters));
        writer
            .transaction
            .execute(Query::delete().from_table(bundles::TABLE).and_where(of_day))
            .await?;
        for span in [Span::Quarter, Span::Day] {
            let of_day = summaries::is_in(workspace, span, &quarters);
            writer
                .transaction
                .execute(
                    Query::delete()
                        .from_table(summaries::TABLE)
                        .and_where(of_day),
                )
                .await?;
        }
        writer.unlist_day(DAYS, day, workspace).await?;
        Ok(moved)
    }
}
