//! Backups: a folder with both databases as SQLite files, whatever engine they came from, and ClickHouse's rows.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use hoplet_analytics::ClickStore;
use hoplet_db::{Database, Location, Progress, UnfinishedFolder, remove_abandoned_files};
use hoplet_domain::limits;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::clickhouse_backup::{
    ClickHouseBackup, ClickHouseOutcome, restore_clickhouse, verify_clickhouse_files,
};
use super::databases::Databases;
use crate::kernel::{Error, KernelConfig, Result};

const FORMAT: u32 = 1;
const MANIFEST: &str = "backup.json";
const FILES: [&str; 2] = ["hoplet.db", "hoplet-clicks.db"];

/// The manifest. It is written last, so a folder without one holds no whole backup.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    format: u32,
    /// The release that made it.
    version: String,
    pub created_at: Timestamp,
    /// BLAKE3, of the links and of the clicks.
    checksums: [String; 2],
    /// The checksum of each file in the folder `clickhouse`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    clickhouse: BTreeMap<String, String>,
}

/// It changes nothing, and Hoplet may be running. On PostgreSQL and MySQL the schema must be this
/// release's.
pub async fn back_up(
    config: &KernelConfig,
    folder: &Path,
    progress: Progress<'_>,
) -> Result<Backup> {
    let source = Databases::of(&config.databases);
    let created_at = config.clock.now();
    let files = [source.links.file(), source.clicks.file()];
    if let Some(missing) = files.into_iter().flatten().find(|file| !file.exists()) {
        return Err(Error::Transfer(format!(
            "{} does not exist; give this command the server's settings",
            missing.display()
        )));
    }
    fs::create_dir_all(folder).map_err(about(folder))?;
    remove_abandoned_files(folder);
    if fs::read_dir(folder)
        .map_err(about(folder))?
        .next()
        .is_some()
    {
        return Err(Error::Transfer(format!(
            "{} is not empty; name a new folder",
            folder.display()
        )));
    }
    let clickhouse = ClickHouseBackup::begin(&config.databases).await?;
    if files.contains(&None) {
        // A file that was filled row by row is not whole without its log, so it is copied once
        // more.
        let staging = UnfinishedFolder::new_in(folder).map_err(about(folder))?;
        source.copy_to(&within(staging.path()), progress).await?;
        within(staging.path())
            .copy_to(&within(folder), progress)
            .await?;
    } else {
        source.copy_to(&within(folder), progress).await?;
    }

    let [links, clicks] = FILES.map(|name| checksum(&folder.join(name)));
    let version = env!("CARGO_PKG_VERSION").into();
    let backup = Backup {
        format: FORMAT,
        version,
        created_at,
        checksums: [links?, clicks?],
        clickhouse: match clickhouse {
            Some(clickhouse) => clickhouse.finish(folder, progress).await?,
            None => BTreeMap::new(),
        },
    };
    let write = || {
        let file = File::create(folder.join(MANIFEST))?;
        serde_json::to_writer_pretty(&file, &backup)?;
        file.sync_all()
            .and_then(|()| File::open(folder)?.sync_all())
    };
    write().map(|()| backup).map_err(about(folder))
}

/// Restores into databases that are empty. The backup is only read: a copy of it in `scratch` is
/// checked, migrated and made safe first.
pub async fn restore(
    config: &KernelConfig,
    folder: &Path,
    scratch: &Path,
    progress: Progress<'_>,
) -> Result<(Backup, ClickHouseOutcome)> {
    let backup = Backup::read(folder)?;
    let target = Databases::of(&config.databases);
    let now = config.clock.now();
    remove_abandoned_files(scratch);
    target.require_vacant().await?;
    let staging = backup.stage(folder, scratch)?;
    let staged = within(staging.path());
    let store = staged.migrate().await?.lane(1, limits::MIGRATION_TIMEOUT);
    store.reset_after_restore(now).await?;
    let clicks = ClickStore::open(&staged.clicks, 1, false, None).await?;
    clicks
        .upgrade_old_clicks(|converted| {
            progress("clicks of an earlier release", converted.clicks, false)
        })
        .await?;
    // The links were read before the clicks, so a total may count as copied that they lack.
    clicks.mark_all_uncopied().await?;
    clicks
        .list_converted_clicks(async |workspace, keys| {
            store.recheck_after_restore(workspace, keys, now).await
        })
        .await?;
    clicks.close().await;
    store.close().await;
    // This comes first, as the copy below makes the target an installation, which no second attempt may overwrite.
    let outcome = restore_clickhouse(
        &config.databases,
        &staged.clicks,
        folder,
        &backup.clickhouse,
        progress,
    )
    .await?;
    staged.copy_to(&target, progress).await?;
    Ok((backup, outcome))
}

