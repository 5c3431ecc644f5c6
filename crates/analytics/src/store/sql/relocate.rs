//! Giving the clicks of some links to another workspace.

use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId};

use super::days::WorkspaceDay;
use super::segment_data::SegmentReader;
use super::summaries::{BY_LINK, Span, Summaries};
use super::writer::ClickWriter;
use super::{days, segment_data, segments, summaries};
use crate::LinkScope;
use crate::encoding::columns::Columns;
use crate::event::column::RowIndex;
use crate::store::click_store::ClickStore;

impl ClickStore {
    /// Each day moves in a transaction of its own, so a second run does what the first has left.
    pub(crate) async fn relocate_in_sql(&self, scope: &LinkScope, to: WorkspaceId) -> Result<()> {
        let links = scope.links().unwrap_or_default();
        for from in self.days_of(scope).await? {
            let to = WorkspaceDay {
                workspace: to,
                ..from
            };
            let mut writer = self.write().await?;
            let had_clicks = writer.relocate_segments(from, to, links).await?;
            let had_summaries = writer.relocate_summaries(from, to, links).await?;
            if had_clicks || had_summaries {
                days::add(&mut writer.transaction, days::TO_REPAIR, [from, to]).await?;
                writer.commit().await?;
            }
        }
        Ok(())
    }
}

impl ClickWriter {
    /// Returns whether there were any.
    async fn relocate_segments(
        &mut self,
        from: WorkspaceDay,
        to: WorkspaceDay,
        links: &[LinkId],
    ) -> Result<bool> {
        let mut segments = segments::of_day(&mut self.transaction, from).await?;
        segments.retain(|segment| !segment.links_among(links).is_empty());
        segment_data::retain_with_links(&mut self.transaction, &mut segments, links).await?;
        if segments.is_empty() {
            return Ok(false);
        }
        let mut reader = SegmentReader::new(&segments, Columns::All);
        while let Some((segment, mut clicks)) = reader.next(&mut self.transaction).await? {
            self.remove_from_segment(segment, &clicks, links).await?;
            for owner in &mut clicks.owners {
                owner.workspace = to.workspace;
            }
            let leaves = |row: &RowIndex| links.binary_search(&clicks.owner(*row).link).is_ok();
            let rows = Vec::from_iter(clicks.rows().filter(leaves));
            let runs = self.new_runs(to);
            self.add_to_run(runs, &clicks, &rows, segment.is_summarised)
                .await?;
        }
        days::add(&mut self.transaction, days::WITH_CLICKS, [to]).await?;
        days::schedule_merge(&mut self.transaction, to, to.day).await?;
        Ok(true)
    }

    /// Returns whether there were any.
    async fn relocate_summaries(
        &mut self,
        from: WorkspaceDay,
        to: WorkspaceDay,
        links: &[LinkId],
    ) -> Result<bool> {
        let is_of_links = summaries::is_of(links.iter().copied());
        let mut has_any = false;
        for span in [Span::Quarter, Span::Day] {
            let query =
                summaries::select(from.workspace, span, &from.quarters(), is_of_links.clone());
            let mut pages = summaries::pages(query, BY_LINK);
            while let Some(rows) = pages.next(&mut self.transaction).await? {
                let mut moved = Summaries::default();
                for row in rows {
                    let mut key = summaries::read_key(&row, span)?;
                    key.owner.workspace = to.workspace;
                    moved.0.insert(key, summaries::read(&row)?);
                    has_any = true;
                }
                self.add_summaries(moved).await?;
            }
        }
        summaries::delete_day(&mut self.transaction, from, is_of_links).await?;
        Ok(has_any)
    }
}
