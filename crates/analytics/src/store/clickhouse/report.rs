//! What the queries of one report share.

use std::ops::Range;

use hoplet_db::Result;
use serde::de::DeserializeOwned;

use super::ClickHouse;
use super::selecting::{Clicks, is_among, is_during};
use crate::{Filter, LinkScope, StatsQuery};

pub(super) struct Report<'a> {
    server: &'a ClickHouse,
    pub scope: &'a LinkScope,
    pub range: &'a crate::Range,
    pub filter: &'a Filter,
    /// Raw clicks before this quarter hour may be gone.
    pub raw_from: i64,
    /// A raw click in the range has a measurement. For a whole workspace, that may be another's.
    pub has_measurements: bool,
    erased_days: Vec<i64>,
}

impl<'a> Report<'a> {
    pub(super) async fn begin(
        server: &'a ClickHouse,
        stats_query: &'a StatsQuery,
        raw_from: i64,
    ) -> Result<Self> {
        let StatsQuery {
            scope,
            range,
            filter,
        } = stats_query;
        let of_links = scope.is_of_links().unwrap_or("true".into());
        let query = format!(
            "SELECT (SELECT groupUniqArray(day) FROM erased_days WHERE workspaceId = {}),
        (SELECT count() FROM (SELECT 1 FROM measurements WHERE {of_links} AND {} LIMIT 1))",
            scope.workspace.0,
            is_during(&range.quarters)
        );
        let (erased_days, measurements): (_, u64) =
            server.select(query).await?.pop().unwrap_or_default();
        Ok(Self {
            server,
            scope,
            range,
            filter,
            raw_from,
            has_measurements: measurements > 0,
            erased_days,
        })
    }

    /// The query may use the condition of the report's filter.
    pub(super) async fn select<T: DeserializeOwned>(&self, query: String) -> Result<Vec<T>> {
        self.server.select_filtered(query, self.filter).await
    }

    pub(super) fn raw(&self, quarters: &Range<i64>) -> Clicks<'_> {
        Clicks {
            scope: Some(self.scope),
            quarters: quarters.clone(),
        }
    }

    /// Picks the scope's rows in a table that a view fills. `column` counts quarter hours.
    pub(super) fn rolled_up(&self, column: &str) -> String {
        let is_erased = is_among(
            &format!("{column} - {column} % 96"),
            self.erased_days.iter().copied(),
        );
        self.scope.condition(Some(&format!(
            "(linkId = 0 AND NOT {is_erased} OR linkId != 0 AND {is_erased})"
        )))
    }
}
