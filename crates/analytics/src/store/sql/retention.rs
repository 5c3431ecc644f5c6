//! Ending raw clicks once they are old enough. Their summaries stay.

use hoplet_db::Result;
use hoplet_domain::{WorkspaceId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query};

use super::bundles::{
    Bundle, {self},
};
use super::summaries::{
    Span, Summaries, {self},
};
use super::writer::{ClickWriter, select_listed_day};
use super::{ClickStore, details};
use crate::event::click::{OwnedClick, QUARTER_MILLISECONDS, QUARTERS_PER_DAY, day_of, quarter_of};
use crate::{ClickHouse, ClickKey, Filter, RawClick};

pub(super) const DAYS: &str = "click_days";

/// Clicks that are about to go. If the step is repeated after a failure, it has the same name and
/// at least these.
pub struct Archive {
    pub name: String,
    pub clicks: Vec<RawClick>,
}

impl ClickStore {
    /// Ends the raw clicks of every UTC day that was over by `cutoff`. They go only once `keep` has
    /// returned without an error.
    pub async fn expire<Kept, E>(
        &self,
        cutoff: Timestamp,
        keep: Option<impl Fn(Archive) -> Kept>,
    ) -> Result<(), E>
    where
        Kept: Future<Output = Result<(), E>>,
        E: From<hoplet_db::Error>,
    {
        let end = day_of(quarter_of(cutoff.as_millisecond()));
        if let Some(clickhouse) = &self.clickhouse {
            self.expire_in_clickhouse(clickhouse, end, keep.as_ref())
                .await?;
        }
        let due = select_listed_day(DAYS, end);
        if self.background.fetch_optional(&due).await?.is_none() {
            return Ok(());
        }
        loop {
            let mut writer = self.write().await?;
            let Some(row) = writer.transaction.fetch_optional(&due).await? else {
                // This is a step of its own, as a running report can keep a partition from being
                // dropped until the next day.
                writer.delete_unused_details(end).await?;
                return Ok(self.write().await?.drop_partitions(end).await?);
            };
            let day: i64 = row.get("day")?;
            let workspace = WorkspaceId(row.get("workspace_id")?);
            writer.state.raw_from = Ord::max(writer.state.raw_from, day + QUARTERS_PER_DAY);

            let taken = writer.take_bundles(workspace, day).await?;
            match (taken.first(), &keep) {
                (None, _) => writer.finish_day(workspace, day).await?,
                (Some(first), Some(keep)) => {
                    keep(self.archive(&mut writer, first, &taken).await?).await?
                }
                (Some(_), None) => {}
            }
            self.summarise_quiet_links(&mut writer, taken).await?;
            writer.commit().await?;
        }
    }

    async fn expire_in_clickhouse<Kept, E>(
        &self,
        clickhouse: &ClickHouse,
        end: i64,
        keep: Option<&impl Fn(Archive) -> Kept>,
    ) -> Result<(), E>
    where
        Kept: Future<Output = Result<(), E>>,
        E: From<hoplet_db::Error>,
    {
        for day in clickhouse.days_with_clicks(None, &(0..end)).await? {
            let quarters = day..day + QUARTERS_PER_DAY;
            let everything = Filter::default();
            let mut after = None;
            while let Some(keep) = keep
                && let clicks = clickhouse
                    .raw_clicks(
                        None,
                        &quarters,
                        &everything,
                        after,
                        limits::ARCHIVE_FILE_CLICKS,
                    )
                    .await?
                && let (Some(first), Some(last)) = (clicks.first(), clicks.last())
            {
                let ClickKey { at, link, nonce } = first.key;
                after = Some(last.key);
                keep(Archive {
                    name: format!("clicks-{}-{at}-{}-{nonce}", date_of(at), link.0),
                    clicks,
                })
                .await?;
            }
            clickhouse.keep_measured(day).await?;
            let mut writer = self.write().await?;
            writer.state.raw_from = Ord::max(writer.state.raw_from, quarters.end);
            writer.commit().await?;
            clickhouse.drop_day(day).await?;
        }
        Ok(())
    }

