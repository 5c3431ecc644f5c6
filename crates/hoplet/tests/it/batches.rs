use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn each_link_of_a_batch_gets_its_own_result() {
    let app = TestApp::new().await;
    let links = json!([
        {"url": URL, "alias": "one"},
        {"url": URL, "alias": "ONE"},
        {"url": "nonsense"},
        {"url": URL, "title": 7},
        [URL],
        {"url": URL, "title": "x".repeat(70_000)},
        {"url": URL, "reuse": true},
        {"url": URL, "reuse": true},
    ]);
    let reply = app
        .post("/api/batch/links", json!({"links": links}))
        .await
        .expect(200);

    let results = reply.json["results"].as_array().unwrap();
    let outcomes: Vec<_> = results
        .iter()
        .map(|result| json!([result["status"], result["error"]["field"]]))
        .collect();
    let expected = json!([
        [201, null],
        [409, "alias"],
        [422, "url"],
        [422, "title"],
        [422, "link"],
        [422, "link"],
        [201, null],
        [200, null]
    ]);
    assert_eq!(json!(outcomes), expected);
    assert_eq!(results[6]["link"], results[7]["link"]);
    assert_eq!(app.database.count("links").await, 2);
}

#[tokio::test]
async fn a_batch_outside_the_limits_is_refused_whole() {
    let app = TestApp::new().await;
    let too_many = json!({"links": vec![json!({"url": URL}); 1_001]});
    app.post("/api/batch/links", too_many)
        .await
        .expect_problem(422, "schema_mismatch (1000)");
    app.post("/api/batch/links", json!({"links": []}))
        .await
        .expect_problem(422, "links: batch_size");
    app.post("/api/batch/links", json!({}))
        .await
        .expect_problem(422, "schema_mismatch (links)");
    app.post("/api/batch/links", " ".repeat(17 << 20))
        .await
        .expect_problem(413, "body_too_large (16777216)");
    assert_eq!(app.database.count("links").await, 0);
}

#[tokio::test]
async fn the_largest_batch_is_stored_and_replayed() {
    let app = TestApp::new().await;
    let long = format!("{URL}/{}", "a".repeat(8_150));
    let batch =
        json!({"links": vec![json!({"url": long, "fallbackUrl": long}); 1_000]}).to_string();

    let first = app
        .post_once("/api/batch/links", "big", &batch)
        .await
        .expect(200);
    let second = app
        .post_once("/api/batch/links", "big", &batch)
        .await
        .expect(200);
    assert!(first.text == second.text);
    assert_eq!(app.database.count("links").await, 1_000);
}
