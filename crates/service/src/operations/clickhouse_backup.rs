//! The folder of a backup that holds the clicks from ClickHouse.

use std::collections::BTreeMap;
use std::path::Path;

use hoplet_analytics::ClickStore;
use hoplet_db::{Location, Progress};

use super::backup::{checksum, require_checksum};
use crate::kernel::{DatabaseConfig, Error, Result};

const FOLDER: &str = "clickhouse";

/// Each file's name comes with its checksum.
type Files = BTreeMap<String, String>;

pub(super) struct ClickHouseBackup {
    clicks: ClickStore,
    raw_from: i64,
}

/// What a restore has done with the clicks that came from ClickHouse.
pub enum ClickHouseOutcome {
    NoneInBackup,
    Restored,
    /// It held clicks already, as it does when only the SQL database was lost.
    LeftAsItIs,
    NotConfigured,
}

impl ClickHouseBackup {
    /// It must begin before the SQL databases are copied. It is `None` without ClickHouse.
    pub(super) async fn begin(config: &DatabaseConfig) -> Result<Option<Self>> {
        let Some(clickhouse) = config
            .connect_clickhouse(config.may_migrate)
            .map_err(bad_setting)?
        else {
            return Ok(None);
        };
        let clicks = ClickStore::lazy(&config.clicks_location(), 1, Some(clickhouse));
        clicks.prepare_clickhouse().await?;
        Ok(Some(Self {
            raw_from: clicks.raw_from().await?,
            clicks,
        }))
    }

    pub(super) async fn finish(self, backup: &Path, progress: Progress<'_>) -> Result<Files> {
        let folder = backup.join(FOLDER);
        let names = self
            .clicks
            .back_up_clickhouse(&folder, self.raw_from, |name| progress(name, 0, false))
            .await?;
        self.clicks.close().await;
        let mut files = Files::new();
        for name in names {
            let checksum = checksum(&folder.join(&name))?;
            files.insert(name, checksum);
        }
        Ok(files)
    }
}

pub(super) fn verify_clickhouse_files(backup: &Path, files: &Files) -> Result<()> {
    for (name, expected) in files {
        let file = backup.join(FOLDER).join(name);
        require_checksum(&file, expected, &file)?;
    }
    Ok(())
}

/// Links matter most, so the restore goes on without ClickHouse if none is configured.
pub(super) async fn restore_clickhouse(
    config: &DatabaseConfig,
    staged_clicks: &Location,
    backup: &Path,
    files: &Files,
    progress: Progress<'_>,
) -> Result<ClickHouseOutcome> {
    if files.is_empty() {
        return Ok(ClickHouseOutcome::NoneInBackup);
    }
    let Some(clickhouse) = config.connect_clickhouse(true).map_err(bad_setting)? else {
        return Ok(ClickHouseOutcome::NotConfigured);
    };
    verify_clickhouse_files(backup, files)?;
    let names = Vec::from_iter(files.keys().map(String::as_str));
    let is_restored = clickhouse
        .restore(&backup.join(FOLDER), &names, |name| {
            progress(name, 0, false)
        })
        .await?;
    if is_restored {
        return Ok(ClickHouseOutcome::Restored);
    }
    let clicks = ClickStore::lazy(staged_clicks, 1, Some(clickhouse));
    clicks.catch_up_with_clickhouse().await?;
    clicks.close().await;
    Ok(ClickHouseOutcome::LeftAsItIs)
}

fn bad_setting(cause: String) -> Error {
    Error::Setting("HOPLET_CLICKHOUSE_URL", cause)
}
