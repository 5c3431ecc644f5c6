//! Fetching titles, and checking destinations.

use std::time::Duration;

use hoplet_service::InspectionConfig;
use serde_json::{Value, json};

use crate::support::{Site, TestApp};

const HOUR: Duration = Duration::from_hours(1);

async fn inspecting(fetch_titles: bool, check_interval: Option<Duration>) -> (TestApp, Site) {
    let app = TestApp::with(|settings| {
        settings.app.links.inspection = InspectionConfig {
            fetch_titles,
            check_interval,
        };
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap();
    });
    (app.await, Site::start().await)
}

async fn field_after(app: &TestApp, time: Duration, code: &str, field: &str) -> Value {
    app.pass(time);
    app.run_job("inspect links").await;
    app.get(&format!("/api/links/{code}")).await.json[field].take()
}

#[tokio::test]
async fn nothing_is_fetched_unless_the_operator_asks() {
    let (app, site) = inspecting(false, None).await;
    app.create_alias("x", &site.answer("/a", 200, "<title>A</title>"))
        .await;
    assert_eq!(
        field_after(&app, 100 * HOUR, "x", "title").await,
        Value::Null
    );
    assert!(site.take_requests().is_empty());
}

#[tokio::test]
async fn a_title_comes_after_the_create_and_never_replaces_the_owners() {
    let (app, site) = inspecting(true, None).await;
    let page = site.answer("/page", 200, "<title>Tea &amp; cake</title>");
    let link = json!({"url": site.answer("/moved", 302, "/page"), "reuse": true});
    let code = app.create(link.clone()).await;
    app.create(json!({"alias": "own", "url": page, "title": "Mine"}))
        .await;
    app.create(json!({"url": site.answer("/once", 200, ""), "maxClicks": 1}))
        .await;
    assert!(site.take_requests().is_empty());

    assert_eq!(
        field_after(&app, Duration::ZERO, &code, "title").await,
        "Tea & cake"
    );
    assert_eq!(field_after(&app, HOUR, "own", "title").await, "Mine");
    assert_eq!(
        Vec::from_iter(site.take_requests().into_iter().map(|request| request.path)),
        ["/moved", "/page"]
    );
    assert_eq!(app.listed("q=cake").await, [code.as_str()]);
    assert_eq!(app.try_create(link).await.expect(200).json["version"], 1);

    app.edit(
        &code,
        json!({"url": site.answer("/other", 200, "<title>Other</title>")}),
    )
    .await
    .expect(200);
    assert_eq!(
        field_after(&app, Duration::ZERO, &code, "title").await,
        "Other"
    );
}

#[tokio::test]
async fn a_link_that_is_not_active_is_fetched_once_it_is() {
    let (app, site) = inspecting(true, None).await;
    let url = site.answer("/a", 200, "<title>A</title>");
    app.create(json!({"alias": "x", "url": url, "activeFrom": app.now() + 2 * HOUR}))
        .await;
    assert_eq!(field_after(&app, HOUR, "x", "title").await, Value::Null);
    assert_eq!(field_after(&app, HOUR, "x", "title").await, "A");
}

#[tokio::test]
async fn checks_go_on_after_a_restoration_and_an_edit_can_mend_a_link() {
    let (app, site) = inspecting(false, Some(HOUR)).await;
    let hook = app
        .post(
            "/api/webhooks",
            json!({"url": site.url, "events": ["link.recovered"]}),
        )
        .await
        .id();
    app.create_alias("x", &site.answer("/a", 404, "")).await;
    field_after(&app, HOUR, "x", "brokenSince").await;
    app.delete("x").await.expect(204);
    field_after(&app, HOUR, "x", "brokenSince").await;
    app.post("/api/links/x/restore", "").await.expect(200);
    field_after(&app, HOUR, "x", "brokenSince").await;
    assert!(
        field_after(&app, HOUR, "x", "brokenSince")
            .await
            .is_string()
    );

    app.edit("x", json!({"url": site.url})).await.expect(200);
    assert_eq!(
        field_after(&app, Duration::ZERO, "x", "brokenSince").await,
        Value::Null
    );
    assert!(
        app.get(&format!("/api/webhooks/{hook}/deliveries"))
            .await
            .shows("link.recovered")
    );
}

#[tokio::test]
async fn a_fetch_is_bounded_and_follows_no_redirect_to_an_address_that_is_not_allowed() {
    let (app, site) = inspecting(true, None).await;
    let inner = Site::at("127.0.0.2:0").await;
    let secret = inner.answer("/secret", 200, "<title>Secret</title>");
    let late = format!("{}<title>Late</title>", " ".repeat(3 << 20));
    for url in [
        site.answer("/bounce", 302, &secret),
        secret,
        site.answer("/loop", 302, "/loop"),
        site.answer("/late", 200, &late),
    ] {
        let code = app.create(json!({"url": url})).await;
        assert_eq!(
            field_after(&app, Duration::ZERO, &code, "title").await,
            Value::Null,
            "{url}"
        );
    }
    assert_eq!(
        [inner.take_requests().len(), site.take_requests().len()],
        [0, 8]
    );
}

#[tokio::test]
async fn a_link_is_flagged_after_three_failures_in_a_row_and_still_redirects() {
    let (app, site) = inspecting(false, Some(24 * HOUR)).await;
    app.post(
        "/api/webhooks",
        json!({"url": format!("{}/hook", site.url), "events": ["link.broken", "link.recovered"]}),
    )
    .await
    .expect(201);
    let variants = json!([{"url": site.answer("/a", 200, ""), "weight": 1}, {"url": site.answer("/b", 404, ""), "weight": 1}]);
    app.create(json!({"alias": "x", "url": site.url, "variants": variants}))
        .await;
    app.create_alias("shy", &site.answer("/shy", 403, "")).await;
    let told =
        async || {
            app.run_job("deliver webhooks").await;
            let hooks = site
                .take_requests()
                .into_iter()
                .filter(|request| request.path == "/hook");
            Vec::from_iter(hooks.map(|request| {
                serde_json::from_str::<Value>(&request.body).unwrap()["type"].take()
            }))
        };

    for (hours, status) in [(0, 404), (1, 503), (1, 200), (24, 404), (1, 404), (0, 404)] {
        site.answer("/b", status, "");
        assert_eq!(
            field_after(&app, hours * HOUR, "x", "brokenBecause").await,
            Value::Null
        );
    }
    for hours in [1, 24] {
        assert_eq!(
            field_after(&app, hours * HOUR, "x", "brokenBecause").await,
            "variants[1].url answers 404 Not Found"
        );
    }
    assert_eq!(
        (app.listed("broken=true").await, told().await),
        (vec!["x".to_owned()], vec![json!("link.broken")])
    );
    app.node.resolver.follow_changes().await.unwrap();
    app.visit("/x").await.expect(302);

    site.answer("/b", 200, "");
    assert_eq!(
        field_after(&app, 24 * HOUR, "x", "brokenSince").await,
        Value::Null
    );
    assert_eq!(
        (app.listed("broken=true").await.len(), told().await),
        (0, vec![json!("link.recovered")])
    );
}
