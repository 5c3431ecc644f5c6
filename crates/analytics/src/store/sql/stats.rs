//! Answering a query with as little reading as it allows.
//!
//! | Question          | Reads, besides the waiting batches                  |
//! |-------------------|-----------------------------------------------------|
//! | a whole workspace | its summaries                                       |
//! | some links        | their summaries, and their bundles that are in none  |
//! | with a filter     | all bundles                                          |

use std::collections::BTreeMap;
use std::ops::Range;

use hoplet_db::Pages;
use hoplet_domain::limits;
use sea_query::{Expr, SelectStatement};

use super::reader::{Result, SnapshotReader, is_summary_of, summary_owners};
use super::scheduler::Workload;
use super::state::State;
use super::summaries::{
    BY_LINK, Key, Span, {self},
};
use super::{ClickStore, bundles};
use crate::event::click::{QUARTER_MILLISECONDS, day_of};
use crate::query::plan::Plan;
use crate::query::stats::Tally;
use crate::query::summary::Summary;
use crate::{Stats, StatsQuery};

impl ClickStore {
    /// `most` is how many values each breakdown shows.
    pub async fn stats(&self, stats_query: StatsQuery, most: usize) -> Result<Stats> {
        self.read(Workload::of(&stats_query), async move |reader| {
            let mut count = StatsRun {
                reader,
                stats_query: &stats_query,
                tally: Tally::new(&stats_query.range),
            };
            count.everything().await?;
            let StatsRun {
                mut reader,
                mut tally,
                ..
            } = count;
            if let Some(clickhouse) = reader.clickhouse.clone() {
                let raw_from = State::read(&mut reader.snapshot).await?.raw_from;
                // A database ends a snapshot that is left idle.
                drop(reader);
                clickhouse.count(&stats_query, raw_from, &mut tally).await?;
            }
            Ok(tally.finish(most))
        })
        .await
    }
}

struct StatsRun<'a> {
    reader: SnapshotReader,
    stats_query: &'a StatsQuery,
    tally: Tally<'a>,
}

impl StatsRun<'_> {
    async fn everything(&mut self) -> Result<()> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = self.stats_query;
        if filter.is_empty() {
            let plan = Plan::new(range);
            for links in summary_owners(scope) {
                self.add_summaries(&plan, is_summary_of(links, scope))
                    .await?;
            }
        } else {
            self.reader
                .require_raw_clicks(self.stats_query, range.quarters.start)
                .await?;
        }
        match &scope.links {
            Some(links) => {
                for links in links.chunks(limits::LINKS_PER_READ) {
                    let not_yet_counted = filter.is_empty().then(bundles::is_unsummarised);
                    self.add_bundles(bundles::of_links(links, &range.quarters, not_yet_counted))
                        .await?;
                }
            }
            None if filter.is_empty() => {}
            None => {
                self.add_bundles(bundles::of_workspace(
                    scope.workspace,
                    &range.quarters,
                    None,
                ))
                .await?
            }
        }
        for group in self
            .reader
            .waiting_groups(range.quarters.start * QUARTER_MILLISECONDS)
            .await?
        {
            let (clicks, details) = self.reader.waiting_clicks(&group, self.stats_query).await?;
            self.tally.add_clicks(&clicks, &details);
        }
        Ok(())
    }

    async fn add_bundles(&mut self, mut pages: Pages) -> Result<()> {
        while let Some(page) = bundles::next(&mut pages, &mut self.reader.snapshot).await? {
            let (clicks, details) = self.reader.unpack(page, self.stats_query).await?;
            self.tally.add_clicks(&clicks, &details);
            self.tally.bound_memory();
        }
        Ok(())
    }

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
            let mut pages = Pages::new(query, BY_LINK, limits::BLOCKS_PER_READ);
            while let Some(rows) = pages.next(&mut self.reader.snapshot).await? {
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
        while let Some(rows) = pages.next(&mut self.reader.snapshot).await? {
            for row in rows {
                add(
                    &mut self.tally,
                    summaries::read_key(&row, span)?,
                    summaries::read(&row)?,
                );
            }
            self.tally.bound_memory();
        }
        Ok(())
    }
}