/// Checks a backup by opening a copy of it in `scratch`, as opening a database writes to it.
pub async fn verify_backup(folder: &Path, scratch: &Path) -> Result<Backup> {
    let backup = Backup::read(folder)?;
    verify_clickhouse_files(folder, &backup.clickhouse)?;
    remove_abandoned_files(scratch);
    let staging = backup.stage(folder, scratch)?;
    let staged = within(staging.path());
    for (name, location) in FILES.into_iter().zip([&staged.links, &staged.clicks]) {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::Transfer(format!("{}: {cause}", folder.join(name).display()))
        };
        let database = Database::open(location, 1)
            .await
            .map_err(|cause| damaged(&cause))?;
        let faults = database.faults().await.map_err(|cause| damaged(&cause))?;
        database.close().await;
        if !faults.is_empty() {
            return Err(damaged(&"its pages are damaged"));
        }
    }
    let store = staged.migrate().await?;
    let has_secrets = store.secrets().await?.is_some();
    store.close().await;
    if !has_secrets {
        return Err(Error::Transfer(format!(
            "{} holds no installation",
            folder.display()
        )));
    }
    Ok(backup)
}

impl Backup {
    /// Copies the databases into a new folder in `scratch`, and compares their checksums.
    fn stage(&self, folder: &Path, scratch: &Path) -> Result<UnfinishedFolder> {
        let staging = UnfinishedFolder::new_in(scratch).map_err(about(scratch))?;
        for (name, expected) in FILES.into_iter().zip(&self.checksums) {
            let file = folder.join(name);
            let copy = staging.path().join(name);
            let mut source = File::open(&file).map_err(about(&file))?;
            // Unlike `fs::copy`, this does not pass a read-only mode on.
            File::create(&copy)
                .and_then(|mut target| io::copy(&mut source, &mut target))
                .map_err(about(&copy))?;
            require_checksum(&copy, expected, &file)?;
        }
        Ok(staging)
    }

    fn read(folder: &Path) -> Result<Self> {
        if !holds_backup(folder)
            && let Some(inner) = last_backup_within(folder)
        {
            return Err(Error::Transfer(format!(
                "{} is a folder of backups; name one of them, such as {}",
                folder.display(),
                inner.display()
            )));
        }
        let refused = |cause: &dyn std::fmt::Display| {
            Error::Transfer(format!(
                "{} is not a whole backup: {MANIFEST}: {cause}",
                folder.display()
            ))
        };
        let text = fs::read(folder.join(MANIFEST)).map_err(|cause| refused(&cause))?;
        let backup: Self = serde_json::from_slice(&text).map_err(|cause| refused(&cause))?;
        if backup.format > FORMAT {
            return Err(Error::Transfer(format!(
                "the backup needs Hoplet {} or later",
                backup.version
            )));
        }
        Ok(backup)
    }
}

pub(super) fn holds_backup(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

fn last_backup_within(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| holds_backup(path))
        .max()
}

fn within(folder: &Path) -> Databases {
    Databases::at(Location::sqlite(&folder.join(FILES[0])))
}

pub(super) fn checksum(file: &Path) -> Result<String> {
    let hash =
        File::open(file).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    hash.map(|hash| hash.to_string()).map_err(about(file))
}

/// The message names `original`, which `file` may be a copy of.
pub(super) fn require_checksum(file: &Path, expected: &str, original: &Path) -> Result<()> {
    if checksum(file)? != expected {
        return Err(Error::Transfer(format!(
            "{} is damaged or has been changed",
            original.display()
        )));
    }
    Ok(())
}

pub(super) fn about(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Transfer(format!("{}: {cause}", path.display()))
}
