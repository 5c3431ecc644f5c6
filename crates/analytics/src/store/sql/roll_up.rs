//! Turning batches into bundles and summaries.

use std::collections::{BTreeMap, BTreeSet};

use hoplet_db::{Result, keep_existing};
use hoplet_domain::limits;
use jiff::Timestamp;
use sea_query::Query;

use super::summaries::{ALL_LINKS, Summaries};
use super::writer::ClickWriter;
use super::{ClickStore, batches, bundles, details};
use crate::Owner;
use crate::event::click::{Batch, OwnedClick, QUARTER_MILLISECONDS, day_of, quarter_of};

impl ClickStore {
    /// Rolls up if enough clicks are waiting or their quarter hour is over. Waiting makes fewer and
    /// larger bundles. Returns how many clicks are still waiting.
    pub async fn roll_up_if_due(&self, enough_clicks: u64, now: Timestamp) -> Result<u64> {
        loop {
            let groups = batches::list(&mut self.background.snapshot().await?, i64::MIN).await?;
            let Some(group) = groups.first() else {
                return Ok(0);
            };
            let is_over = quarter_of(group.oldest_at) < quarter_of(now.as_millisecond());
            if group.clicks < enough_clicks && !group.is_full() && !is_over {
                return Ok(group.clicks);
            }
            self.roll_up().await?;
        }
    }

    async fn roll_up(&self) -> Result<()> {
        let mut writer = self.write().await?;
        let Some(group) = batches::list(&mut writer.transaction, i64::MIN)
            .await?
            .into_iter()
            .next()
        else {
            return Ok(());
        };
        let mut batch = batches::read(&mut writer.transaction, &group.ids, |_| true).await?;
        let late_reports = batches::apply_measurements(&mut batch);

        let days: BTreeSet<_> = batch
            .clicks
            .iter()
            .map(|(owner, click)| (day_of(click.quarter()), owner.workspace.0))
            .collect();
        if writer
            .add_months(
                days.iter()
                    .map(|(day, _)| bundles::month_of(day * QUARTER_MILLISECONDS))
                    .collect(),
            )
            .await?
        {
            // MySQL has let go of the lock to add a partition, so the caller starts over.
            return writer.transaction.commit().await;
        }
        batches::delete(&mut writer.transaction, &group.ids).await?;
        details::store(&mut writer.transaction, &batch.details, batch.last_at).await?;
        writer.list_days("click_days", days).await?;
        writer.add_clicks(&batch).await?;
        self.apply_late_measurements(&mut writer, late_reports)
            .await?;
        writer.commit().await
    }
}

impl ClickWriter {
    /// Returns whether any month was new.
    async fn add_months(&mut self, mut months: BTreeSet<i64>) -> Result<bool> {
        for row in self
            .transaction
            .fetch_all(Query::select().column("month").from("click_months"))
            .await?
        {
            months.remove(&row.get("month")?);
        }
        for month in &months {
            self.transaction
                .add_partition(bundles::TABLE, *month)
                .await?;
        }
        let keep = keep_existing("month");
        self.transaction
            .upsert(
                "click_months",
                months
                    .iter()
                    .map(|month| [("month", (*month).into())])
                    .collect(),
                Some(keep),
            )
            .await?;
        Ok(!months.is_empty())
    }

    async fn add_clicks(&mut self, batch: &Batch) -> Result<()> {
        let mut sorted: Vec<&OwnedClick> = batch.clicks.iter().collect();
        sorted.sort_by_cached_key(|(owner, click)| (owner.link, click.at));

        let mut rows = Vec::new();
        let mut summaries = Summaries::default();
        let mut by_workspace: BTreeMap<_, Vec<&OwnedClick>> = BTreeMap::new();
        for run in Vec::from_iter(
            sorted.chunk_by(|(a, one), (b, next)| a == b && one.quarter() == next.quarter()),
        ) {
            let owner = run[0].0;
            let quarter = run[0].1.quarter();
            by_workspace
                .entry((
                    Owner {
                        link: ALL_LINKS,
                        ..owner
                    },
                    quarter,
                ))
                .or_default()
                .extend(run);
            // A few clicks are smaller and no slower to read than their summaries would be.
            let is_busy = run.len() >= limits::SUMMARISED_RUN_CLICKS;
            if is_busy {
                summaries.add(owner, quarter, run.iter().copied(), &batch.details);
            }
            for clicks in run.chunks(limits::CLICKS_PER_BLOCK) {
                self.state.last_block += 1;
                rows.push(bundles::new_row(clicks, self.state.last_block, is_busy));
            }
            if rows.len() >= limits::BLOCKS_PER_WRITE {
                self.transaction
                    .insert(bundles::TABLE, std::mem::take(&mut rows))
                    .await?;
            }
            if summaries.0.len() >= limits::SUMMARIES_PER_WRITE {
                self.add_summaries(std::mem::take(&mut summaries)).await?;
            }
        }
        for ((owner, quarter), clicks) in by_workspace {
            summaries.add(owner, quarter, clicks.into_iter(), &batch.details);
        }

        self.state.latest_at = self.state.latest_at.max(batch.last_at);
        self.transaction.insert(bundles::TABLE, rows).await?;
        self.add_summaries(summaries).await
    }

    async fn add_summaries(&mut self, mut summaries: Summaries) -> Result<()> {
        summaries.merge_stored(&mut self.transaction).await?;
        summaries
            .write(&mut self.transaction, self.state.raw_from)
            .await
    }
}
