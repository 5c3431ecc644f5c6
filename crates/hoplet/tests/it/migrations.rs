use std::process::Stdio;

use hoplet_db::{Error, Migration, Schema};

use crate::support::{Installation, TestDatabase, URL};

const FIRST: Migration = Migration {
    oldest_compatible: 1,
    statements: |_| vec!["CREATE TABLE notes (id BIGINT)".into()],
};
const ADDS_A_COLUMN: Migration = Migration {
    oldest_compatible: 1,
    statements: |_| vec!["ALTER TABLE notes ADD COLUMN size BIGINT".into()],
};
const RENAMES: Migration = Migration {
    oldest_compatible: 3,
    statements: |_| vec!["ALTER TABLE notes RENAME TO memos".into()],
};

fn schema(migrations: &'static [Migration]) -> Schema {
    Schema {
        name: "notes",
        migrations,
    }
}

#[tokio::test]
async fn an_older_binary_runs_until_a_migration_rules_it_out() {
    let test_database = TestDatabase::new().await;
    let database = test_database.open().await;
    database.migrate(&schema(&[FIRST])).await.unwrap();
    test_database
        .execute("INSERT INTO notes (id) VALUES (1)")
        .await;

    database
        .migrate(&schema(&[FIRST, ADDS_A_COLUMN]))
        .await
        .unwrap();
    database.migrate(&schema(&[FIRST])).await.unwrap();
    database
        .migrate(&schema(&[FIRST, ADDS_A_COLUMN, RENAMES]))
        .await
        .unwrap();
    let refusal = database
        .migrate(&schema(&[FIRST, ADDS_A_COLUMN]))
        .await
        .unwrap_err();
    assert!(matches!(
        refusal,
        Error::TooOld {
            needed: 3,
            known: 2,
            ..
        }
    ));
    assert_eq!(test_database.count("memos").await, 1);
}

#[tokio::test]
async fn an_interrupted_migration_can_be_run_again() {
    const INTERRUPTED: Migration = Migration {
        oldest_compatible: 1,
        statements: |dialect| [(FIRST.statements)(dialect), vec!["FAIL".into()]].concat(),
    };
    let test_database = TestDatabase::new().await;
    let database = test_database.open().await;

    assert!(database.migrate(&schema(&[INTERRUPTED])).await.is_err());
    database
        .migrate(&schema(&[FIRST, ADDS_A_COLUMN]))
        .await
        .unwrap();
    test_database
        .execute("INSERT INTO notes (id, size) VALUES (1, 2)")
        .await;
}

#[tokio::test]
async fn processes_that_start_together_share_one_installation() {
    let installation = Installation::new().await;
    let start = |_| {
        installation
            .command(&["key", "create", "--name", "deploy"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for process in (0..6).map(start).collect::<Vec<_>>() {
        let output = process.wait_with_output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
    assert_eq!(
        [
            installation.database.count("installation").await,
            installation.database.count("api_keys").await
        ],
        [1, 6]
    );
}

#[tokio::test]
async fn a_binary_that_is_too_old_refuses_to_start() {
    let installation = Installation::new().await;
    installation.output(&["migrate"]);
    installation
        .database
        .execute("UPDATE schema_versions SET version = 99")
        .await;
    installation.output(&["list"]);

    installation
        .database
        .execute("UPDATE schema_versions SET oldest_compatible = 99")
        .await;
    let refused = installation.run(&["serve", "--listen", "127.0.0.1:0"]);
    assert!(!refused.status.success());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("too old for the database"));
}

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn links_are_spread_over_hash_partitions() {
    let app = crate::support::TestApp::new().await;
    app.post(
        "/api/batch/links",
        serde_json::json!({"links": vec![serde_json::json!({"url": URL}); 400]}),
    )
    .await;
    let one_partition = if app.database.url.starts_with("mysql") {
        "links PARTITION (p3)"
    } else {
        "links_03"
    };
    app.database
        .execute(&format!(
            "CREATE VIEW sample AS SELECT code FROM {one_partition}"
        ))
        .await;
    assert!((1..100).contains(&app.database.count("sample").await));
}
