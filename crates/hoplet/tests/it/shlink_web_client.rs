//! The requests that Shlink's web client makes of a large installation.

use reqwest::Method;
use serde_json::json;

use crate::support::{Installation, Reply, TestApp, URL};

#[tokio::test]
async fn the_latest_visit_is_found_without_reading_them_all() {
    let installation = Installation::new().await;
    installation.output(&[
        "demo",
        "--links=3",
        "--clicks=11000",
        "--days=3",
        "--no-conversions",
    ]);
    let server = installation.serve(&[]).await;
    for query in ["itemsPerPage=1", "itemsPerPage=700&page=2&excludeBots=true"] {
        let path = format!("/rest/v3/visits/non-orphan?{query}");
        let undated = server.get(&path).await.expect(200).json;
        let read_through = server
            .get(&format!("{path}&endDate=2200-01-01T00:00:00Z"))
            .await
            .expect(200)
            .json;
        assert_eq!(
            undated["visits"]["pagination"],
            read_through["visits"]["pagination"]
        );
        assert!(undated == read_through && undated["visits"]["data"][0].is_object());
    }
}

#[tokio::test]
async fn more_than_a_thousand_tags_have_their_totals() {
    let app = TestApp::new().await;
    let links = (0..40).map(|link| {
        let tags = Vec::from_iter((0..30).map(|tag| format!("tag-{link}-{tag}")));
        json!({"alias": format!("link{link}"), "url": URL, "tags": tags})
    });
    app.post("/api/batch/links", json!({"links": Vec::from_iter(links)}))
        .await
        .expect(200);
    app.create(json!({"alias": "x", "url": URL, "tags": ["tag-9-9"]}))
        .await;
    app.create(json!({"alias": "gone", "url": URL, "tags": ["tag-9-9"]}))
        .await;
    for path in ["/x", "/link9", "/gone"] {
        app.visit(path).await.expect(302);
    }
    app.delete("gone").await.expect(204);
    app.roll_up().await;
    app.run_job("copy totals").await;

    let tags = app
        .get("/rest/v3/tags/stats?orderBy=visits-DESC")
        .await
        .expect(200)
        .json["tags"]
        .take();
    assert_eq!(tags["pagination"]["totalItems"], 1_200);
    assert_eq!(
        tags["data"][0],
        json!({"tag": "tag-9-9", "shortUrlsCount": 2, "visitsSummary": {"total": 2, "nonBots": 2, "bots": 0}})
    );
}

#[tokio::test]
async fn a_further_domain_is_healthy_and_keeps_its_links() {
    let app = TestApp::new().await;
    app.add_domain("go.example.com").await;
    app.create(
        json!({"domain": "go.example.com", "alias": "rest", "url": URL, "forwardPath": true}),
    )
    .await;
    let host = ("Host", "go.example.com");

    let preflight = app
        .anonymous(Method::OPTIONS, "/rest/v3/health")
        .header(host.0, host.1);
    assert_eq!(
        Reply::to(preflight)
            .await
            .expect(204)
            .header("access-control-allow-origin"),
        "*"
    );
    let health = app
        .visit_with("/rest/v3/health", &[host, ("X-Api-Key", &app.key)])
        .await;
    assert_eq!(health.expect(200).json["status"], "pass");
    app.visit_with("/rest/v3/health", &[host]).await.expect(302);
}
