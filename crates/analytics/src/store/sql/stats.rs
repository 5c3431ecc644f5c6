//! Answering a query with as little reading as it allows.
//!
//! | Question          | Reads, besides the waiting batches                    |
//! |-------------------|-------------------------------------------------------|
//! | a whole workspace | its summaries                                         |
//! | some links        | their summaries, and their segments that are in none  |
//! | with a filter     | all segments                                          |

use std::collections::BTreeMap;
use std::ops::Range;

use hoplet_db::{Connection, Pages, Result};
use hoplet_domain::limits;
use sea_query::{Expr, SelectStatement};

use super::late_measurements::find_corrections;
use super::reader::{SnapshotReader, is_summary_of, summary_owners};
use super::summaries;
use super::summaries::{BY_LINK, Key, Span};
use crate::StatsQuery;
use crate::encoding::columns::Columns;
use crate::event::click::day_of;
use crate::query::plan::Plan;
use crate::query::stats::Tally;
use crate::query::summary::Summary;

impl SnapshotReader {
    pub(crate) async fn count(
        &mut self,
        stats_query: &StatsQuery,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = stats_query;
        let since_at = range.milliseconds().start;
        let late = self
            .read_batches(
                stats_query,
                since_at,
                Columns::ForStatistics,
                |batch, rows| tally.add_clicks(&batch.clicks, rows),
            )
            .await?;
        let is_whole_workspace = scope.links().is_none();
        if filter.is_empty() {
            let plan = Plan::new(range);
            let mut summaries = SummaryReader {
                snapshot: &mut self.snapshot,
                stats_query,
                tally,
            };
            for links in summary_owners(scope) {
                summaries
                    .add_summaries(&plan, is_summary_of(links, scope))
                    .await?;
            }
            for correction in
                find_corrections(&mut self.snapshot, Some(scope.workspace), &late).await?
            {
                if scope.contains(&correction.owner)
                    && (is_whole_workspace || correction.is_summarised)
                {
                    correction.apply_to(&mut tally.total);
                }
            }
            if is_whole_workspace {
                return Ok(());
            }
        }
        let segments = self
            .segments(stats_query, |segment| {
                !filter.is_empty() || !segment.is_summarised
            })
            .await?;
        self.read_segments(stats_query, &segments, &late, |clicks, rows| {
            tally.add_clicks(clicks, rows)
        })
        .await
    }
}

struct SummaryReader<'a, 'range> {
    snapshot: &'a mut Connection,
    stats_query: &'a StatsQuery,
    tally: &'a mut Tally<'range>,
}

impl SummaryReader<'_, '_> {
    async fn add_summaries(&mut self, plan: &Plan, owners: Expr) -> Result<()> {
        let workspace = self.stats_query.scope.workspace;
        let select =
            |span, starts: &Range<i64>| summaries::select(workspace, span, starts, owners.clone());

        let mut has_split_day = false;
        self.for_each(
            select(Span::Day, &plan.days),
            Span::Day,
            |tally, key, summary| {
                if plan.is_split(key.start) {
                    has_split_day = true;
                } else {
                    tally.add_to_bucket(key.start, &summary);
                }
                tally.total.merge(summary);
            },
        )
        .await?;
        for quarters in plan.split_days.iter().filter(|_| has_split_day) {
            let query = select(Span::Quarter, quarters)
                .columns(["clicks", "visitors"])
                .take();
            let mut pages = Pages::new(query, BY_LINK, limits::SERIES_ROWS_PER_READ);
            while let Some(rows) = pages.next(self.snapshot).await? {
                for row in rows {
                    self.tally
                        .add_to_bucket(row.get("start")?, &summaries::read_visits(&row)?);
                }
            }
        }

        for edge in plan.edges.iter().filter(|edge| !edge.is_empty()) {
            let mut undescribed: BTreeMap<Key, u64> = BTreeMap::new();
            self.for_each(
                select(Span::Quarter, edge),
                Span::Quarter,
                |tally, key, summary| {
                    if summary.clicks > summary.breakdowns.clicks {
                        let [_, day] = Key::both(key.owner, key.start);
                        *undescribed.entry(day).or_default() +=
                            summary.clicks - summary.breakdowns.clicks;
                    }
                    tally.add_to_bucket(key.start, &summary);
                    tally.total.merge(summary);
                },
            )
            .await?;
            if undescribed.is_empty() {
                continue;
            }
            // Past retention only whole days have breakdowns, so part of a day gets its share of
            // them.
            let days = select(Span::Day, &(day_of(edge.start)..edge.end));
            self.for_each(days, Span::Day, |tally, key, day| {
                if let Some(clicks) = undescribed.get(&key) {
                    tally.is_scaled |= *clicks != day.clicks;
                    tally
                        .total
                        .breakdowns
                        .merge(day.breakdowns.scaled_to(*clicks));
                }
            })
            .await?;
        }
        Ok(())
    }

    async fn for_each(
        &mut self,
        query: SelectStatement,
        span: Span,
        mut add: impl FnMut(&mut Tally<'_>, Key, Summary),
    ) -> Result<()> {
        let mut pages = summaries::pages(query, BY_LINK);
        while let Some(rows) = pages.next(self.snapshot).await? {
            for row in rows {
                add(
                    self.tally,
                    summaries::read_key(&row, span)?,
                    summaries::read(&row)?,
                );
            }
            self.tally.bound_memory();
        }
        Ok(())
    }
}
