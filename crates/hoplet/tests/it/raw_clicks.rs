//! Single clicks: pages, downloads and the live stream.

use std::time::Duration;

use hoplet_domain::limits;
use hoplet_service::{Actor, Selection, Visit, Visitor};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{CHROME, FIREFOX, Reply, TestApp, TestDatabase, URL};

async fn visit_often(app: &TestApp, code: &str, times: usize) {
    for number in 0..times {
        // Several to a millisecond.
        app.pass(Duration::from_micros(number as u64 % 700));
        app.node
            .visit(&Visit::to(
                code,
                Visitor {
                    user_agent: CHROME.as_bytes(),
                    ..Visitor::default()
                },
            ))
            .await
            .unwrap();
    }
}

#[tokio::test]
async fn pages_give_each_click_once_whatever_is_rolled_up_meanwhile() {
    let app = TestApp::with_link().await;
    app.create_alias("y", URL).await;
    visit_often(&app, "x", 300).await;
    visit_often(&app, "y", 20).await;
    app.roll_up().await;
    visit_often(&app, "x", 30).await;
    let all = app.raw_clicks().await;

    let mut paged = Vec::new();
    let mut cursor = json!("");
    while let Some(after) = cursor.as_str() {
        let mut page = app
            .get(&format!("/api/clicks?limit=70&cursor={after}"))
            .await
            .expect(200)
            .json;
        paged.append(page["clicks"].as_array_mut().unwrap());
        cursor = page["nextCursor"].take();
        app.roll_up().await;
    }
    assert_eq!((paged.len(), &paged), (350, &all));
    app.get("/api/clicks?cursor=1-2")
        .await
        .expect_problem(422, "cursor: invalid_cursor");
    app.get("/api/clicks?format=xml")
        .await
        .expect_problem(422, "format: schema_mismatch");
}

#[tokio::test]
async fn a_download_goes_on_past_its_first_step() {
    let app = TestApp::with_link().await;
    visit_often(&app, "x", limits::EXPORT_STEP_CLICKS + 5).await;
    app.roll_up().await;
    assert_eq!(
        app.get("/api/links/x/clicks?format=csv")
            .await
            .text
            .lines()
            .count(),
        1 + limits::EXPORT_STEP_CLICKS + 5
    );
}

#[tokio::test]
async fn each_bot_is_stored_with_its_reason() {
    let app = TestApp::with_link().await;
    for header in [
        ("User-Agent", FIREFOX),
        ("User-Agent", ""),
        ("User-Agent", "Twitterbot/1.0"),
        ("User-Agent", "python-requests/2.32"),
        ("User-Agent", "Googlebot/2.1"),
        ("Sec-Purpose", "prefetch"),
    ] {
        app.visit_with("/x", &[header]).await;
        app.pass(Duration::from_secs(1));
    }
    Reply::to(app.anonymous(Method::HEAD, "/x")).await;
    let reasons: Vec<Value> = app
        .raw_clicks()
        .await
        .iter()
        .map(|click| click["bot"].clone())
        .collect();
    assert_eq!(
        json!(reasons),
        json!([
            null,
            "no_user_agent",
            "preview",
            "library",
            "crawler",
            "prefetch",
            "head"
        ])
    );
}

#[tokio::test]
async fn csv_has_every_field_and_no_formula() {
    let app = TestApp::new().await;
    app.create_alias("=1+1", URL).await;
    app.visit_with(
        "/=1+1",
        &[
            ("User-Agent", "@SUM(A1), \"x\";-2+3"),
            ("Referer", "https://a.example/;+cmd"),
        ],
    )
    .await;
    let fields = app.raw_clicks().await.remove(0);

    let download = app.get("/api/clicks?format=csv").await.expect(200);
    let mut csv = csv::Reader::from_reader(download.text.as_bytes());
    let row: std::collections::BTreeMap<String, String> =
        csv.deserialize().next().unwrap().unwrap();
    assert!(row.keys().eq(fields.as_object().unwrap().keys()));
    assert_eq!(
        [&row["code"], &row["userAgent"], &row["referrerUrl"]],
        [
            "'=1+1",
            "'@SUM(A1), \"x\";'-2+3",
            "https://a.example/;'+cmd"
        ]
    );
    assert_eq!(fields["userAgent"], "@SUM(A1), \"x\";-2+3");
}

/// Reads up to the next event, and returns its data.
async fn next_event(stream: &mut reqwest::Response, unread: &mut String) -> Value {
    loop {
        match unread
            .split_once("data: ")
            .and_then(|(_, rest)| rest.split_once('\n'))
        {
            Some((data, rest)) => {
                let data = serde_json::from_str(data).unwrap();
                let rest = rest.to_owned();
                *unread = rest;
                return data;
            }
            None => {
                unread.push_str(str::from_utf8(&stream.chunk().await.unwrap().unwrap()).unwrap())
            }
        }
    }
}

#[tokio::test]
async fn the_live_stream_shows_clicks_of_any_node_and_can_be_resumed() {
    let app = TestApp::with_link().await;
    let other = app.second_node().await;
    other.visit_with("/x", &[("Accept-Language", "en")]).await;
    app.pass(Duration::from_secs(1));
    let follow = |id: &str| {
        let request = app
            .signed(Method::GET, "/api/links/x/live?browser=Chrome")
            .timeout(Duration::from_secs(60));
        if id.is_empty() {
            request
        } else {
            request.header("Last-Event-ID", id)
        }
        .send()
    };
    let mut stream = follow("").await.unwrap();
    let mut unread = String::new();
    assert_eq!(stream.headers()["content-type"], "text/event-stream");

    for header in [
        ("Accept-Language", "de"),
        ("User-Agent", FIREFOX),
        ("Accept-Language", "ja"),
    ] {
        other.visit_with("/x", &[header]).await;
        app.pass(Duration::from_millis(1));
    }
    other.node.pipeline.flush().await.unwrap();
    app.pass(limits::LIVE_DELAY);
    let first = next_event(&mut stream, &mut unread).await;
    let second = next_event(&mut stream, &mut unread).await;
    assert_eq!([&first["language"], &second["language"]], ["de", "ja"]);

    app.roll_up().await;
    let mut resumed = follow(first["id"].as_str().unwrap()).await.unwrap();
    assert_eq!(next_event(&mut resumed, &mut String::new()).await, second);
}

#[tokio::test]
async fn the_live_stream_waits_for_clicks_that_the_store_held_up() {
    let app = TestApp::on(TestDatabase::sqlite().into(), |_| {}).await;
    app.create_alias("x", URL).await;
    let service = &app.node.app;
    let mut reader = service
        .statistics
        .follow_clicks(&Actor::ADMINISTRATOR, &Selection::default(), None)
        .await
        .unwrap();
    app.visit("/x").await.expect(302);
    app.pass(10 * limits::LIVE_DELAY);
    assert!(
        service
            .statistics
            .next_live_clicks(&mut reader)
            .await
            .unwrap()
            .is_empty()
    );

    app.node.pipeline.flush().await.unwrap();
    assert_eq!(
        service
            .statistics
            .next_live_clicks(&mut reader)
            .await
            .unwrap()
            .len(),
        1
    );
    assert!(
        service
            .statistics
            .next_live_clicks(&mut reader)
            .await
            .unwrap()
            .is_empty()
    );
}
