//! Counting each link's clicks, which mostly needs no more of a segment than its list of links.

use std::ops::Range;

use hoplet_db::{Pages, Result};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait};

use super::reader::{SnapshotReader, is_on_domain, is_summary_of};
use super::summaries::{ALL_LINKS, BY_LINK, BY_TIME, Span};
use super::{segment_data, segments, summaries};
use crate::encoding::columns::Columns;
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::query::plan::Plan;
use crate::{LinkScope, StatsQuery};

impl SnapshotReader {
    /// Tells `add` a link, a quarter hour, and some clicks on that link in that quarter hour's day.
    pub(crate) async fn count_links(
        &mut self,
        stats_query: &StatsQuery,
        mut add: impl FnMut(LinkId, i64, u64),
    ) -> Result<()> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = stats_query;
        let times = range.milliseconds();
        let late = self
            .read_batches(
                stats_query,
                times.start,
                Columns::ForStatistics,
                |batch, rows| add_rows(&batch.clicks, rows, &mut add),
            )
            .await?;
        let mut segments = segments::of_scope(&mut self.snapshot, scope, times.clone()).await?;
        if filter.is_empty() {
            let Plan {
                days,
                edges: [before, after],
                ..
            } = Plan::new(range);
            for (span, starts) in [
                (Span::Day, days),
                (Span::Quarter, before),
                (Span::Quarter, after),
            ] {
                self.count_summarised(scope, span, starts, &mut add).await?;
            }
            segments.retain(|segment| !segment.is_summarised);
            let within = Vec::from_iter(segments.extract_if(.., |segment| {
                times.contains(segment.times.start()) && times.contains(segment.times.end())
            }));
            segment_data::read_links(&mut self.snapshot, &within, |segment, by_link| {
                let add_entry = |index| {
                    let owner = by_link.owner(index);
                    if scope.contains(&owner) {
                        add(owner.link, segment.day.day, by_link.clicks(index));
                    }
                };
                match scope.links() {
                    Some(links) => segment
                        .links_among(links)
                        .iter()
                        .flat_map(|link| by_link.entries_of(*link))
                        .for_each(add_entry),
                    None => (0..by_link.links().len()).for_each(add_entry),
                }
            })
            .await?;
        }
        self.read_segments(stats_query, &segments, &late, |clicks, rows| {
            add_rows(clicks, rows, &mut add)
        })
        .await
    }

    async fn count_summarised(
        &mut self,
        scope: &LinkScope,
        span: Span,
        starts: Range<i64>,
        add: &mut impl FnMut(LinkId, i64, u64),
    ) -> Result<()> {
        if starts.is_empty() {
            return Ok(());
        }
        let conditions = match scope.links() {
            Some(links) => links
                .chunks(limits::LINKS_PER_READ)
                .map(|links| (is_summary_of(links, scope), BY_LINK))
                .collect(),
            None => vec![(
                is_on_domain(scope).and(Expr::col("link_id").ne(ALL_LINKS.0)),
                BY_TIME,
            )],
        };
        for (condition, order) in conditions {
            let query = summaries::select(scope.workspace, span, &starts, condition)
                .column("clicks")
                .take();
            let mut pages = Pages::new(query, order, limits::SERIES_ROWS_PER_READ);
            while let Some(rows) = pages.next(&mut self.snapshot).await? {
                for row in rows {
                    add(
                        LinkId(row.get("link_id")?),
                        row.get("start")?,
                        row.count("clicks")?,
                    );
                }
            }
        }
        Ok(())
    }
}

fn add_rows(clicks: &Clicks, rows: &[RowIndex], add: &mut impl FnMut(LinkId, i64, u64)) {
    for row in rows.iter().copied().filter(|row| !clicks.is_bot(*row)) {
        add(clicks.owner(row).link, clicks.quarter(row), 1);
    }
}