    async fn archive(
        &self,
        writer: &mut ClickWriter,
        first: &Bundle,
        taken: &[Bundle],
    ) -> Result<Archive> {
        let owned = |bundle: &Bundle| {
            bundle
                .clicks
                .iter()
                .map(|click| (bundle.owner, click.clone()))
                .collect::<Vec<_>>()
        };
        let mut clicks: Vec<OwnedClick> = taken.iter().flat_map(owned).collect();
        clicks.sort_unstable_by_key(|(owner, click)| click.key(owner));
        let ids = clicks
            .iter()
            .flat_map(|(_, click)| click.all_details())
            .collect();
        let details = self.details.load(&mut writer.transaction, ids).await?;
        let day = date_of(first.first_at);
        Ok(Archive {
            name: format!("clicks-{day}-{}-{}", first.owner.workspace.0, first.number),
            clicks: clicks
                .iter()
                .map(|click| RawClick::new(click, &details))
                .collect(),
        })
    }

    async fn summarise_quiet_links(
        &self,
        writer: &mut ClickWriter,
        taken: Vec<Bundle>,
    ) -> Result<()> {
        let quiet = taken.into_iter().filter(|bundle| !bundle.is_summarised);
        let clicks: Vec<OwnedClick> = quiet.flat_map(Bundle::into_clicks).collect();
        let details = self
            .details
            .load(&mut writer.transaction, details::traits_of(&clicks))
            .await?;
        let mut summaries = Summaries::default();
        summaries.add_runs(&clicks, &details, |owner| owner);
        summaries.merge_stored(&mut writer.transaction).await?;
        summaries
            .write(&mut writer.transaction, writer.state.raw_from)
            .await
    }
}

impl ClickWriter {
    /// Removes the day's first bundles, as many as one step may hold in memory.
    async fn take_bundles(&mut self, workspace: WorkspaceId, day: i64) -> Result<Vec<Bundle>> {
        let quarters = day..day + QUARTERS_PER_DAY;
        let mut pages = bundles::of_workspace(workspace, &quarters, None);
        let mut taken: Vec<Bundle> = Vec::new();
        let mut clicks = 0;
        while clicks < limits::EXPIRY_STEP_CLICKS
            && let Some(page) = bundles::next(&mut pages, &mut self.transaction).await?
        {
            clicks += page.iter().map(|bundle| bundle.clicks.len()).sum::<usize>();
            taken.extend(page);
        }
        if let Some(last) = taken.last() {
            let next = [last.first_at, last.number + 1];
            let mut delete = Query::delete();
            delete
                .from_table(bundles::TABLE)
                .and_where(Expr::col("workspace_id").eq(workspace.0));
            delete.and_where(bundles::is_within(&(day..quarter_of(last.first_at) + 1)));
            delete.and_where(self.transaction.dialect().after(
                &["first_at", "number"],
                &next,
                false,
            ));
            self.transaction.execute(&delete).await?;
        }
        Ok(taken)
    }

    async fn finish_day(&mut self, workspace: WorkspaceId, day: i64) -> Result<()> {
        let mut strip = Query::update();
        strip
            .table(summaries::TABLE)
            .value("breakdowns", Expr::null())
            .and_where(Expr::col("breakdowns").is_not_null());
        strip.and_where(summaries::is_in(
            workspace,
            Span::Quarter,
            &(day..day + QUARTERS_PER_DAY),
        ));
        self.transaction.execute(&strip).await?;
        self.unlist_day(DAYS, day, workspace).await
    }

    /// No bundle may be left before `end`.
    async fn delete_unused_details(mut self, end: i64) -> Result<()> {
        let unused = Expr::col("last_at").lt(end * QUARTER_MILLISECONDS);
        self.transaction
            .execute(Query::delete().from_table(details::TABLE).and_where(unused))
            .await?;
        self.transaction.commit().await
    }

    async fn drop_partitions(mut self, end: i64) -> Result<()> {
        if self
            .transaction
            .fetch_optional(&select_listed_day(DAYS, end))
            .await?
            .is_some()
        {
            return Ok(());
        }
        let is_over = Expr::col("month").lt(bundles::month_of(end * QUARTER_MILLISECONDS));
        let months = Query::select()
            .column("month")
            .from("click_months")
            .and_where(is_over.clone())
            .take();
        let months = self.transaction.fetch_all(&months).await?;
        self.transaction
            .execute(
                Query::delete()
                    .from_table("click_months")
                    .and_where(is_over),
            )
            .await?;
        for row in months {
            self.transaction
                .drop_partition(bundles::TABLE, row.get("month")?)
                .await?;
        }
        self.transaction.commit().await
    }
}

fn date_of(at: i64) -> String {
    Timestamp::from_millisecond(at)
        .unwrap_or_default()
        .strftime("%Y-%m-%d")
        .to_string()
}
