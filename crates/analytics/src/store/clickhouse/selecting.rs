//! The parts of queries that pick clicks. Only numbers are written into them, and a user's text is bound.

use std::fmt::Display;
use std::ops::Range;

use hoplet_domain::{Dimension, limits};

use crate::event::click::QUARTER_MILLISECONDS;
use crate::{Filter, LinkScope};

/// It ends a query over raw clicks. Every granule has some that pass, so testing them ahead of the other columns would skip nothing.
pub(super) const IN_ONE_PASS: &str = "SETTINGS optimize_move_to_prewhere = 0";

/// These have a column in the table of clicks. A screen is only ever measured.
pub(super) fn click_dimensions() -> impl Iterator<Item = Dimension> + Clone {
    Dimension::ALL
        .into_iter()
        .filter(|dimension| *dimension != Dimension::Screen)
}

pub(super) fn list(values: impl IntoIterator<Item = impl Display>) -> String {
    values
        .into_iter()
        .map(|value| value.to_string())
        .collect::<Vec<_>>()
        .join(",")
}

pub(super) fn is_among(column: &str, values: impl IntoIterator<Item = i64>) -> String {
    Some(list(values))
        .filter(|values| !values.is_empty())
        .map_or("false".into(), |values| format!("{column} IN ({values})"))
}

/// `column` must count quarter hours.
pub(super) fn is_within<'a>(
    column: &str,
    ranges: impl IntoIterator<Item = &'a Range<i64>>,
) -> String {
    let each = ranges
        .into_iter()
        .filter(|range| !range.is_empty())
        .map(|range| format!("{column} BETWEEN {} AND {}", range.start, range.end - 1));
    format!(
        "({})",
        each.chain(["false".into()])
            .collect::<Vec<_>>()
            .join(" OR ")
    )
}

pub(super) fn time(milliseconds: i64) -> String {
    // Its times end with 2299.
    format!(
        "fromUnixTimestamp64Milli(toInt64({}), 'UTC')",
        milliseconds.clamp(0, 10_413_000_000_000)
    )
}

/// The condition is on `time` itself, which lets ClickHouse skip partitions.
pub(super) fn is_during(quarters: &Range<i64>) -> String {
    let [start, end] =
        [quarters.start, quarters.end].map(|quarter| time(quarter * QUARTER_MILLISECONDS));
    format!("time >= {start} AND time < {end}")
}

/// A selection of raw clicks.
pub(super) struct Clicks<'a> {
    /// `None` is every workspace.
    pub scope: Option<&'a LinkScope>,
    pub quarters: Range<i64>,
}

