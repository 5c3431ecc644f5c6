//! Ending raw clicks, and erasing a link's.

use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId};

use super::ClickHouse;
use super::selecting::Clicks;
use crate::Filter;
use crate::event::click::QUARTERS_PER_DAY;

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

    /// Each step can be repeated. The link's own series goes last, as it tells which days it had.
    pub(crate) async fn erase(
        &self,
        WorkspaceId(workspace): WorkspaceId,
        LinkId(link): LinkId,
    ) -> Result<()> {
        self.prepare().await?;
        let of_link = format!("workspaceId = {workspace} AND linkId = {link}");
        self.execute(format!("INSERT INTO erased_days SELECT DISTINCT workspaceId, start FROM series WHERE {of_link} AND span = 96")).await?;
        let days = self
            .select::<(i64,)>(format!(
                "SELECT day FROM erased_days WHERE workspaceId = {workspace}"
            ))
            .await?;
        let with_workspace = |column: &str| {
            let is_erased = super::selecting::is_among(
                &format!("{column} - {column} % 96"),
                days.iter().map(|(day,)| *day),
            );
            format!("{of_link} OR workspaceId = {workspace} AND linkId = 0 AND {is_erased}")
        };
        for (table, condition) in [
            ("clicks", of_link.clone()),
            ("measurements", format!("linkId = {link}")),
            ("measured", of_link.clone()),
            ("breakdowns", with_workspace("day")),
            ("hourly_visitors", with_workspace("start")),
            ("series", with_workspace("start")),
        ] {
            self.execute(format!(
                "ALTER TABLE {table} DELETE WHERE {condition} SETTINGS mutations_sync = 1"
            ))
            .await?;
        }
        Ok(())
    }
}
