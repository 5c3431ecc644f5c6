//! What statistics and exports share: reading clicks from one snapshot.

use std::ops::Range;

use hoplet_db::{Connection, Result};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait};

use super::segment_data::SegmentReader;
use super::segments::Segment;
use super::summaries::{ALL_LINKS, Span};
use super::{batches, late_measurements, segment_data, segments, summaries};
use crate::encoding::columns::Columns;
use crate::event::batch::Batch;
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::event::measurement::Measurements;
use crate::{LinkScope, StatsQuery};

pub(crate) struct SnapshotReader {
    /// All reads share one snapshot, or a roll-up between two of them would hide clicks or double them.
    pub snapshot: Connection,
}

impl SnapshotReader {
    /// Whether anyone came in these quarter hours, a bot included. It may miss clicks that are still raw.
    pub(crate) async fn had_visits(
        &mut self,
        scope: &LinkScope,
        quarters: &Range<i64>,
    ) -> Result<bool> {
        for links in summary_owners(scope) {
            let mut query = summaries::select(
                scope.workspace,
                Span::Quarter,
                quarters,
                is_summary_of(links, scope),
            );
            if self
                .snapshot
                .fetch_optional(query.limit(1))
                .await?
                .is_some()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives `take` the query's clicks in the batches that end at or after `since_at`. Returns the measurements in them that are about other clicks.
    pub(super) async fn read_batches(
        &mut self,
        stats_query: &StatsQuery,
        since_at: i64,
        wanted: Columns,
        mut take: impl FnMut(&Batch, &[RowIndex]),
    ) -> Result<Measurements> {
        let times = stats_query.range.milliseconds();
        let mut late = Measurements::default();
        // The latest come first, as a measurement follows its click.
        for group in batches::list(&mut self.snapshot, since_at)
            .await?
            .into_iter()
            .rev()
        {
            let mut batch =
                batches::read(&mut self.snapshot, &group, wanted, Some(&stats_query.scope)).await?;
            let has_room = late.len() < limits::LATE_MEASUREMENTS_IN_A_REPORT;
            batch
                .measurements
                .retain(|(click, _)| has_room && times.contains(&click.at));
            batch.apply_measurements(&mut late);
            take(&batch, &stats_query.select(&batch.clicks));
        }
        Ok(late)
    }

    /// Lists the segments that have clicks of the query's links in its range.
    pub(super) async fn segments(
        &mut self,
        stats_query: &StatsQuery,
        is_wanted: impl Fn(&Segment) -> bool,
    ) -> Result<Vec<Segment>> {
        let StatsQuery { scope, range, .. } = stats_query;
        let mut segments =
            segments::of_scope(&mut self.snapshot, scope, range.milliseconds()).await?;
        segments.retain(is_wanted);
        if let Some(links) = scope.links() {
            segment_data::retain_with_links(&mut self.snapshot, &mut segments, links).await?;
        }
        Ok(segments)
    }

    /// Gives `take` the query's clicks in each of the segments.
    pub(super) async fn read_segments(
        &mut self,
        stats_query: &StatsQuery,
        segments: &[Segment],
        late: &Measurements,
        mut take: impl FnMut(&Clicks, &[RowIndex]),
    ) -> Result<()> {
        let mut reader = SegmentReader::new(segments, Columns::ForStatistics);
        while let Some((segment, mut clicks)) = reader.next(&mut self.snapshot).await? {
            late_measurements::apply(late, segment, &mut clicks);
            take(&clicks, &stats_query.select(&clicks));
        }
        Ok(())
    }
}

/// The values of `link_id` under which the scope's summaries are stored, a query's worth at a time.
pub(super) fn summary_owners(scope: &LinkScope) -> impl Iterator<Item = &[LinkId]> {
    scope
        .links
        .as_deref()
        .unwrap_or(&[ALL_LINKS])
        .chunks(limits::LINKS_PER_READ)
}

pub(super) fn is_summary_of(links: &[LinkId], scope: &LinkScope) -> Expr {
    is_on_domain(scope).and(summaries::is_of(links.iter().copied()))
}

pub(super) fn is_on_domain(scope: &LinkScope) -> Expr {
    scope.domain.map_or(Expr::val(true), |domain| {
        Expr::col("domain_id").eq(domain.0)
    })
}
