//! Statistics: from the views' tables, or with a filter from the raw clicks.

use std::ops::Range;

use futures_util::future::{try_join3, try_join4};
use hoplet_db::Result;
use hoplet_domain::LinkId;

use super::ClickHouse;
use super::breakdowns::{add_durations, whole_days, with_measured};
use super::report::Report;
use super::selecting::{Clicks, is_within};
use crate::query::link_counts::LinkCounter;
use crate::query::plan::Plan;
use crate::query::stats::Tally;
use crate::{LinkScope, StatsQuery, Trends};

impl ClickHouse {
    /// Raw clicks before `raw_from` may be gone.
    pub(crate) async fn count(
        &self,
        stats_query: &StatsQuery,
        raw_from: i64,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let report = Report::begin(self, stats_query, raw_from).await?;
        let StatsQuery { range, filter, .. } = stats_query;
        let plan = Plan::new(range);
        let is_gone =
            |edge: &&Range<i64>| filter.is_empty() && !edge.is_empty() && edge.start < raw_from;
        let [before, after] = &plan.edges;
        let start = if is_gone(&before) {
            before.end
        } else {
            before.start
        };
        let end = if is_gone(&after) {
            after.start
        } else {
            after.end
        };
        let exact = start..end;

        let series = async {
            if filter.is_empty() {
                report.series(&plan).await
            } else {
                report.filtered_series().await
            }
        };
        let (series, breakdowns, measured) =
            try_join3(series, report.breakdowns(&exact), report.measured(&exact)).await?;
        tally.add_counted(series);
        add_durations(&mut tally.total.extras, &measured);
        tally
            .total
            .breakdowns
            .merge(with_measured(breakdowns, &measured));

        // Part of a day whose raw clicks are gone gets its share of that day's breakdowns.
        for edge in plan.edges.iter().filter(is_gone) {
            let days = whole_days(edge);
            let (breakdowns, of_days, clicks, measured) = try_join4(
                report.breakdowns(&days),
                report.measured(&days),
                report.clicks(edge),
                report.measured(edge),
            )
            .await?;
            add_durations(&mut tally.total.extras, &measured);
            tally.is_scaled |= clicks != 0 && clicks != breakdowns.clicks;
            tally
                .total
                .breakdowns
                .merge(with_measured(breakdowns, &of_days).scaled_to(clicks));
        }
        Ok(())
    }

    pub(crate) async fn count_links(
        &self,
        stats_query: &StatsQuery,
        counter: &mut LinkCounter,
    ) -> Result<()> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = stats_query;
        let (clicks, from) = if filter.is_empty() {
            let Plan { days, edges, .. } = Plan::new(range);
            let spans = format!(
                "span = 96 AND {} OR span = 1 AND {}",
                is_within("start", [&days]),
                is_within("start", &edges)
            );
            (
                "sum(clicks)",
                format!(
                    "series WHERE {} AND ({spans})",
                    scope.condition(Some("linkId != 0"))
                ),
            )
        } else {
            let clicks = Clicks {
                scope: Some(scope),
                quarters: range.quarters.clone(),
            };
            ("countIf(bot IS NULL)", clicks.passing(filter))
        };
        // One more than the counter holds shows it that there are too many.
        let query = format!(
            "SELECT linkId, {clicks} FROM {from} GROUP BY linkId HAVING linkId >= {} ORDER BY linkId LIMIT {}",
            counter.first.0,
            counter.most_links + 1
        );
        for (link, clicks) in self.select_filtered(query, filter).await? {
            counter.add(LinkId(link), clicks);
        }
        Ok(())
    }

    pub(crate) async fn add_trends(&self, scope: &LinkScope, trends: &mut Trends) -> Result<()> {
        let links = scope.condition(None);
        let days = is_within("start", [&trends.quarters]);
        let query = format!(
            "SELECT linkId, start, sum(clicks) FROM series WHERE {links} AND span = 96 AND {days} GROUP BY 1, 2"
        );
        for (link, day, clicks) in self.select(query).await? {
            trends.add(LinkId(link), day, clicks);
        }
        Ok(())
    }

    /// Whether anyone came in these quarter hours, a bot included.
    pub(crate) async fn had_visits(
        &self,
        scope: &LinkScope,
        quarters: &Range<i64>,
    ) -> Result<bool> {
        let condition = format!(
            "{} AND span = 1 AND {}",
            scope.condition(Some("linkId != 0")),
            is_within("start", [quarters])
        );
        Ok(!self
            .select::<(u8,)>(format!("SELECT 1 FROM series WHERE {condition} LIMIT 1"))
            .await?
            .is_empty())
    }
}
