//! Promise 3: a retry is safe. `crashes.rs` adds the retry after a kill.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{TestApp, URL, eventually};

const LINKS: &str = "/api/links";

#[tokio::test]
async fn racing_retries_over_two_nodes_all_get_the_first_answer() {
    let first = TestApp::new().await;
    let nodes = [&first, &first.second_node().await];
    let replies =
        join_all((0..20).map(|index| nodes[index % 2].post_once(LINKS, "k", json!({"url": URL}))))
            .await;

    assert!(
        replies
            .iter()
            .all(|reply| (reply.status, &reply.text) == (201, &replies[0].text))
    );
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply.header("idempotent-replayed") == "true")
            .count(),
        19
    );
    assert_eq!(first.database.count("links").await, 1);
}

#[tokio::test]
async fn a_retry_after_a_lost_response_returns_the_same_link() {
    let app = TestApp::new().await;
    let body = json!({"url": URL}).to_string();
    let head = format!(
        "POST {LINKS} HTTP/1.1\r\nHost: x\r\nX-Api-Key: {}\r\nIdempotency-Key: k\r\n",
        app.key
    );
    let unread = app
        .connect(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await;
    eventually("the link is stored", async || {
        app.listed("").await.len() == 1
    })
    .await;
    drop(unread);

    let retried = app.post_once(LINKS, "k", body).await.expect(201);
    assert_eq!(app.listed("").await, [retried.code()]);
}

#[tokio::test]
async fn the_first_answer_holds_whatever_has_happened_since() {
    let app = TestApp::new().await;
    let first = app
        .post_once(
            LINKS,
            "k",
            format!(r#"{{"url":"{URL}","expiresAt":"2026-01-10T13:00:00Z"}}"#),
        )
        .await;
    app.delete(&first.code()).await.expect(204);
    app.pass(Duration::from_hours(23));

    let reordered = format!(r#"{{ "expiresAt": "2026-01-10T13:00:00Z", "url": "{URL}" }}"#);
    assert_eq!(
        app.post_once(LINKS, "k", reordered).await.expect(201).text,
        first.text
    );
}

#[tokio::test]
async fn a_key_with_another_body_is_refused() {
    let app = TestApp::new().await;
    app.post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(201);
    let refused = app
        .post_once(LINKS, "k", json!({"url": URL, "title": "x"}))
        .await
        .expect(422);
    assert_eq!(refused.code(), "idempotency_key_reused");
    app.post_once(LINKS, &"k".repeat(256), json!({"url": URL}))
        .await
        .expect_problem(422, "Idempotency-Key: idempotency_key_length");
    assert_eq!(app.database.count("links").await, 1);
}

#[tokio::test]
async fn a_key_is_scoped_to_its_api_key_its_route_and_a_day() {
    let app = TestApp::new().await;
    let other = app.new_key(json!({})).await;
    app.post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(201);
    other
        .post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(201);
    app.post_once("/api/batch/links", "k", json!({"links": [{"url": URL}]}))
        .await
        .expect(200);
    app.pass(Duration::from_hours(24));
    app.post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(201);
    assert_eq!(app.database.count("links").await, 4);

    app.sweep().await;
    assert_eq!(app.database.count("idempotency_records").await, 1);
}

#[tokio::test]
async fn the_record_and_the_link_commit_together_and_a_503_is_not_recorded() {
    let app = TestApp::new().await;
    // The feed is written last, after both of them.
    app.database.hide("changes").await;
    app.post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(503);
    assert_eq!(
        app.database.count("links").await + app.database.count("idempotency_records").await,
        0
    );

    app.database.show("changes").await;
    app.post_once(LINKS, "k", json!({"url": URL}))
        .await
        .expect(201);
}
