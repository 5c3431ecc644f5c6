//! Deleting conversions, and what webhooks are told of them.

use std::time::Duration;

use serde_json::{Value, json};

use super::{figures, purchase, total, with};
use crate::support::{Site, TestApp, URL};

#[tokio::test]
async fn a_webhook_that_asks_is_told_of_each_conversion_and_its_log_forgets_an_erased_customer() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap()
    })
    .await;
    app.create(json!({"alias": "x", "url": URL, "tracking": "engagement"}))
        .await;
    let site = Site::start().await;
    app.post("/api/webhooks", json!({"url": site.url}))
        .await
        .expect(201);
    app.post(
        "/api/webhooks",
        json!({"url": site.url, "events": ["conversion.created"]}),
    )
    .await
    .expect(201);
    let id = app.click_id("/x").await;
    let conversion = with(
        purchase(&id),
        json!({"customerId": "a/b 100%", "externalId": "1"}),
    );
    let first = app.convert(conversion.clone()).await.expect(201).json;
    app.convert(conversion).await.expect(200);
    app.run_job("deliver webhooks").await;
    let [request] = &site.take_requests()[..] else {
        panic!("one event")
    };
    let event: Value = serde_json::from_str(&request.body).unwrap();
    assert_eq!(
        json!([event["type"], event["data"]]),
        json!(["conversion.created", {"conversion": first}])
    );

    app.convert(with(purchase(&id), json!({"amount": 100})))
        .await
        .expect(201);
    app.report_conversions().await;
    app.remove("/api/customers/a%2Fb%20100%25")
        .await
        .expect(204);
    assert_eq!(
        figures(&app.stats("x", "").await),
        json!([1, 1, {"EUR": 100}]),
        "reports follow at once"
    );
    assert_eq!(app.database.count("deliveries").await, 1);
    assert!(!app.get("/api/audit").await.shows("a/b"));
    app.remove("/api/customers/a%2Fb%20100%25")
        .await
        .expect_problem(404, "customer_not_found");
    let renewal = app
        .convert(json!({"customerId": "a/b 100%", "event": "renewal"}))
        .await;
    assert_eq!(renewal.json["reason"], "unknown_customer");
    app.delete("x/clicks").await.expect(204);
    assert_eq!(app.database.count("deliveries").await, 0);
}

#[tokio::test]
async fn the_id_of_an_erased_click_brings_nothing_more() {
    let app = TestApp::with_tracked_link().await;
    let id = app.click_id("/x").await;
    app.convert(purchase(&id)).await.expect(201);
    app.delete("x/clicks").await.expect(204);
    assert_eq!(
        app.convert(purchase(&id)).await.expect(200).json["reason"],
        "click_erased"
    );
    assert_eq!(total(&app, "").await, json!([0, 0, {}]));
    app.pass(Duration::from_secs(1));
    let conversion = app
        .convert(purchase(&app.click_id("/x").await))
        .await
        .expect(201)
        .id();
    app.stranger()
        .await
        .remove(&format!("/api/conversions/{conversion}"))
        .await
        .expect_problem(404, "conversion_not_found");
    assert_eq!(total(&app, "").await, json!([1, 1, {"EUR": 4900}]));
}

#[tokio::test]
async fn a_worker_finishes_an_erasure_of_clicks_that_was_interrupted() {
    let app = TestApp::with_tracked_link().await;
    app.convert(purchase(&app.click_id("/x").await))
        .await
        .expect(201);
    let now = app.now().as_microsecond();
    app.database.execute(&format!("INSERT INTO erasures_of_clicks (link_id, workspace_id, erased_at, due_at) SELECT id, 1, {now}, {now} FROM links")).await;
    app.pass(Duration::from_secs(1));
    app.convert(with(
        purchase(&app.click_id("/x").await),
        json!({"amount": 100}),
    ))
    .await
    .expect(201);
    app.run_job("finish erasures").await;
    assert_eq!(total(&app, "").await, json!([1, 1, {"EUR": 100}]));
}
