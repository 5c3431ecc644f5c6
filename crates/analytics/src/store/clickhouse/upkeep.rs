//! Ending raw clicks, erasing them, and giving them to another workspace.

use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId, limits};

use super::ClickHouse;
use super::selecting::{Clicks, is_among, time};
use crate::Filter;
use crate::event::click::{QUARTER_MILLISECONDS, QUARTERS_PER_DAY};

impl ClickHouse {
    /// Keeps the sums of the day's measurements, which need their clicks to be placed.
    pub(crate) async fn keep_measured(&self, day: i64) -> Result<()> {
        let clicks = Clicks {
            scope: None,
            quarters: day..day + QUARTERS_PER_DAY,
        };
        self.execute(format!(
            "INSERT INTO measured {}",
            clicks.measured(&Filter::default())
        ))
        .await
    }

    /// Returns the end of the last day that has only sums, before the first raw click.
    pub(crate) async fn end_of_expired_days(&self) -> Result<i64> {
        let all_time = 0..i64::from(i32::MAX);
        let raw_days = self.days_with_clicks(None, &all_time).await?;
        let first_raw = raw_days.first().unwrap_or(&all_time.end);
        let query =
            format!("SELECT max(start + 96) FROM series WHERE span = 96 AND start < {first_raw}");
        Ok(self.select(query).await?.first().map_or(0, |(end,)| *end))
    }

    pub(crate) async fn drop_day(&self, day: i64) -> Result<()> {
        for table in ["measurements", "clicks"] {
            self.execute(format!(
                "ALTER TABLE {table} DROP PARTITION tuple(toDate({}))",
                day / QUARTERS_PER_DAY
            ))
            .await?;
        }
        Ok(())
    }

    /// Each step can be repeated.
    pub(crate) async fn erase(&self, workspace: WorkspaceId, LinkId(link): LinkId) -> Result<()> {
        self.prepare().await?;
        self.delete_rows("measurements", &format!("linkId = {link}"))
            .await?;
        self.remove_links(workspace, &format!("linkId = {link}"), "true")
            .await
    }

    pub(crate) async fn erase_workspace(&self, WorkspaceId(workspace): WorkspaceId) -> Result<()> {
        self.prepare().await?;
        let is_theirs = format!("workspaceId = {workspace}");
        let links = self
            .select::<(i64,)>(format!(
                "SELECT DISTINCT linkId FROM clicks WHERE {is_theirs}"
            ))
            .await?;
        for links in links.chunks(limits::TOTALS_COPY_BATCH_LINKS) {
            self.delete_rows(
                "measurements",
                &is_among("linkId", links.iter().map(|(link,)| *link)),
            )
            .await?;
        }
        for table in [
            "clicks",
            "measured",
            "breakdowns",
            "hourly_visitors",
            "series",
            "erased_days",
        ] {
            self.delete_rows(table, &is_theirs).await?;
        }
        Ok(())
    }

    /// Raw clicks are inserted again, which fills the target's sums. Before `raw_from`, only the links' sums are left to copy.
    pub(crate) async fn relocate(
        &self,
        from: WorkspaceId,
        WorkspaceId(to): WorkspaceId,
        links: &[LinkId],
        raw_from: i64,
    ) -> Result<()> {
        self.prepare().await?;
        let of_links = is_among("linkId", links.iter().map(|link| link.0));
        self.execute(format!(
            "INSERT INTO erased_days SELECT DISTINCT {to}, start FROM series
            WHERE workspaceId = {} AND {of_links} AND span = 96 AND start < {raw_from}",
            from.0
        ))
        .await?;
        for (table, key, period) in [
            (
                "clicks",
                "linkId, time, nonce",
                format!("time >= {}", time(raw_from * QUARTER_MILLISECONDS)),
            ),
            (
                "measured",
                "linkId, quarter",
                format!("quarter < {raw_from}"),
            ),
            ("breakdowns", "linkId, day", format!("day < {raw_from}")),
            (
                "hourly_visitors",
                "linkId, start",
                format!("start < {raw_from}"),
            ),
            (
                "series",
                "linkId, span, start",
                format!("start < {raw_from}"),
            ),
        ] {
            let rows_of = |workspace| {
                format!("FROM {table} WHERE workspaceId = {workspace} AND {of_links} AND {period}")
            };
            self.execute(format!(
                "INSERT INTO {table} SELECT * REPLACE ({to} AS workspaceId)
                FROM (SELECT * {} AND ({key}) NOT IN (SELECT {key} {}))
                SETTINGS max_partitions_per_insert_block = 0",
                rows_of(from.0),
                rows_of(to),
            ))
            .await?;
        }
        // A click that has arrived since the copy stays for the next pass.
        let is_copied = format!(
            "(linkId, time, nonce) IN (SELECT linkId, time, nonce FROM clicks WHERE workspaceId = {to} AND {of_links})"
        );
        let has_expired = format!("time < {}", time(raw_from * QUARTER_MILLISECONDS));
        self.remove_links(from, &of_links, &format!("({is_copied} OR {has_expired})"))
            .await
    }

    /// The links' own series go last, as they tell which days they had. Of the raw clicks, only those go that meet `raw_condition`.
    async fn remove_links(
        &self,
        WorkspaceId(workspace): WorkspaceId,
        links: &str,
        raw_condition: &str,
    ) -> Result<()> {
        let of_links = format!("workspaceId = {workspace} AND {links}");
        self.execute(format!("INSERT INTO erased_days SELECT DISTINCT workspaceId, start FROM series WHERE {of_links} AND span = 96")).await?;
        let days = self
            .select::<(i64,)>(format!(
                "SELECT day FROM erased_days WHERE workspaceId = {workspace}"
            ))
            .await?;
        let with_workspace = |column: &str| {
            let is_erased = is_among(
                &format!("{column} - {column} % 96"),
                days.iter().map(|(day,)| *day),
            );
            format!("{of_links} OR workspaceId = {workspace} AND linkId = 0 AND {is_erased}")
        };
        for (table, condition) in [
            ("clicks", format!("{of_links} AND {raw_condition}")),
            ("measured", of_links.clone()),
            ("breakdowns", with_workspace("day")),
            ("hourly_visitors", with_workspace("start")),
            ("series", with_workspace("start")),
        ] {
            self.delete_rows(table, &condition).await?;
        }
        Ok(())
    }

    async fn delete_rows(&self, table: &str, condition: &str) -> Result<()> {
        // A mutation touches every part of the table, and most repeated passes find nothing.
        let any_row = format!("SELECT 1 FROM {table} WHERE {condition} LIMIT 1");
        if self.select::<(u8,)>(any_row).await?.is_empty() {
            return Ok(());
        }
        // A replicated table would refuse a condition with a subquery.
        self.execute(format!(
            "ALTER TABLE {table} DELETE WHERE {condition} SETTINGS mutations_sync = 2, allow_nondeterministic_mutations = 1"
        ))
        .await
    }
}
