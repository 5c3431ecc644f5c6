//! Scheduled backups, and verifying a backup.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hoplet_service::BackupSchedule;
use serde_json::{Value, json};

use crate::support::{Installation, TestApp, TestDatabase, URL, eventually};

const JOB: &str = "make backups";
const DAY: Duration = Duration::from_hours(24);

async fn app_with_backups_in(folder: &Path) -> TestApp {
    TestApp::with(|settings| {
        settings.app.operations.backups = Some(BackupSchedule {
            folder: folder.into(),
            interval: DAY,
            keep: 2,
        });
    })
    .await
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn without_a_database() -> Installation {
    Installation {
        database: TestDatabase::sqlite(),
    }
}

async fn health_page(app: &TestApp) -> String {
    let administrator = app.user("ada@example.com").await;
    let id = administrator.me().await["user"]["id"].clone();
    let path = format!("/api/admin/users/{}", id.as_str().unwrap());
    app.patch(&path, json!({"administrator": true}))
        .await
        .expect(200);
    let cookie = format!("hoplet_session={}", administrator.key);
    let home = administrator
        .visit_with("/app", &[("Cookie", &cookie)])
        .await;
    let path = home.location().replace("/links", "/admin/health");
    let page = administrator
        .visit_with(&path, &[("Cookie", &cookie)])
        .await;
    page.expect(200).text
}

#[tokio::test]
async fn one_backup_is_made_in_each_interval_and_the_oldest_go() {
    let folder = tempfile::tempdir().unwrap();
    let app = app_with_backups_in(folder.path()).await;
    app.run_job(JOB).await;
    let first = entries_of(folder.path());
    assert_eq!(first.len(), 1);

    app.pass(DAY - Duration::from_secs(1));
    app.run_job(JOB).await;
    assert_eq!(entries_of(folder.path()), first);

    app.create_alias("later", URL).await;
    for _ in 0..2 {
        app.pass(DAY);
        app.run_job(JOB).await;
    }
    let kept = entries_of(folder.path());
    assert_eq!(kept.len(), 2);
    assert!(!kept.contains(&first[0]));
    let restored = without_a_database();
    restored.output(&["restore", kept[1].to_str().unwrap()]);
    assert!(restored.output(&["list"]).contains("later"));
}

#[tokio::test]
async fn rotation_leaves_other_installations_and_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("2001-notes")).unwrap();
    app_with_backups_in(folder.path()).await.run_job(JOB).await;
    let others = entries_of(folder.path());

    let on_an_empty_database = app_with_backups_in(folder.path()).await;
    for _ in 0..3 {
        on_an_empty_database.pass(DAY);
        on_an_empty_database.run_job(JOB).await;
    }
    let entries = entries_of(folder.path());
    assert_eq!(entries[..2], others);
    assert_eq!(entries.len(), 4);
}

#[tokio::test]
async fn a_backup_from_a_wrong_clock_does_not_put_the_next_one_off() {
    let folder = tempfile::tempdir().unwrap();
    let app = app_with_backups_in(folder.path()).await;
    let now = app.now();
    for _ in 0..2 {
        app.pass(400 * DAY);
        app.run_job(JOB).await;
    }
    app.set_clock(now);
    app.run_job(JOB).await;
    let name = entries_of(folder.path())[0].file_name().unwrap().to_owned();
    assert!(
        name.to_str()
            .unwrap()
            .starts_with(&now.strftime("%F").to_string())
    );
}

#[tokio::test]
async fn the_health_page_shows_a_failure_and_an_overdue_backup() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("backups");
    fs::create_dir(&folder).unwrap();
    let app = app_with_backups_in(&folder).await;
    app.run_job(JOB).await;
    fs::rename(&folder, parent.path().join("unmounted")).unwrap();
    app.pass(3 * DAY);
    app.node.jobs.run_once(JOB).await.unwrap_err();
    let page = health_page(&app).await;
    assert!(page.contains("Overdue") && page.contains("backups: No such file"));
}

#[tokio::test]
async fn a_server_makes_backups_by_itself_and_tells_their_age() {
    let installation = Installation::new().await;
    let folder = installation.database.folder().join("new/backups");
    let settings = [
        "--backup-dir",
        folder.to_str().unwrap(),
        "--backup-interval=2s",
    ];
    let server = installation.serve(&settings).await;
    eventually("the age is that of a backup", async || {
        server.metric("hoplet_backup_interval_seconds").await == 2.0
            && server.metric("hoplet_backup_age_seconds").await < 3_600.0
    })
    .await;
    let made = server.logged("made a backup and verified it").unwrap();
    drop(server);
    assert!(
        made["path"]
            .as_str()
            .unwrap()
            .starts_with(folder.to_str().unwrap())
    );
    let output = without_a_database().run(&["backup", "--verify", folder.to_str().unwrap()]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("name one of them, such as"));
}

#[tokio::test]
async fn verifying_changes_nothing_and_finds_damage_that_has_a_right_checksum() {
    let installation = Installation::migrated().await;
    installation.output(&["shorten", URL]);
    let folder = installation.database.folder().join("backup");
    let name = folder.to_str().unwrap();
    installation.output(&["backup", name]);
    let contents = || {
        Vec::from_iter(
            entries_of(&folder)
                .iter()
                .filter(|entry| entry.is_file())
                .map(|file| fs::read(file).unwrap()),
        )
    };
    let before = contents();
    let elsewhere = without_a_database();
    assert!(
        elsewhere
            .output(&["backup", "--verify", name])
            .contains("is whole")
    );
    assert!(contents() == before);

    let refusal = || {
        let output = elsewhere.run(&["backup", "--verify", name]);
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let mut bytes = fs::read(folder.join("hoplet.db")).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..].fill(0xAA);
    fs::write(folder.join("hoplet.db"), &bytes).unwrap();
    assert!(refusal().contains("hoplet.db is damaged or has been changed"));

    let manifest = folder.join("backup.json");
    let mut fields: Value = serde_json::from_slice(&fs::read(&manifest).unwrap()).unwrap();
    fields["checksums"][0] = blake3::hash(&bytes).to_string().into();
    fs::write(&manifest, fields.to_string()).unwrap();
    assert!(refusal().contains("hoplet.db: "), "{}", refusal());
}
