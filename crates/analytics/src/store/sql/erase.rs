//! Erasing a link's clicks, and repairing the workspace's summaries afterwards.

use std::collections::BTreeSet;

use foldhash::HashSet;
use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId};
use sea_query::{Expr, ExprTrait, Query};

use super::bundles::{
    Bundle, {self},
};
use super::summaries::{
    ALL_LINKS, BY_TIME, Span, Summaries, {self},
};
use super::writer::{ClickWriter, select_listed_day};
use super::{ClickStore, batches, delayed, details, totals};
use crate::Owner;
use crate::event::click::{OwnedClick, QUARTERS_PER_DAY, day_of, quarter_of};
use crate::event::codec;

const REPAIRS: &str = "click_repairs";

impl ClickStore {
    /// The link's own figures are zero at once. The workspace's follow with [`Self::repair_a_day`].
    pub async fn erase(&self, workspace: WorkspaceId, link: LinkId) -> Result<()> {
        if let Some(clickhouse) = &self.clickhouse {
            clickhouse.erase(workspace, link).await?;
        }
        self.add_waiting_tallies().await?;
        let mut writer = self.write().await?;
        totals::reset(&mut writer.transaction, link).await?;
        // One at a time, as a whole group could be more than MySQL takes in one row.
        for id in batches::list(&mut writer.transaction, i64::MIN)
            .await?
            .into_iter()
            .flat_map(|group| group.ids)
        {
            writer.erase_from_batch(id, link).await?;
        }
        delayed::erase(&mut writer.transaction, workspace, link).await?;

        let of_link = Expr::col("link_id").eq(link.0);
        let summaries_of_link = Expr::col("workspace_id")
            .eq(workspace.0)
            .and(of_link.clone());
        let mut days = BTreeSet::new();
        let mut query = Query::select();
        query
            .column("first_at")
            .from(bundles::TABLE)
            .and_where(of_link.clone())
            .and_where(bundles::is_unsummarised());
        for row in writer.transaction.fetch_all(&query).await? {
            days.insert(day_of(quarter_of(row.get("first_at")?)));
        }
        let mut query = Query::select();
        query
            .column("start")
            .from(summaries::TABLE)
            .and_where(summaries_of_link.clone());
        for row in writer
            .transaction
            .fetch_all(query.and_where(Expr::col("span").eq(Span::Day as i64)))
            .await?
        {
            days.insert(row.get("start")?);
        }
        writer
            .list_days(REPAIRS, days.into_iter().map(|day| (day, workspace.0)))
            .await?;

        writer
            .transaction
            .execute(
                Query::delete()
                    .from_table(bundles::TABLE)
                    .and_where(of_link),
            )
            .await?;
        writer
            .transaction
            .execute(
                Query::delete()
                    .from_table(summaries::TABLE)
                    .and_where(summaries_of_link),
            )
            .await?;
        writer.commit().await
    }

    /// Builds one day of a workspace's summaries anew from its links, as nothing can be taken out
    /// of a sketch. Returns false if there was none to repair.
    pub async fn repair_a_day(&self) -> Result<bool> {
        let due = select_listed_day(REPAIRS, i64::MAX);
        if self.background.fetch_optional(&due).await?.is_none() {
            return Ok(false);
        }
        let mut writer = self.write().await?;
        let Some(row) = writer.transaction.fetch_optional(&due).await? else {
            return Ok(false);
        };
        let day: i64 = row.get("day")?;
        let workspace = WorkspaceId(row.get("workspace_id")?);
        let quarters = day..day + QUARTERS_PER_DAY;
        let all_links = |owner| Owner {
            link: ALL_LINKS,
            ..owner
        };

        let mut rebuilt = Summaries::default();
        for span in [Span::Quarter, Span::Day] {
            let outdated =
                summaries::is_in(workspace, span, &quarters).and(summaries::is_of([ALL_LINKS]));
            writer
                .transaction
                .execute(
                    Query::delete()
                        .from_table(summaries::TABLE)
                        .and_where(outdated),
                )
                .await?;
            let mut pages = summaries::pages(
                summaries::select(workspace, span, &quarters, Expr::val(true)),
                BY_TIME,
            );
            while let Some(rows) = pages.next(&mut writer.transaction).await? {
                for row in rows {
                    let mut key = summaries::read_key(&row, span)?;
                    key.owner = all_links(key.owner);
                    rebuilt
                        .0
                        .entry(key)
                        .or_default()
                        .merge(summaries::read(&row)?);
                }
            }
        }
        let mut pages =
            bundles::of_workspace(workspace, &quarters, Some(bundles::is_unsummarised()));
        while let Some(page) = bundles::next(&mut pages, &mut writer.transaction).await? {
            let clicks: Vec<OwnedClick> = page.into_iter().flat_map(Bundle::into_clicks).collect();
            let details = self
                .details
                .load(&mut writer.transaction, details::traits_of(&clicks))
                .await?;
            rebuilt.add_runs(&clicks, &details, all_links);
        }
        rebuilt
            .write(&mut writer.transaction, writer.state.raw_from)
            .await?;
        writer.unlist_day(REPAIRS, day, workspace).await?;
        writer.commit().await?;
        Ok(true)
    }
}

impl ClickWriter {
    async fn erase_from_batch(&mut self, id: i64, link: LinkId) -> Result<()> {
        let mut rest = batches::read(&mut self.transaction, &[id], |_| true).await?;
        if rest
            .clicks
            .extract_if(.., |(owner, _)| owner.link == link)
            .count()
            == 0
        {
            return Ok(());
        }
        let needed: HashSet<_> = rest
            .clicks
            .iter()
            .flat_map(|(_, click)| click.all_details())
            .collect();
        rest.details.0.retain(|id, _| needed.contains(id));
        rest.measurements.retain(|(click, _)| click.link != link);
        batches::delete(&mut self.transaction, &[id]).await?;
        batches::insert(&mut self.transaction, &rest, codec::encode(&rest)).await
    }
}
