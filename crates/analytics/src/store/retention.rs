//! Ending raw clicks in both stores, when they are old or their link's are erased.

use hoplet_db::Result;
use hoplet_domain::{LinkId, WorkspaceId, limits};
use jiff::Timestamp;

use super::click_store::ClickStore;
use super::clickhouse::ClickHouse;
use crate::event::click::{QUARTERS_PER_DAY, date_of, day_of, quarter_of};
use crate::{Archive, ClickKey, Error, Filter};

impl ClickStore {
    /// The link's own figures are zero at once. The workspace's follow with [`Self::repair_a_day`].
    pub async fn erase(&self, workspace: WorkspaceId, link: LinkId) -> Result<(), Error> {
        self.require_upgraded(workspace, 0).await?;
        if let Some(clickhouse) = &self.clickhouse {
            clickhouse.erase(workspace, link).await?;
        }
        Ok(self.erase_from_sql(workspace, link).await?)
    }

    pub async fn erase_workspace(
        &self,
        workspace: WorkspaceId,
        now: Timestamp,
    ) -> Result<(), Error> {
        self.require_upgraded(workspace, 0).await?;
        if let Some(clickhouse) = &self.clickhouse {
            clickhouse.erase_workspace(workspace).await?;
        }
        self.roll_up_if_due(0, now).await?;
        Ok(self.erase_workspace_from_sql(workspace).await?)
    }

    /// Ends the raw clicks of every UTC day that was over by `cutoff`. They go only once `keep` has returned without an error.
    pub async fn expire<Kept, E>(
        &self,
        cutoff: Timestamp,
        keep: Option<impl Fn(Archive) -> Kept>,
    ) -> Result<(), E>
    where
        Kept: Future<Output = Result<(), E>>,
        E: From<hoplet_db::Error>,
    {
        self.upgrade_old_clicks(|_| {}).await?;
        let end = day_of(quarter_of(cutoff.as_millisecond()));
        if let Some(clickhouse) = &self.clickhouse {
            self.expire_in_clickhouse(clickhouse, end, keep.as_ref())
                .await?;
        }
        self.expire_segments(end, keep.as_ref()).await
    }

    async fn expire_in_clickhouse<Kept, E>(
        &self,
        clickhouse: &ClickHouse,
        end: i64,
        keep: Option<&impl Fn(Archive) -> Kept>,
    ) -> Result<(), E>
    where
        Kept: Future<Output = Result<(), E>>,
        E: From<hoplet_db::Error>,
    {
        for day in clickhouse.days_with_clicks(None, &(0..end)).await? {
            let quarters = day..day + QUARTERS_PER_DAY;
            let everything = Filter::default();
            let mut after = None;
            while let Some(keep) = keep
                && let clicks = clickhouse
                    .raw_clicks(
                        None,
                        &quarters,
                        &everything,
                        after,
                        limits::ARCHIVE_FILE_CLICKS,
                    )
                    .await?
                && let (Some(first), Some(last)) = (clicks.first(), clicks.last())
            {
                let ClickKey { at, link, nonce } = first.key;
                after = Some(last.key);
                keep(Archive {
                    name: format!("clicks-{}-{at}-{}-{nonce}", date_of(day), link.0),
                    clicks,
                })
                .await?;
            }
            clickhouse.keep_measured(day).await?;
            let mut writer = self.write().await?;
            writer.state.raw_from = Ord::max(writer.state.raw_from, quarters.end);
            writer.commit().await?;
            clickhouse.drop_day(day).await?;
        }
        Ok(())
    }
}
