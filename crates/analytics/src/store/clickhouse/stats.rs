//! Statistics: from the views' tables, or with a filter from the raw clicks.

use std::ops::Range;

use futures_util::future::{try_join, try_join_all, try_join3};
use hoplet_db::Result;
use hoplet_domain::{Dimension, LinkId, limits};

use super::ClickHouse;
use super::selecting::{Clicks, click_dimensions, is_among, is_within, list};
use crate::event::click::{QUARTERS_PER_DAY, day_of};
use crate::query::plan::Plan;
use crate::query::stats::{Counted, Tally};
use crate::query::summary::{Breakdowns, Counts};
use crate::{Filter, LinkScope, StatsQuery, Trends};

/// Stands for the bucket in the row of the totals.
const WHOLE_RANGE: i64 = 0;

/// A screen, a measured network, the network that it replaces, and the clicks with these three.
/// Then those of them that were timed, those that bounced, and their milliseconds.
type MeasuredRow = (String, String, String, u64, u64, u64, u64);
/// A period's breakdowns without the measurements, and the measurements.
type PeriodCounts = (Breakdowns, Vec<MeasuredRow>);
/// A dimension, a value or `None` for all those that were cut, and its clicks.
type BreakdownRow = (String, Option<String>, u64);

/// The state of one query while it is answered. Raw clicks before `raw_from` may be gone.
struct StatsRun<'a> {
    server: &'a ClickHouse,
    scope: &'a LinkScope,
    filter: &'a Filter,
    raw_from: i64,
    erased_days: Vec<i64>,
}

impl ClickHouse {
    pub(crate) async fn count(
        &self,
        stats_query: &StatsQuery,
        raw_from: i64,
        tally: &mut Tally<'_>,
    ) -> Result<()> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = stats_query;
        let count = StatsRun {
            server: self,
            scope,
            filter,
            raw_from,
            erased_days: self.erased_days(scope).await?,
        };
        let plan = Plan::new(range);
        if !filter.is_empty() {
            let (buckets, clicks) = try_join(
                count.filtered_series(range),
                count.raw_part(&range.quarters),
            )
            .await?;
            tally.add_counted(buckets);
            tally.add_part(clicks);
            return Ok(());
        }
        // Breakdowns are kept by whole days. The rest of the range comes from raw clicks while
        // there are any.
        let (gone, kept): (Vec<_>, Vec<_>) = plan
            .edges
            .iter()
            .filter(|edge| !edge.is_empty())
            .partition(|edge| edge.start < raw_from);
        let edges = try_join_all(kept.into_iter().map(|edge| count.raw_part(edge)));
        let (buckets, days, edges) =
            try_join3(count.series(range, &plan), count.days(&plan.days), edges).await?;
        tally.add_counted(buckets);
        for part in edges.into_iter().chain([days]) {
            tally.add_part(part);
        }
        for edge in gone {
            let whole = day_of(edge.start)..day_of(edge.end - 1) + QUARTERS_PER_DAY;
            let ((breakdowns, of_days), clicks, measured) =
                try_join3(count.days(&whole), count.clicks(edge), count.measured(edge)).await?;
            tally.add_measured(&measured);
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
        counts: &mut Counts<LinkId>,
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
        // One more than a tally holds shows that there are too many.
        let most = limits::VALUES_IN_A_TALLY;
        let query = format!(
            "SELECT linkId, {clicks} AS total FROM {from} GROUP BY linkId ORDER BY total DESC LIMIT {}",
            most + 1
        );
        for (link, clicks) in self.select(query).await? {
            counts.add(&LinkId(link), clicks);
        }
        counts.cut_to(most);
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

    async fn erased_days(&self, scope: &LinkScope) -> Result<Vec<i64>> {
        if scope.links.is_some() {
            return Ok(Vec::new());
        }
        let days = self.select(format!(
            "SELECT DISTINCT day FROM erased_days WHERE workspaceId = {}",
            scope.workspace.0
        ));
        Ok(days.await?.into_iter().map(|(day,)| day).collect())
    }
}

impl StatsRun<'_> {
    async fn series(&self, range: &crate::Range, plan: &Plan) -> Result<Vec<Counted>> {
        let split = is_within("start", &plan.split_days);
        let by_day = format!(
            "span = 96 AND {} AND NOT {split}",
            is_within("start", [&plan.days])
        );
        let by_quarter = format!(
            "span = 1 AND ({split} OR {})",
            is_within("start", &plan.edges)
        );
        let sums = "sum(clicks), sum(bots), uniqCombined64Merge(16)(visitors), uniqCombined64Merge(16)(ips)";
        self.buckets(
            range,
            "start",
            sums,
            format!(
                "series WHERE {} AND ({by_day} OR {by_quarter})",
                self.rolled_up("start")
            ),
        )
        .await
    }

    async fn filtered_series(&self, range: &crate::Range) -> Result<Vec<Counted>> {
        let sums = "countIf(bot IS NULL), countIf(bot IS NOT NULL), \
            ifNull(uniqCombined64If(16)(visitor, bot IS NULL), 0), ifNull(uniqCombined64If(16)(ipHash, bot IS NULL), 0)";
        self.buckets(
            range,
            "quarter",
            sums,
            self.raw(&range.quarters).passing(self.filter),
        )
        .await
    }

