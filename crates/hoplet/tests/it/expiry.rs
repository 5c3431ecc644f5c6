//! Promise 6, a dead link is dead, and promise 2, its code stays taken.

use std::time::Duration;

use hoplet_domain::limits;
use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn a_cached_link_dies_at_the_very_second() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "expiresAt": "2030-01-01T12:00:00+02:00"}))
        .await;
    app.travel_to("2030-01-01T09:59:59Z").await;
    app.visit("/x").await.expect(302);
    app.pass(Duration::from_secs(1));
    app.visit("/x").await.expect(410);
}

#[tokio::test]
async fn the_first_visit_after_expiry_evicts_the_link_and_later_ones_cost_no_query() {
    let app = TestApp::new().await;
    for alias in ["evicted", "reloaded"] {
        app.create(json!({"alias": alias, "url": URL, "expiresAt": "2026-01-10T12:01:00Z"}))
            .await;
        app.node.resolver.follow_changes().await.unwrap();
        app.visit(&format!("/{alias}")).await.expect(302);
    }
    app.travel_to("2026-01-10T12:01:00Z").await;
    for path in ["/reloaded", "/reloaded", "/evicted"] {
        app.visit(path).await.expect(410);
    }

    app.database.take_away().await;
    app.visit("/reloaded").await.expect(410);
    app.visit("/evicted").await.expect(503);
}

#[tokio::test]
async fn a_browsers_copy_ends_with_the_link() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "cacheSeconds": 3_600, "expiresAt": "2026-01-10T12:01:30Z"}))
        .await;
    assert_eq!(
        app.visit("/x").await.header("cache-control"),
        "public, max-age=90"
    );
    app.pass(Duration::from_millis(89_500));
    assert_eq!(
        app.visit("/x").await.expect(302).header("cache-control"),
        "private, no-store"
    );
}

#[tokio::test]
async fn an_expired_link_keeps_its_clicks_and_can_be_extended() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "expiresAt": "2026-02-01T00:00:00Z"}))
        .await;
    for _ in 0..3 {
        app.visit("/x").await;
    }
    app.travel_to("2026-03-01T00:00:00Z").await;
    app.visit("/x").await.expect(410);
    app.node.pipeline.flush().await.unwrap();

    let listed = &app.get("/api/links").await.json["links"][0];
    assert_eq!(
        json!([listed["state"], listed["clicks"]]),
        json!(["expired", 3])
    );
    app.edit(
        "x",
        json!({"title": "Over", "expiresAt": listed["expiresAt"]}),
    )
    .await
    .expect(200);
    app.edit("x", json!({"expiresAt": "2026-04-01T00:00:00Z"}))
        .await
        .expect(200);
    app.visit("/x").await.expect(302);
}

#[tokio::test]
async fn a_link_is_unknown_then_live_then_falls_back() {
    let app = TestApp::new().await;
    let link = json!({
        "alias": "x", "url": URL, "activeFrom": "2026-02-01T00:00:00Z", "expiresAt": "2026-03-01T00:00:00Z",
        "fallbackUrl": "https://example.com/over", "redirectStatus": 301, "cacheSeconds": 60,
    });
    app.create(link).await;
    app.visit("/x").await.expect(404);
    app.travel_to("2026-02-01T00:00:00Z").await;
    app.visit("/x").await.expect(301);

    app.travel_to("2026-03-01T00:00:00Z").await;
    let fallback = app.visit("/x").await.expect(302);
    assert_eq!(
        [fallback.location(), fallback.header("cache-control")],
        ["https://example.com/over", "private, no-store"]
    );
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));
    app.delete("x").await;
    app.visit("/x").await.expect(410);
}

#[tokio::test]
async fn the_sweep_waits_for_the_retention_and_leaves_tombstones() {
    let app = TestApp::new().await;
    let expiry = "2026-01-11T00:00:00Z";
    app.create(json!({"alias": "expired", "url": URL, "expiresAt": expiry, "tags": ["t"]}))
        .await;
    app.create(json!({"alias": "fallback", "url": URL, "expiresAt": expiry, "fallbackUrl": URL}))
        .await;
    app.create_alias("deleted", URL).await;
    app.delete("deleted").await;

    for (time, listed, restorable) in [
        ("2026-02-09T11:59:59Z", 2, 1),
        ("2026-02-09T12:00:00Z", 2, 0),
        ("2027-01-10T23:59:59Z", 2, 0),
        ("2027-01-11T00:00:00Z", 1, 0),
    ] {
        app.travel_to(time).await;
        app.sweep().await;
        assert_eq!(
            [
                app.listed("").await.len(),
                app.listed("deleted=true").await.len()
            ],
            [listed, restorable],
            "{time}"
        );
    }
    for alias in ["expired", "deleted"] {
        app.visit(&format!("/{}", alias.to_uppercase()))
            .await
            .expect(410);
        app.post(&format!("/api/links/{alias}/restore"), "")
            .await
            .expect(404);
        app.try_create(json!({"alias": alias, "url": URL}))
            .await
            .expect(409);
    }
    app.visit("/fallback").await.expect(302);
    assert_eq!(app.database.count("link_tags").await, 0);
}

#[tokio::test]
async fn a_visit_queues_a_due_link_and_the_sweep_takes_the_rest_in_batches() {
    let app = TestApp::with(|settings| settings.app.links.keep_expired = Duration::ZERO).await;
    let link = json!({"url": URL, "expiresAt": "2026-01-11T00:00:00Z"});
    app.post(
        "/api/batch/links",
        json!({"links": vec![&link; limits::SWEEP_BATCH_ROWS + 1]}),
    )
    .await
    .expect(200);
    let visited = app.create(link).await;
    app.travel_to("2026-01-11T00:00:00Z").await;

    app.visit(&format!("/{visited}")).await.expect(410);
    app.run_job("sweep visited links").await;
    app.get(&format!("/api/links/{visited}")).await.expect(404);
    assert_eq!(
        app.listed("limit=1000").await.len(),
        limits::SWEEP_BATCH_ROWS + 1
    );

    app.sweep().await;
    assert_eq!(
        (
            app.listed("").await.len(),
            app.database.count("link_words").await
        ),
        (0, 0)
    );
}