impl Clicks<'_> {
    pub(super) fn plain(&self) -> String {
        format!("clicks WHERE {}", self.condition())
    }

    /// The rows gain the columns `screen`, `measuredNetwork`, `milliseconds` and `wentOn`.
    pub(super) fn with_measurements(&self, only_measured: bool) -> String {
        self.narrowed_with_measurements("true", only_measured)
    }

    /// The condition is on `linkId`, `time` and `nonce`, which both tables have.
    pub(super) fn narrowed_with_measurements(
        &self,
        condition: &str,
        only_measured: bool,
    ) -> String {
        let of_links = self
            .scope
            .and_then(LinkScope::is_of_links)
            .unwrap_or("true".into());
        let measurements = format!(
            "measurements WHERE {of_links} AND {condition} AND {}",
            is_during(&self.quarters)
        );
        let longest = limits::LONGEST_DURATION.as_millis();
        let (join, narrowing) = if only_measured {
            (
                "INNER",
                format!(
                    "AND linkId IN (SELECT linkId FROM {measurements}) AND nonce IN (SELECT nonce FROM {measurements})"
                ),
            )
        } else {
            ("LEFT", String::new())
        };
        format!(
            "(SELECT *, quarter FROM {} AND {condition} {narrowing}) AS clicks {join} JOIN (
                SELECT linkId, time, nonce, min(screen) AS screen, min(network) AS measuredNetwork,
                    if(count(longest) = 0, NULL, least(sum(longest), {longest})) AS milliseconds, max(wentOn) AS wentOn
                FROM (
                    SELECT linkId, time, nonce, min(screen) AS screen, min(network) AS network,
                        max(milliseconds) AS longest, max(wentOn) AS wentOn
                    FROM {measurements} GROUP BY linkId, time, nonce, part
                )
                GROUP BY linkId, time, nonce
            ) AS reports USING (linkId, time, nonce)",
            self.plain()
        )
    }

    /// The rows are grouped like those of the table `measured`.
    pub(super) fn measured(&self, filter: &Filter) -> String {
        format!(
            "SELECT workspaceId, linkId, quarter, domainId, screen, network, located, count() AS clicks,
                count(time) AS timed, countIf(time IS NOT NULL AND NOT wentOn) AS bounced, ifNull(sum(time), 0) AS milliseconds
            FROM (SELECT * EXCEPT (reported, connection), reported AS screen, connection AS network FROM (
                SELECT workspaceId, linkId, quarter, domainId, ifNull(screen, '') AS reported, ifNull(measuredNetwork, '') AS connection,
                    CAST(ifNull(network, '') AS String) AS located, milliseconds AS time, wentOn
                FROM (SELECT * EXCEPT time FROM {} WHERE bot IS NULL AND {})
            ))
            GROUP BY workspaceId, linkId, quarter, domainId, screen, network, located",
            self.with_measurements(true),
            filter.condition()
        )
    }

    /// Selects the clicks that pass the filter. They are joined to their measurements only if the
    /// filter needs that.
    pub(super) fn passing(&self, filter: &Filter) -> String {
        if filter
            .entries()
            .any(|(dimension, _)| matches!(dimension, Dimension::Screen | Dimension::Network))
        {
            format!(
                "{} WHERE {}",
                self.with_measurements(false),
                filter.condition()
            )
        } else {
            format!("{} AND {}", self.plain(), filter.condition())
        }
    }

    fn condition(&self) -> String {
        format!(
            "{} AND {}",
            self.scope
                .map_or("true".into(), |scope| scope.condition(None)),
            is_during(&self.quarters)
        )
    }
}

impl LinkScope {
    /// `all_links` picks the rows that stand for a whole workspace, in a table that has such rows.
    pub(super) fn condition(&self, all_links: Option<&str>) -> String {
        let domain = self
            .domain
            .map_or("true".into(), |domain| format!("domainId = {}", domain.0));
        let links = self
            .is_of_links()
            .unwrap_or(all_links.unwrap_or("true").into());
        format!(
            "workspaceId = {} AND {domain} AND {links}",
            self.workspace.0
        )
    }

    pub(super) fn is_of_links(&self) -> Option<String> {
        self.links
            .as_ref()
            .map(|links| is_among("linkId", links.iter().map(|link| link.0)))
    }
}

impl Filter {
    /// It starts a query, and has a placeholder for the values of each dimension.
    pub(super) fn with_clause(&self) -> String {
        if self.is_empty() {
            return String::new();
        }
        let aliases = self
            .entries()
            .map(|(dimension, _)| format!("? AS wanted_{}", dimension.name()));
        format!("WITH {}", list(aliases))
    }

    pub(super) fn condition(&self) -> String {
        let each = self.entries().map(|(dimension, _)| {
            let name = dimension.name();
            let column = match dimension {
                Dimension::Network => "coalesce(measuredNetwork, network)",
                _ => name,
            };
            // For these two letters, lower case differs from the folding that the values have had.
            format!("replaceAll(replaceAll(lowerUTF8(ifNull({column}, '')), 'ß', 'ss'), 'ς', 'σ') IN wanted_{name}")
        });
        each.chain(["true".into()])
            .collect::<Vec<_>>()
            .join(" AND ")
    }
}
