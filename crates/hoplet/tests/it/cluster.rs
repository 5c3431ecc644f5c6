//! Promises 5 and 6 across nodes.

use std::time::Duration;

use futures_util::future::{join_all, select_all};
use serde_json::json;

use crate::support::{Client, Fault, FaultProxy, Installation, TestApp, URL, eventually};

#[tokio::test]
async fn a_new_link_works_at_once_on_another_node_unless_it_just_missed_that_code() {
    let first = TestApp::new().await;
    let second = first.second_node().await;
    second.visit("/missed").await.expect(404);
    second.visit("/OTHER-CASE").await.expect(404);
    for alias in ["fresh", "missed", "other-case"] {
        first.create_alias(alias, URL).await;
    }

    second.visit("/fresh").await.expect(302);
    second.visit("/other-case").await.expect(302);
    second.visit("/missed").await.expect(404);
    second.pass(Duration::from_secs(1));
    second.visit("/missed").await.expect(302);
}

#[tokio::test]
async fn the_feed_brings_edits_and_deletions_to_another_node() {
    let first = TestApp::new().await;
    let second = first.second_node().await;
    for alias in ["edited", "deleted"] {
        first.create_alias(alias, URL).await;
        second.node.resolver.follow_changes().await.unwrap();
        second.visit(&format!("/{alias}")).await.expect(302);
    }
    first
        .edit("edited", json!({"url": "https://example.com/new"}))
        .await
        .expect(200);
    first.delete("deleted").await.expect(204);

    second.node.resolver.follow_changes().await.unwrap();
    assert_eq!(
        second.visit("/edited").await.location(),
        "https://example.com/new"
    );
    second.visit("/deleted").await.expect(410);
}

#[tokio::test]
async fn a_gap_in_the_feed_or_a_step_back_empties_the_cache() {
    for damage in [
        "DELETE FROM changes",
        "UPDATE installation SET last_change = 0",
    ] {
        let first = TestApp::new().await;
        first.create_alias("x", URL).await;
        let second = first.second_node().await;
        second.visit("/x").await.expect(302);
        first.delete("x").await.expect(204);
        first.database.execute(damage).await;

        second.node.resolver.follow_changes().await.unwrap();
        second.visit("/x").await.expect(410);
    }
}

#[tokio::test]
async fn racing_edits_of_different_fields_all_hold() {
    let first = TestApp::new().await;
    let nodes = [&first, &first.second_node().await];
    first.create_alias("x", URL).await;
    let edits = [
        ("title", json!("T")),
        ("tags", json!(["t"])),
        ("cacheSeconds", json!(5)),
        ("redirectStatus", json!(307)),
    ];
    join_all(
        edits
            .iter()
            .enumerate()
            .map(|(index, (field, value))| nodes[index % 2].edit("x", json!({*field: value}))),
    )
    .await;

    let link = first.get("/api/links/x").await.json;
    assert!(
        edits.iter().all(|(field, value)| link[field] == *value),
        "{link}"
    );
}

#[tokio::test]
async fn a_running_server_follows_the_command_line() {
    let installation = Installation::migrated().await;
    let server = installation.serve(&[]).await;
    installation.output(&["shorten", URL, "--alias", "x"]);
    server.visit("/x").await.expect(302);

    installation.output(&["delete", "x"]);
    eventually("the deletion arrives", async || {
        server.visit("/x").await.status == 410
    })
    .await;
}

#[tokio::test]
async fn many_visitors_to_one_cold_code_cause_one_query() {
    let installation = Installation::migrated().await;
    installation.output(&["shorten", URL, "--alias", "x"]);
    let server = installation.serve(&[]).await;

    let replies = join_all((0..100).map(|_| server.visit("/x"))).await;
    assert!(replies.iter().all(|reply| reply.status == 302));
    assert_eq!(server.metric("hoplet_link_load_seconds_count").await, 1.0);
}

#[tokio::test]
async fn the_bloom_filter_hides_no_link_however_wrong_it_is() {
    let first = TestApp::with_link().await;
    let filtered = first
        .second_node_with(|settings| settings.node.resolver.filter_bytes = Some(1 << 16))
        .await;
    filtered.run_job("build the Bloom filter").await;
    first.create_alias("unheard-of", URL).await;

    for (path, status) in [("/X", 302), ("/unheard-of", 302), ("/unknown", 404)] {
        filtered.visit(path).await.expect(status);
    }
}

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn a_flood_of_misses_leaves_connections_for_the_links_that_the_bloom_filter_knows() {
    let first = TestApp::with_link().await;
    let proxy = FaultProxy::before(&first.database.url).await;
    let filtered = first
        .second_node_with(|settings| {
            settings.app.kernel.databases.links = proxy.url.parse().unwrap();
            settings.node.resolver.filter_bytes = Some(1 << 16);
        })
        .await;
    filtered.run_job("build the Bloom filter").await;
    let flood = (0..100).map(|number| {
        let client = Client::clone(&filtered);
        tokio::spawn(async move { client.visit(&format!("/unknown-{number}")).await.status })
    });

    // What connects from now on hangs, and the first refusal shows that the flood has taken all it
    // can.
    proxy.set(Some(Fault::Hang));
    let (refused, _, rest) = select_all(flood).await;
    proxy.set(None);
    assert_eq!(refused.unwrap(), 503);
    filtered.visit("/x").await.expect(302);
    assert!(
        rest.iter().any(|miss| !miss.is_finished()),
        "the link did not wait for the misses"
    );
}
