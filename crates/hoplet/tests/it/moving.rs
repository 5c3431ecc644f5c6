//! `copy`.

use serde_json::json;

use crate::support::{Installation, TestDatabase, URL};

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn a_copy_from_sqlite_answers_as_the_original_did_and_goes_on_from_there() {
    let source = Installation {
        database: TestDatabase::sqlite(),
    };
    source.output(&["demo", "--links=60", "--clicks=4000", "--days=40"]);
    source.output(&["shorten", URL, "--alias", "Größe🎉"]);
    source.output(&["shorten", URL, "--alias", "gone"]);
    source.output(&["delete", "gone"]);
    let key = source.output(&["key", "create", "--name", "old"]);
    let target = Installation::new().await;
    let copy = ["copy", "--to", &target.database.url];

    // As an interrupted copy leaves it.
    source.output(&copy);
    target.database.execute("DELETE FROM installation").await;
    let report = String::from_utf8(source.run(&copy).stderr).unwrap();
    assert!(
        report.contains("links: 62 rows, compared and equal"),
        "{report}"
    );
    assert!(
        String::from_utf8_lossy(&source.run(&copy).stderr)
            .contains("holds an installation already")
    );

    for question in [
        "list --limit=1000",
        "list --search=größe",
        "stats",
        "stats --filter=country=DE",
        "audit",
    ] {
        let arguments: Vec<_> = question.split(' ').chain(["--json"]).collect();
        assert_eq!(
            target.output(&arguments),
            source.output(&arguments),
            "{question}"
        );
    }
    std::fs::write(target.database.folder().join("admin-key"), key).unwrap();
    let server = target.serve(&[]).await;
    server
        .visit("/gr%C3%B6%C3%9Fe%F0%9F%8E%89")
        .await
        .expect(302);
    server
        .try_create(json!({"url": URL, "alias": "gone"}))
        .await
        .expect(409);
    let next = source.output(&["shorten", URL]);
    let code = server.create(json!({"url": URL})).await;
    assert!(
        !next.trim().ends_with(&code),
        "the copy and the original give out the same code"
    );
}

#[tokio::test]
async fn what_cannot_be_moved_says_why() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    installation.output(&["migrate"]);
    let other_file = TestDatabase::sqlite();
    for (arguments, cause) in [
        (
            &["copy", "--to", &other_file.url][..],
            "must be PostgreSQL or MySQL",
        ),
        (&["copy", "--to", "db.example"], "--to: expected a URL"),
        (&["move-clicks"], "HOPLET_CLICKHOUSE_URL"),
        (&["migrate", "--distribute"], "CREATE EXTENSION citus"),
    ] {
        let message = String::from_utf8(installation.run(arguments).stderr).unwrap();
        assert!(message.contains(cause), "{message}");
    }
}
