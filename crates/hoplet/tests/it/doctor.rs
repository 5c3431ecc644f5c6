use std::fs;
use std::os::unix::fs::FileExt;

use serde_json::Value;

use crate::support::{Installation, TestDatabase, URL, free_port};

/// Whether it exits with success, and the findings about `setting`.
fn examine(installation: &Installation, setting: &str, value: &str) -> (bool, String) {
    let mut command = installation.command(&["doctor", "--json"]);
    let output = command
        .env("HOPLET_LISTEN", "127.0.0.1:0")
        .env(setting, value)
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let findings = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(Value::to_string);
    (
        output.status.success(),
        findings
            .filter(|finding| finding.contains(setting))
            .collect(),
    )
}

#[tokio::test]
async fn it_makes_no_installation_and_finds_a_sound_one_fine() {
    let installation = Installation::new().await;
    let url = &installation.database.url;
    assert!(
        examine(&installation, "HOPLET_DATABASE_URL", url)
            .1
            .contains("warning")
    );
    assert!(!installation.database.folder().join("hoplet.db").exists());
    installation.output(&["migrate"]);
    let (is_fine, finding) = examine(&installation, "HOPLET_DATABASE_URL", url);
    assert!(is_fine && finding.contains("up to date"), "{finding}");

    if let Some((_, name)) = url.rsplit_once('/').filter(|_| url.starts_with("postgres")) {
        installation
            .database
            .execute(&format!(
                "ALTER DATABASE {name} SET synchronous_commit = off"
            ))
            .await;
        assert!(
            examine(&installation, "HOPLET_DATABASE_URL", url)
                .1
                .contains("a crash can lose links")
        );
    }
}

#[test]
fn each_fault_names_its_setting_and_a_remedy_but_no_password() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let other = Installation {
        database: TestDatabase::sqlite(),
    };
    installation.output(&["migrate"]);
    other.output(&["migrate"]);
    let absent = installation.database.folder().join("absent");
    let closed = format!("user:hunter2@127.0.0.1:{}", free_port());
    for (setting, value, remedy, is_fault) in [
        (
            "HOPLET_DATABASE_URL",
            &*format!("postgres://{closed}/db"),
            "check the address",
            true,
        ),
        (
            "HOPLET_CLICKS_DATABASE_URL",
            &format!("mysql://{closed}/db"),
            "check the address",
            true,
        ),
        (
            "HOPLET_REPLICA_URLS",
            &other.database.url,
            "another installation",
            true,
        ),
        (
            "HOPLET_REDIS_URL",
            &format!("redis://{closed}"),
            "runs without it",
            true,
        ),
        (
            "HOPLET_CLICKHOUSE_URL",
            &format!("http://{closed}/db"),
            "create the database",
            true,
        ),
        ("HOPLET_GEOIP", "/dev/null", ".mmdb file", true),
        (
            "HOPLET_THREAT_LISTS",
            "/no/such/list",
            "download it again",
            true,
        ),
        ("HOPLET_TLS_CERT", "chain.pem", "set together", true),
        ("HOPLET_PURGE_URL", "nonsense", "an http or https URL", true),
        (
            "HOPLET_DATA_DIR",
            &absent.to_string_lossy(),
            "does not exist",
            false,
        ),
        (
            "HOPLET_PUBLIC_URL",
            "http://s.example.com",
            "use https",
            false,
        ),
        ("HOPLET_PUBLIC_URL", "https://s.example.com", "fine", false),
        ("HOPLET_PUBLIC_ULR", "x", "check its spelling", false),
    ] {
        let (is_fine, finding) = examine(&installation, setting, value);
        assert!(
            is_fine != is_fault && finding.contains(remedy) && !finding.contains("hunter2"),
            "{setting}: {finding}"
        );
    }
    assert!(!absent.exists());
}

#[test]
fn a_damaged_file_is_found() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    installation.output(&["migrate"]);
    installation.output(&["shorten", URL]);
    let file = fs::File::options()
        .write(true)
        .open(installation.database.folder().join("hoplet.db"))
        .unwrap();
    file.write_all_at(&[0xFF; 4_096], 30 * 4_096).unwrap();
    let (is_fine, finding) = examine(
        &installation,
        "HOPLET_DATABASE_URL",
        &installation.database.url,
    );
    assert!(
        !is_fine && finding.contains("restore a backup"),
        "{finding}"
    );
}
