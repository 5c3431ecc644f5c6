//! The totals and the series of a report.

use std::ops::Range;

use futures_util::future::try_join3;
use hoplet_db::Result;

use super::report::Report;
use super::selecting::{IN_ONE_PASS, is_within, list};
use crate::query::plan::Plan;
use crate::query::stats::Counted;

/// It stands for the bucket in the row of the totals.
const WHOLE_RANGE: i64 = 0;
const QUARTERS_PER_HOUR: i64 = 4;
const VISITORS: &str = "uniqCombined64Merge(16)(visitors)";
const ADDRESSES: &str = "uniqCombined64Merge(16)(ips)";

impl Report<'_> {
    /// Several of the entries may be about one bucket. They are to be added up.
    pub(super) async fn series(&self, plan: &Plan) -> Result<Vec<Counted>> {
        let scope = self.rolled_up("start");
        let split = is_within("start", &plan.split_days);
        let edges = is_within("start", &plan.edges);
        let whole_days = format!("span = 96 AND {}", is_within("start", [&plan.days]));
        let unsplit_days = format!("{whole_days} AND NOT {split}");
        let by_bucket = format!(
            "series WHERE {scope} AND ({unsplit_days} OR span = 1 AND ({split} OR {edges}))"
        );
        if plan.split_days.is_empty() {
            return self
                .buckets(
                    "start",
                    &format!("sum(clicks), sum(bots), {VISITORS}, {ADDRESSES}"),
                    &by_bucket,
                )
                .await;
        }

        let visitors = if self.is_in_whole_hours() {
            format!(
                "(SELECT start, visitors FROM series WHERE {scope} AND {unsplit_days}
                UNION ALL SELECT start, visitors FROM hourly_visitors WHERE {scope} AND ({split} OR {edges}))"
            )
        } else {
            by_bucket.clone()
        };
        // Only the total of addresses is shown, and that takes far fewer sketches.
        let addresses = format!(
            "SELECT {ADDRESSES} FROM series WHERE {scope} AND ({whole_days} OR span = 1 AND {edges})"
        );
        let (clicks, visitors, addresses) = try_join3(
            self.buckets("start", "sum(clicks), sum(bots), 0, 0", &by_bucket),
            self.buckets("start", &format!("0, 0, {VISITORS}, 0"), &visitors),
            self.select(addresses),
        )
        .await?;
        let addresses = addresses.into_iter().map(|(ips,)| Counted {
            ips,
            ..Counted::default()
        });
        Ok(clicks
            .into_iter()
            .chain(visitors)
            .chain(addresses)
            .collect())
    }

    pub(super) async fn filtered_series(&self) -> Result<Vec<Counted>> {
        let sums = "countIf(bot IS NULL), countIf(bot IS NOT NULL), \
                    ifNull(uniqCombined64If(16)(visitor, bot IS NULL), 0), ifNull(uniqCombined64If(16)(ipHash, bot IS NULL), 0)";
        let clicks = self.raw(&self.range.quarters).passing(self.filter);
        self.buckets(
            "quarter",
            sums,
            &format!("(SELECT quarter, bot, visitor, ipHash FROM {clicks} {IN_ONE_PASS})"),
        )
        .await
    }

    pub(super) async fn clicks(&self, quarters: &Range<i64>) -> Result<u64> {
        let condition = format!(
            "{} AND span = 1 AND {}",
            self.rolled_up("start"),
            is_within("start", [quarters])
        );
        let rows = self
            .select(format!("SELECT sum(clicks) FROM series WHERE {condition}"))
            .await?;
        Ok(rows.first().map_or(0, |(clicks,): &(u64,)| *clicks))
    }

    /// `sums` are the clicks, the bots, the visitors and the addresses.
    async fn buckets(&self, quarter: &str, sums: &str, from: &str) -> Result<Vec<Counted>> {
        let first = self.range.quarters.start;
        let starts = Vec::from_iter(
            self.range
                .bucket_quarters
                .iter()
                .map(|start| (start - first).max(0)),
        );
        // A bucket is named by one more than its start, so that none is taken for the row of the totals.
        let bucket = match common_length(&starts, self.range.quarters.end - first) {
            Some(length) => {
                format!("intDiv(toUInt32({quarter} - {first}), {length}) * {length} + 1")
            }
            None => format!(
                "roundDown({quarter} - {first}, CAST([{}] AS Array(Int64))) + 1",
                list(starts)
            ),
        };
        let rows = self
            .select(format!(
                "SELECT {bucket} AS bucket, {sums} FROM {from} GROUP BY bucket WITH ROLLUP"
            ))
            .await?;
        let counted = |(bucket, clicks, bots, visitors, ips): (i64, _, _, _, _)| {
            let quarter = (bucket != WHOLE_RANGE).then_some(first + bucket - 1);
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

    fn is_in_whole_hours(&self) -> bool {
        let Range { start, end } = &self.range.quarters;
        self.range
            .bucket_quarters
            .iter()
            .chain([start, end])
            .all(|quarter| quarter % QUARTERS_PER_HOUR == 0)
    }
}

/// Dividing is much quicker than searching, but works only if all buckets are equally long.
fn common_length(starts: &[i64], end: i64) -> Option<i64> {
    let length = starts.get(1).copied().unwrap_or(end);
    let is_regular = (0..)
        .zip(starts.iter().chain([&end]))
        .all(|(index, start)| *start == index * length);
    (is_regular && length > 0).then_some(length)
}