    async fn buckets(
        &self,
        range: &crate::Range,
        quarter: &str,
        sums: &str,
        from: String,
    ) -> Result<Vec<Counted>> {
        // One more than each start, so that none is taken for the row of the totals.
        let starts = list(
            range
                .bucket_quarters
                .iter()
                .map(|start| start.max(&range.quarters.start) - range.quarters.start + 1),
        );
        let bucket = format!(
            "roundDown({quarter} - {} + 1, CAST([{starts}] AS Array(Int64)))",
            range.quarters.start
        );
        let rows = self
            .server
            .select(format!(
                "SELECT {bucket} AS bucket, {sums} FROM {from} GROUP BY bucket WITH ROLLUP"
            ))
            .await?;
        let counted = |(bucket, clicks, bots, visitors, ips): (i64, _, _, _, _)| {
            let quarter = (bucket != WHOLE_RANGE).then_some(range.quarters.start + bucket - 1);
            Counted {
                quarter,
                clicks,
                bots,
                visitors,
                ips,
            }
        };
        Ok(rows.into_iter().map(counted).collect())
    }

    async fn clicks(&self, quarters: &Range<i64>) -> Result<u64> {
        let condition = format!(
            "{} AND span = 1 AND {}",
            self.rolled_up("start"),
            is_within("start", [quarters])
        );
        let rows = self
            .server
            .select(format!("SELECT sum(clicks) FROM series WHERE {condition}"))
            .await?;
        Ok(rows.first().map_or(0, |(clicks,): &(u64,)| *clicks))
    }

    async fn days(&self, days: &Range<i64>) -> Result<PeriodCounts> {
        let from = format!(
            "breakdowns WHERE {} AND {}",
            self.rolled_up("day"),
            is_within("day", [days])
        );
        try_join(self.breakdowns("sum(clicks)", from), self.measured(days)).await
    }

    async fn raw_part(&self, quarters: &Range<i64>) -> Result<PeriodCounts> {
        let columns = click_dimensions().map(Dimension::name);
        let names = list(columns.clone().map(|name| format!("'{name}'")));
        let columns = list(columns);
        let from = format!(
            "(SELECT linkId, {columns} FROM {} AND bot IS NULL) \
             ARRAY JOIN ['link', {names}] AS dimension, CAST([toString(linkId), {columns}] AS Array(Nullable(String))) AS value \
             WHERE value IS NOT NULL",
            self.raw(quarters).passing(self.filter)
        );
        try_join(self.breakdowns("count()", from), self.measured(quarters)).await
    }

    /// The values past the largest few thousand of each dimension come as one remainder.
    async fn breakdowns(&self, sum: &str, from: String) -> Result<Breakdowns> {
        let query = format!(
            "SELECT dimension, if(place <= {}, toValidUTF8(value), NULL) AS shown, sum(total) FROM (
                SELECT dimension, value, {sum} AS total, row_number() OVER (PARTITION BY dimension ORDER BY total DESC, value) AS place
                FROM {from} GROUP BY dimension, value
            ) GROUP BY dimension, shown",
            limits::VALUES_IN_A_SUMMARY
        );
        let mut breakdowns = Breakdowns::default();
        for (dimension, value, clicks) in self.server.select::<BreakdownRow>(query).await? {
            match Dimension::parse(&dimension) {
                Some(dimension) => breakdowns.of(dimension.name()).add_or_cut(value, clicks),
                None if dimension == "link" => {
                    breakdowns.clicks += clicks;
                    breakdowns
                        .links
                        .add_or_cut(value.and_then(|id| id.parse().ok()).map(LinkId), clicks);
                }
                None => {}
            }
        }
        Ok(breakdowns)
    }

    async fn measured(&self, quarters: &Range<i64>) -> Result<Vec<MeasuredRow>> {
        let gone = quarters.start..quarters.end.min(self.raw_from);
        let kept = quarters.start.max(self.raw_from)..quarters.end;
        let mut parts = vec![self.raw(&kept).measured(self.filter)];
        if !gone.is_empty() {
            parts.push(format!(
                "SELECT * FROM measured FINAL WHERE {} AND {}",
                self.scope.condition(None),
                is_within("quarter", [&gone])
            ));
        }
        let sums = "sum(clicks), sum(timed), sum(bounced), sum(milliseconds)";
        self.server
            .select(format!(
                "SELECT screen, network, located, {sums} FROM ({}) GROUP BY 1, 2, 3",
                parts.join(" UNION ALL ")
            ))
            .await
    }

    fn raw(&self, quarters: &Range<i64>) -> Clicks<'_> {
        Clicks {
            scope: Some(self.scope),
            quarters: quarters.clone(),
        }
    }

    /// `column` counts quarter hours.
    fn rolled_up(&self, column: &str) -> String {
        let is_erased = is_among(
            &format!("{column} - {column} % 96"),
            self.erased_days.iter().copied(),
        );
        self.scope.condition(Some(&format!(
            "(linkId = 0 AND NOT {is_erased} OR linkId != 0 AND {is_erased})"
        )))
    }
}

impl Tally<'_> {
    fn add_part(&mut self, (breakdowns, measured): PeriodCounts) {
        self.add_measured(&measured);
        self.total
            .breakdowns
            .merge(with_measured(breakdowns, &measured));
    }

    fn add_measured(&mut self, measured: &[MeasuredRow]) {
        for (.., timed, bounced, milliseconds) in measured {
            self.total.extras.timed += timed;
            self.total.extras.bounced += bounced;
            self.total.extras.milliseconds += milliseconds;
        }
    }
}

/// What the browser measured wins over what its address suggests.
fn with_measured(mut breakdowns: Breakdowns, measured: &[MeasuredRow]) -> Breakdowns {
    for (screen, network, located, clicks, ..) in measured {
        if !screen.is_empty() {
            breakdowns
                .of(Dimension::Screen.name())
                .add(screen.as_str(), *clicks);
        }
        if !network.is_empty() {
            let counts = breakdowns.of(Dimension::Network.name());
            if !located.is_empty() {
                counts.remove(located.as_str(), *clicks);
            }
            counts.add(network.as_str(), *clicks);
        }
    }
    breakdowns
}
