//! `backup` and `restore`.

use std::env::temp_dir;
use std::path::Path;

use anyhow::{Context, Result};
use hoplet_service::{ClickHouseOutcome, Clock};

use super::output::{show, show_passing};
use crate::settings::Settings;

const NOT_RESTORED: &str = "\
Whatever happened after that is gone:
  - Later links answer 404. Their generated codes will not be used again, but their aliases are free for anyone.
  - Later revocations of keys and shared statistics, removals of users, changes of passwords and second factors,
    blocks and erasures of clicks are undone. Repeat those.
  - Later edits, deletions and spent clicks are undone.
Everyone has been signed out, and open invitations have ended.";

pub(super) async fn back_up(settings: &Settings, folder: &Path, as_json: bool) -> Result<()> {
    let config = settings.config(settings.https.listen(), Clock::default())?;
    let backup = hoplet_service::back_up(&config.kernel, folder, &show_progress)
        .await
        .context("cannot make the backup")?;
    show(
        as_json,
        &backup,
        format!(
            "The backup is in {}. It holds the installation's secrets, so keep it private.",
            folder.display()
        ),
    )
}

/// It needs no installation, so it also works on the machine that keeps the copies.
pub(super) async fn verify(folder: &Path, as_json: bool) -> Result<()> {
    let backup = hoplet_service::verify_backup(folder, &temp_dir())
        .await
        .context("cannot verify the backup")?;
    show(
        as_json,
        &backup,
        format!(
            "The backup from {:.0} is whole, and this release can open it.",
            backup.created_at
        ),
    )
}

pub(super) async fn restore(settings: &Settings, folder: &Path, as_json: bool) -> Result<()> {
    let config = settings.config(settings.https.listen(), Clock::default())?;
    let (backup, clickhouse) = hoplet_service::restore(
        &config.kernel,
        folder,
        settings.create_data_dir()?,
        &show_progress,
    )
    .await
    .context("cannot restore")?;
    eprintln!(
        "warning: the backup is from {:.0}. {NOT_RESTORED}",
        backup.created_at
    );
    match clickhouse {
        ClickHouseOutcome::NoneInBackup | ClickHouseOutcome::Restored => {}
        ClickHouseOutcome::LeftAsItIs => eprintln!(
            "warning: ClickHouse holds clicks already, so it is left as it is. To get the backup's clicks, restore with an empty database there."
        ),
        ClickHouseOutcome::NotConfigured => eprintln!(
            "warning: the backup's clicks from ClickHouse are not restored, so statistics lack them. To get them, restore with HOPLET_CLICKHOUSE_URL set."
        ),
    }
    show(
        as_json,
        &backup,
        format!("Restored into {}.", config.kernel.databases.links),
    )
}

fn show_progress(table: &str, rows: u64, _is_compared: bool) {
    if rows == 0 {
        show_passing(format!("{table:<38}"));
    } else {
        show_passing(format!("{table:<20} {rows:>12} rows"));
    }
}
