//! A start without the database. The drills do the same with real processes and a real outage.

use std::fs;
use std::time::Duration;

use hoplet_service::App;
use serde_json::json;

use crate::support::{Settings, TestApp, URL};

const SAVE: &str = "save the cache";

/// The links `warm`, `doomed` and `guarded` are in the saved cache's time, and `cold` is not.
async fn app_with_saved_cache() -> TestApp {
    let app = TestApp::with(|settings| {
        let data_folder = settings.app.transfer.scratch_folder.clone();
        settings.app.kernel.saved_cache_folder = Some(data_folder);
    })
    .await;
    for alias in ["warm", "doomed", "cold"] {
        app.create_alias(alias, URL).await;
    }
    app.create(
        json!({"alias": "guarded", "url": "https://example.com/secret", "password": "open sesame"}),
    )
    .await;
    app.node.resolver.follow_changes().await.unwrap();
    for path in ["/warm", "/doomed", "/guarded"] {
        app.visit(path).await;
    }
    app.run_job(SAVE).await;
    app
}

fn without_database(settings: &mut Settings) {
    settings.makes_key = false;
    settings.app.kernel.databases.links = "sqlite:///dev/null/away.db".parse().unwrap();
}

#[tokio::test]
async fn a_node_serves_what_it_saved_within_the_stale_limit() {
    let app = app_with_saved_cache().await;
    let saved = fs::read(app.database.folder().join("saved-cache")).unwrap();
    assert!(!String::from_utf8_lossy(&saved).contains("example.com/secret"));

    app.pass(Duration::from_hours(23));
    let node = app.second_node_with(without_database).await;
    node.run_job(SAVE).await;
    assert_eq!(node.visit("/WARM").await.location(), URL);
    node.visit("/readyz").await.expect(200);
    for path in ["/cold", "/unknown", "/guarded"] {
        assert_eq!(
            node.visit(path).await.expect(503).header("retry-after"),
            "2"
        );
    }

    // Neither the restart nor saving again has made the cache younger.
    app.pass(Duration::from_hours(2));
    node.visit("/warm").await.expect(503);
    app.second_node_with(without_database)
        .await
        .visit("/warm")
        .await
        .expect(503);
}

#[tokio::test]
async fn what_the_node_saw_deleted_or_blocked_does_not_come_back() {
    let app = app_with_saved_cache().await;
    app.delete("doomed").await.expect(204);
    app.run_job(SAVE).await;
    let node = app.second_node_with(without_database).await;
    node.visit("/doomed").await.expect(503);
    node.visit("/warm").await.expect(302);

    app.block("domain", "example.com").await;
    app.run_job(SAVE).await;
    let blocked = app.visit("/warm").await.status;
    assert_ne!(blocked, 302);
    app.second_node_with(without_database)
        .await
        .visit("/warm")
        .await
        .expect(blocked);
}

#[tokio::test]
async fn with_the_database_up_only_what_the_feed_confirms_is_taken() {
    let app = app_with_saved_cache().await;
    app.delete("doomed").await.expect(204);
    let node = app.second_node().await;
    node.visit("/doomed").await.expect(410);
    app.database.hide("links").await;
    node.visit("/warm").await.expect(302);
    app.database.show("links").await;

    app.database.execute("DELETE FROM changes").await;
    let after_a_gap = app.second_node().await;
    app.database.hide("links").await;
    after_a_gap.visit("/warm").await.expect(503);
}

#[tokio::test]
async fn a_damaged_file_is_not_used() {
    let app = app_with_saved_cache().await;
    let file = app.database.folder().join("saved-cache");
    let mut bytes = fs::read(&file).unwrap();
    let position = bytes.len() - 50;
    bytes[position] ^= 1;
    fs::write(&file, bytes).unwrap();
    let mut settings = app.settings.clone();
    without_database(&mut settings);
    assert!(App::open(settings.app).await.is_err());
    app.second_node().await.visit("/warm").await.expect(302);
}
