//! Erasing a link's clicks, and repairing the workspace's summaries afterwards.

use std::collections::BTreeSet;

use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId};
use sea_query::{Expr, ExprTrait, Order, Query};

use super::days::WorkspaceDay;
use super::segment_data::SegmentReader;
use super::segments::Segment;
use super::summaries::{ALL_LINKS, BY_TIME, Span, Summaries};
use super::writer::ClickWriter;
use super::{batches, days, delayed, segment_data, segments, summaries, totals};
use crate::encoding::columns::Columns;
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::store::click_store::ClickStore;
use crate::{LinkScope, Owner};

impl ClickStore {
    pub(crate) async fn erase_from_sql(&self, workspace: WorkspaceId, link: LinkId) -> Result<()> {
        self.add_waiting_tallies().await?;
        let mut writer = self.write().await?;
        totals::reset(&mut writer.transaction, link).await?;
        batches::erase(&mut writer.transaction, link).await?;
        delayed::erase(&mut writer.transaction, workspace, link).await?;
        let mut touched_days = writer.erase_from_segments(workspace, link).await?;

        let of_link = Expr::col("workspace_id")
            .eq(workspace.0)
            .and(Expr::col("link_id").eq(link.0));
        let mut query = Query::select();
        query
            .column("start")
            .from(summaries::TABLE)
            .and_where(of_link.clone())
            .and_where(Expr::col("span").eq(Span::Day as i64));
        for row in writer.transaction.fetch_all(&query).await? {
            touched_days.insert(WorkspaceDay {
                day: row.get("start")?,
                workspace,
            });
        }
        days::add(&mut writer.transaction, days::TO_REPAIR, touched_days).await?;
        writer
            .transaction
            .execute(
                Query::delete()
                    .from_table(summaries::TABLE)
                    .and_where(of_link),
            )
            .await?;
        writer.commit().await
    }

    /// Its batches must have been rolled up. Each day has a transaction of its own.
    pub(crate) async fn erase_workspace_from_sql(&self, workspace: WorkspaceId) -> Result<()> {
        let scope = LinkScope::new(workspace, None, None);
        for day in self.days_of(&scope).await? {
            let mut writer = self.write().await?;
            let segments = segments::of_day(&mut writer.transaction, day).await?;
            segment_data::delete(&mut writer.transaction, &segments).await?;
            summaries::delete_day(&mut writer.transaction, day, Expr::val(true)).await?;
            for table in [days::WITH_CLICKS, days::TO_MERGE, days::TO_REPAIR] {
                days::remove(&mut writer.transaction, table, day).await?;
            }
            writer.commit().await?;
        }
        Ok(())
    }

    /// Lists the days on which the scope may have raw clicks or summaries.
    pub(super) async fn days_of(&self, scope: &LinkScope) -> Result<BTreeSet<WorkspaceDay>> {
        let workspace = scope.workspace;
        let mut snapshot = self.background.snapshot().await?;
        let segments = segments::of_scope(&mut snapshot, scope, 0..i64::MAX).await?;
        let mut days = BTreeSet::from_iter(segments.iter().map(|segment| segment.day));
        let links = scope.links().unwrap_or(&[ALL_LINKS]).iter().copied();
        let mut query = Query::select();
        query.distinct().column("start").from(summaries::TABLE);
        query.and_where(
            summaries::is_in(workspace, Span::Day, &(0..i64::MAX)).and(summaries::is_of(links)),
        );
        for row in snapshot.fetch_all(&query).await? {
            days.insert(WorkspaceDay {
                day: row.get("start")?,
                workspace,
            });
        }
        Ok(days)
    }

    /// Builds one day of a workspace's summaries anew from its links, as nothing can be taken out of a sketch. Returns false if there was none to repair.
    pub async fn repair_a_day(&self) -> Result<bool> {
        let due = days::select_first(days::TO_REPAIR, Expr::val(true), Order::Asc);
        let Some((mut writer, day)) = self.write_next_day(&due).await? else {
            return Ok(false);
        };
        if writer.awaits_upgrade(day).await? {
            writer.upgrade_some_clicks(day).await?;
        } else {
            writer.repair(day).await?;
        }
        writer.commit().await?;
        Ok(true)
    }
}

impl ClickWriter {
    /// Returns the days on which the link had raw clicks.
    async fn erase_from_segments(
        &mut self,
        workspace: WorkspaceId,
        link: LinkId,
    ) -> Result<BTreeSet<WorkspaceDay>> {
        let scope = LinkScope::new(workspace, None, Some(vec![link]));
        let mut segments = segments::of_scope(&mut self.transaction, &scope, 0..i64::MAX).await?;
        segment_data::retain_with_links(&mut self.transaction, &mut segments, &[link]).await?;
        let touched_days = segments.iter().map(|segment| segment.day).collect();
        let (own, shared): (Vec<_>, Vec<_>) = segments
            .into_iter()
            .partition(|segment| segment.links == (link..=link));
        segment_data::delete(&mut self.transaction, &own).await?;

        let mut reader = SegmentReader::new(&shared, Columns::All);
        while let Some((segment, clicks)) = reader.next(&mut self.transaction).await? {
            self.remove_from_segment(segment, &clicks, &[link]).await?;
        }
        Ok(touched_days)
    }

    /// `clicks` are the segment's, and `links` are sorted.
    pub(super) async fn remove_from_segment(
        &mut self,
        segment: &Segment,
        clicks: &Clicks,
        links: &[LinkId],
    ) -> Result<()> {
        let stays = |row: &RowIndex| links.binary_search(&clicks.owner(*row).link).is_err();
        let others = Vec::from_iter(clicks.rows().filter(stays));
        segment_data::delete(&mut self.transaction, std::slice::from_ref(segment)).await?;
        if others.is_empty() {
            return Ok(());
        }
        let smaller = Segment {
            visits: others.len(),
            ..segment.clone()
        };
        segment_data::insert(&mut self.transaction, &smaller, &clicks.take(&others)).await
    }

    async fn repair(&mut self, day: WorkspaceDay) -> Result<()> {
        summaries::delete_day(&mut self.transaction, day, summaries::is_of([ALL_LINKS])).await?;
        let mut rebuilt = Summaries::default();
        for span in [Span::Quarter, Span::Day] {
            let mut pages = summaries::pages(
                summaries::select(day.workspace, span, &day.quarters(), Expr::val(true)),
                BY_TIME,
            );
            while let Some(rows) = pages.next(&mut self.transaction).await? {
                for row in rows {
                    let mut key = summaries::read_key(&row, span)?;
                    key.owner = Owner {
                        link: ALL_LINKS,
                        ..key.owner
                    };
                    rebuilt
                        .0
                        .entry(key)
                        .or_default()
                        .merge(summaries::read(&row)?);
                }
            }
        }
        let mut segments = segments::of_day(&mut self.transaction, day).await?;
        segments.retain(|segment| !segment.is_summarised);
        let mut reader = SegmentReader::new(&segments, Columns::ForStatistics);
        while let Some((_, clicks)) = reader.next(&mut self.transaction).await? {
            rebuilt.add_to_workspace(&clicks, clicks.rows());
        }
        rebuilt
            .write(&mut self.transaction, self.state.raw_from)
            .await?;
        days::remove(&mut self.transaction, days::TO_REPAIR, day).await
    }
}
