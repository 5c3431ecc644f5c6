//! API keys: scopes, expiry, revocation and quotas.

use std::time::Duration;

use futures_util::future::join_all;
use hoplet_domain::limits;
use serde_json::json;

use crate::support::{Client, TestApp, URL};

async fn own_path(key: &Client) -> String {
    format!(
        "/api/keys/{}",
        key.me().await["key"]["id"].as_str().unwrap()
    )
}

#[tokio::test]
async fn a_limited_key_cannot_make_itself_a_better_one_but_can_revoke_itself() {
    let app = TestApp::new().await;
    for limit in [
        json!({"scopes": ["admin"]}),
        json!({"quota": 5}),
        json!({"expiresAt": "2030-01-01T00:00:00Z"}),
    ] {
        let key = app.new_key(limit).await;
        key.post("/api/keys", json!({"name": "better"}))
            .await
            .expect(403);
        key.post("/api/invitations", json!({"role": "owner"}))
            .await
            .expect(403);
        key.post(
            "/api/admin/users",
            json!({"email": "me@example.com", "administrator": true}),
        )
        .await
        .expect(403);
        key.remove(&own_path(&key).await).await.expect(204);
        key.get("/api/me").await.expect(401);
    }
    for (bad, cause) in [
        (json!({"name": " "}), "name: empty"),
        (
            json!({"name": "x", "scopes": ["links"]}),
            "unknown_choice (links:read)",
        ),
        (json!({"name": "x", "scopes": []}), "no_scopes"),
        (json!({"name": "x", "quota": -1}), "quota: negative"),
        (
            json!({"name": "x", "expiresAt": "2020-01-01T00:00:00Z"}),
            "in_the_past",
        ),
    ] {
        app.post("/api/keys", bad).await.expect_problem(422, cause);
    }
}

#[tokio::test]
async fn a_key_for_statistics_sees_no_destination() {
    let app = TestApp::with_link().await;
    app.visit("/x").await;
    app.roll_up().await;
    let stats = app
        .new_key(json!({"scopes": ["stats:read"]}))
        .await
        .get("/api/stats")
        .await
        .expect(200);
    assert!(stats.json["topLinks"][0]["code"] == "x" && !stats.shows(URL));
}

#[tokio::test]
async fn revocation_holds_on_another_node_within_a_second_even_if_its_feed_stalls() {
    let app = TestApp::new().await;
    let other = app.second_node().await;
    for has_stalled in [false, true] {
        let key = app.new_key(json!({})).await.at(&other);
        app.remove(&own_path(&key).await).await.expect(204);
        if has_stalled {
            app.pass(limits::FEED_LAG + Duration::from_millis(1))
        } else {
            other.node.resolver.follow_changes().await.unwrap()
        }
        key.get("/api/links").await.expect(401);
    }
}

#[tokio::test]
async fn a_live_stream_ends_with_its_key() {
    let app = TestApp::new().await;
    let key = app.new_key(json!({})).await;
    let stream = key
        .signed(reqwest::Method::GET, "/api/live")
        .timeout(Duration::from_mins(1))
        .send()
        .await
        .unwrap();
    app.remove(&own_path(&key).await).await.expect(204);
    assert!(stream.text().await.is_ok());
}

#[tokio::test]
async fn a_key_expires_and_its_last_use_is_known_on_every_node() {
    let app = TestApp::new().await;
    let key = app
        .new_key(json!({"expiresAt": "2026-01-11T00:00:00Z"}))
        .await;
    let other = app.second_node().await;
    app.travel_to("2026-01-10T23:59:59Z").await;
    key.me().await;
    app.run_job("record key use").await;
    let listed = other.get("/api/keys").await;
    let entry = listed.json["keys"]
        .as_array()
        .unwrap()
        .iter()
        .find(|key| key["expiresAt"].is_string())
        .unwrap();
    assert!(entry["lastUsedAt"] == "2026-01-10T23:59:59Z" && !listed.shows(&key.key));
    app.pass(Duration::from_secs(1));
    key.get("/api/me")
        .await
        .expect_problem(401, "credentials_expired");
}

#[tokio::test]
async fn a_quota_is_exact_across_nodes_and_starts_again_each_month() {
    let app = TestApp::new().await;
    let key = app.new_key(json!({"quota": 7})).await;
    let other = app.second_node().await;
    let nodes = [key.clone(), key.at(&other)];
    let replies =
        join_all((0..30).map(|number| nodes[number % 2].try_create(json!({"url": URL})))).await;
    assert_eq!(
        replies.iter().filter(|reply| reply.status == 201).count(),
        7
    );
    assert_eq!(app.database.count("links").await, 7);

    let refused = key
        .post_once("/api/links", "later", json!({"url": URL}))
        .await
        .expect_problem(429, "quota_used_up (7)");
    let headers =
        ["retry-after", "ratelimit-limit", "ratelimit-remaining"].map(|name| refused.header(name));
    assert_eq!(
        (refused.code().as_str(), headers),
        ("quota_used_up", ["1857600", "7", "0"])
    );
    app.travel_to("2026-01-11T00:00:00Z").await;
    key.try_create(json!({"url": URL})).await.expect(429);
    app.travel_to("2026-02-01T00:00:00Z").await;
    key.post_once("/api/links", "later", json!({"url": URL}))
        .await
        .expect(201);
}

#[tokio::test]
async fn only_new_links_are_charged_and_a_batch_gets_what_is_left() {
    let app = TestApp::with_link().await;
    let key = app.new_key(json!({"quota": 3})).await;
    for _ in 0..2 {
        key.post_once("/api/links", "once", json!({"url": URL}))
            .await
            .expect(201);
    }
    key.try_create(json!({"url": URL, "reuse": true}))
        .await
        .expect(200);
    key.try_create(json!({"url": URL, "alias": "x"}))
        .await
        .expect(409);
    assert_eq!(key.me().await["key"]["linksThisMonth"], 1);

    let batch = json!({"links": [{"url": URL}, {"url": "bad"}, {"url": URL}, {"url": URL}]});
    for _ in 0..2 {
        let results = key
            .post_once("/api/batch/links", "batch", &batch)
            .await
            .expect(200)
            .json["results"]
            .take();
        assert_eq!(
            Vec::from_iter(
                results
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|result| &result["status"])
            ),
            [201, 422, 201, 429]
        );
    }
    key.post("/api/batch/links", &batch).await.expect(429);
    assert_eq!(key.me().await["key"]["linksThisMonth"], 3);
}
