//! Saving what ClickHouse holds beside a copy of the SQL store.

use std::path::Path;

use hoplet_db::{Error, Result};

use super::click_store::ClickStore;
use super::sql::state::State;

impl ClickStore {
    /// Raw clicks before this quarter hour may be gone.
    pub async fn raw_from(&self) -> Result<i64> {
        Ok(State::read(&mut self.background.snapshot().await?)
            .await?
            .raw_from)
    }

    /// A ClickHouse that has outlived the SQL store may have ended raw clicks since the backup.
    pub async fn catch_up_with_clickhouse(&self) -> Result<()> {
        let Some(clickhouse) = &self.clickhouse else {
            return Ok(());
        };
        let end = clickhouse.end_of_expired_days().await?;
        let mut writer = self.write().await?;
        writer.state.raw_from = writer.state.raw_from.max(end);
        writer.commit().await
    }

    /// `raw_from` must have been read before the SQL store was copied. Returns the names of the files.
    pub async fn back_up_clickhouse(
        &self,
        folder: &Path,
        raw_from: i64,
        progress: impl Fn(&str),
    ) -> Result<Vec<String>> {
        let Some(clickhouse) = &self.clickhouse else {
            return Ok(Vec::new());
        };
        let names = clickhouse.back_up(folder, raw_from, progress).await?;
        if self.raw_from().await? != raw_from {
            return Err(Error::Refused(
                "a day of raw clicks expired while they were read; make the backup again".into(),
            ));
        }
        Ok(names)
    }
}
