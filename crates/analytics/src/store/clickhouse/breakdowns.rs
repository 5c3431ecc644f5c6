//! The breakdowns of a report, and what was measured.

use std::ops::Range;

use hoplet_db::Result;
use hoplet_domain::{Dimension, LinkId, limits};

use super::report::Report;
use super::selecting::{IN_ONE_PASS, click_dimensions, is_within, list};
use crate::event::click::{QUARTERS_PER_DAY, day_of};
use crate::query::summary::{Breakdowns, Extras};

/// A screen, a measured network, the network that it replaces, and the clicks with these three.
/// Then those of them that were timed, those that bounced, and their milliseconds.
pub(super) type MeasuredRow = (String, String, String, u64, u64, u64, u64);

/// A dimension, a value or `None` for all those that were cut, and its clicks.
type BreakdownRow = (String, Option<String>, u64);

/// Breakdowns are kept by whole days. A range is some days, with some raw clicks added and others taken away.
#[derive(Default)]
struct Parts {
    days: Vec<Range<i64>>,
    added: Vec<Range<i64>>,
    taken_away: Vec<Range<i64>>,
}

impl Report<'_> {
    /// Unless the range is of whole days, those of its days that it cuts must have their raw clicks. The result lacks the measurements.
    pub(super) async fn breakdowns(&self, quarters: &Range<i64>) -> Result<Breakdowns> {
        let parts = if self.filter.is_empty() {
            Parts::of(quarters)
        } else {
            Parts {
                added: vec![quarters.clone()],
                ..Parts::default()
            }
        };
        let mut sources = vec![format!(
            "SELECT CAST(dimension AS String) AS dimension, value, toInt64(clicks) AS amount FROM breakdowns WHERE {} AND {}",
            self.rolled_up("day"),
            is_within("day", &parts.days)
        )];
        if !parts.added.is_empty() || !parts.taken_away.is_empty() {
            let dimensions = self.dimensions_in_use(quarters).await?;
            sources.extend(
                parts
                    .added
                    .iter()
                    .map(|quarters| self.count_raw(quarters, &dimensions, 1)),
            );
            sources.extend(
                parts
                    .taken_away
                    .iter()
                    .map(|quarters| self.count_raw(quarters, &dimensions, -1)),
            );
        }
        // The values past the largest few thousand of each dimension come as one remainder.
        let query = format!(
            "SELECT dimension, if(place <= {}, toValidUTF8(value), NULL) AS shown, sum(total) FROM (
                SELECT dimension, value, sum(amount) AS total, row_number() OVER (PARTITION BY dimension ORDER BY total DESC, value) AS place
                FROM ({}) GROUP BY dimension, value HAVING total > 0
            ) GROUP BY dimension, shown {IN_ONE_PASS}",
            limits::VALUES_IN_A_SUMMARY,
            sources.join(" UNION ALL ")
        );
        let mut breakdowns = Breakdowns::default();
        for (dimension, value, clicks) in self.select::<BreakdownRow>(query).await? {
            if dimension == "link" {
                breakdowns.clicks += clicks;
                breakdowns
                    .links
                    .add_or_cut(value.and_then(|id| id.parse().ok()).map(LinkId), clicks);
            } else {
                breakdowns.of(&dimension).add_or_cut(value, clicks);
            }
        }
        Ok(breakdowns)
    }

    pub(super) async fn measured(&self, quarters: &Range<i64>) -> Result<Vec<MeasuredRow>> {
        let gone = quarters.start..quarters.end.min(self.raw_from);
        let kept = quarters.start.max(self.raw_from)..quarters.end;
        let mut parts = Vec::new();
        if self.has_measurements && !kept.is_empty() {
            parts.push(self.raw(&kept).measured(self.filter));
        }
        if !gone.is_empty() {
            parts.push(format!(
                "SELECT * FROM measured FINAL WHERE {} AND {}",
                self.scope.condition(None),
                is_within("quarter", [&gone])
            ));
        }
        if parts.is_empty() {
            return Ok(Vec::new());
        }
        let sums = "sum(clicks), sum(timed), sum(bounced), sum(milliseconds)";
        self.select(format!(
            "SELECT screen, network, located, {sums} FROM ({}) GROUP BY 1, 2, 3 {IN_ONE_PASS}",
            parts.join(" UNION ALL ")
        ))
        .await
    }

    /// Most dimensions are empty in most installations, and each one that is read takes time.
    async fn dimensions_in_use(&self, quarters: &Range<i64>) -> Result<Vec<&'static str>> {
        let days = is_within("day", [&whole_days(quarters)]);
        let query = format!(
            "SELECT DISTINCT dimension FROM breakdowns WHERE {} AND {days}",
            self.rolled_up("day")
        );
        let in_use: Vec<(String,)> = self.select(query).await?;
        let names = click_dimensions().map(Dimension::name);
        Ok(names
            .filter(|name| in_use.iter().any(|(used,)| used == name))
            .collect())
    }

    /// Selects each dimension's values with their clicks, times `sign`.
    fn count_raw(&self, quarters: &Range<i64>, dimensions: &[&str], sign: i64) -> String {
        let columns = || ["linkId"].iter().chain(dimensions);
        let names = list(
            ["link"]
                .iter()
                .chain(dimensions)
                .map(|name| format!("'{name}'")),
        );
        let values = list(["toString(nullIf(linkId, 0))"].iter().chain(dimensions));
        // In each set, the other columns are NULL or zero.
        format!(
            "SELECT dimension, assumeNotNull(known) AS value, amount FROM (
                SELECT {}, toInt64(count()) * {sign} AS amount FROM {} AND bot IS NULL GROUP BY GROUPING SETS ({})
            ) ARRAY JOIN [{names}] AS dimension, CAST([{values}] AS Array(Nullable(String))) AS known
            WHERE known IS NOT NULL",
            list(columns()),
            self.raw(quarters).passing(self.filter),
            list(columns().map(|column| format!("({column})"))),
        )
    }
}

impl Parts {
    /// Of each day that the range cuts, the shorter side is read.
    fn of(quarters: &Range<i64>) -> Self {
        let mut parts = Self::default();
        for day in whole_days(quarters).step_by(QUARTERS_PER_DAY as usize) {
            let next_day = day + QUARTERS_PER_DAY;
            let inside = quarters.start.max(day)..quarters.end.min(next_day);
            if inside.end - inside.start <= QUARTERS_PER_DAY / 2 {
                parts.added.push(inside);
                continue;
            }
            let earlier = parts.days.pop_if(|days| days.end == day);
            parts
                .days
                .push(earlier.map_or(day, |days| days.start)..next_day);
            let outside = [day..inside.start, inside.end..next_day];
            parts
                .taken_away
                .extend(outside.into_iter().filter(|quarters| !quarters.is_empty()));
        }
        parts
    }
}

/// Returns the days in UTC that the range touches.
pub(super) fn whole_days(quarters: &Range<i64>) -> Range<i64> {
    if quarters.is_empty() {
        0..0
    } else {
        day_of(quarters.start)..day_of(quarters.end - 1) + QUARTERS_PER_DAY
    }
}

pub(super) fn add_durations(extras: &mut Extras, measured: &[MeasuredRow]) {
    for (.., timed, bounced, milliseconds) in measured {
        extras.timed += timed;
        extras.bounced += bounced;
        extras.milliseconds += milliseconds;
    }
}

/// What the browser measured wins over what its address suggests.
pub(super) fn with_measured(mut breakdowns: Breakdowns, measured: &[MeasuredRow]) -> Breakdowns {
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
