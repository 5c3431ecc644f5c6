//! Google Safe Browsing, against a stand-in for its `urls.search` of version 5.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_service::SafeBrowsingConfig;
use serde_json::json;
use tokio::net::TcpListener;

use crate::support::{TestApp, URL};

/// Like the real service, it names the listed part of a URL. The message is spelt out here, so that
/// it does not share a mistake with the code that reads it.
async fn search(headers: HeaderMap, uri: Uri) -> Response {
    let pairs: Vec<_> = url::form_urlencoded::parse(uri.query().unwrap().as_bytes()).collect();
    let asks = |word| pairs.iter().any(|(_, url)| url.contains(word));
    if headers["x-goog-api-key"] != "key"
        || pairs.len() > 50
        || pairs.iter().any(|(name, _)| name != "urls")
        || uri.to_string().len() > 16_000
    {
        return StatusCode::BAD_REQUEST.into_response();
    }
    let threat = [&[0x0A, 19, 0x0A, 14][..], b"phish.example/", &[0x12, 1, 2]].concat();
    let five_minutes = vec![0x12, 3, 0x08, 0xAC, 0x02];
    match () {
        () if asks("hang") => std::future::pending().await,
        () if asks("fail") => StatusCode::TOO_MANY_REQUESTS.into_response(),
        () if asks("blank") => StatusCode::OK.into_response(),
        () => {
            let message = if asks("phish.example") {
                [threat, five_minutes].concat()
            } else {
                five_minutes
            };
            ([("content-type", "application/x-protobuf")], message).into_response()
        }
    }
}

/// With the number of requests that the stand-in has had.
async fn app_failing(fails_closed: bool, timeout: Duration) -> (TestApp, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let requests = Arc::new(AtomicUsize::new(0));
    let endpoint = format!("http://{}/v5/urls:search", listener.local_addr().unwrap())
        .parse()
        .unwrap();
    let counter = requests.clone();
    let handler =
        move |headers, uri| (counter.fetch_add(1, Ordering::SeqCst), search(headers, uri)).1;
    let routes = Router::new().route("/v5/urls:search", get(handler));
    tokio::spawn(async { axum::serve(listener, routes).await });
    let config = SafeBrowsingConfig {
        endpoint,
        key: "key".into(),
        timeout,
        fails_closed,
    };
    (
        TestApp::with(|settings| settings.app.abuse.safe_browsing = Some(config)).await,
        requests,
    )
}

#[tokio::test]
async fn only_the_listed_links_of_a_batch_are_refused_and_answers_are_kept_as_long_as_allowed() {
    let (app, requests) = app_failing(true, Duration::from_mins(1)).await;
    let mut links: Vec<_> = (0..120)
        .map(|number| json!({"url": format!("{URL}/{number}")}))
        .collect();
    links[77] = json!({"url": format!("https://www.phish.example/{}#top", "&".repeat(8_000))});
    let results = app
        .post("/api/batch/links", json!({"links": links}))
        .await
        .expect(200)
        .json["results"]
        .take();
    let refused: Vec<_> = (0..120)
        .filter(|index| results[index]["status"] != 201)
        .collect();
    assert!(refused == [77] && results[77]["error"]["reason"] == "unsafe_by_safe_browsing");

    let asked = requests.load(Ordering::SeqCst);
    let code = app.create(links[0].clone()).await;
    app.edit(&code, links[77].clone())
        .await
        .expect_problem(422, "unsafe_by_safe_browsing");
    assert_eq!(requests.load(Ordering::SeqCst), asked);
    app.pass(Duration::from_mins(5));
    app.create(links[0].clone()).await;
    assert_eq!(requests.load(Ordering::SeqCst), asked + 1);
}

#[tokio::test]
async fn without_an_answer_it_fails_as_the_operator_chose() {
    for (fails_closed, status, links) in [(false, 201, 3), (true, 503, 0)] {
        let (app, _) = app_failing(fails_closed, Duration::from_millis(200)).await;
        for fault in ["hang", "fail", "blank"] {
            app.try_create(json!({"url": format!("{URL}/{fault}")}))
                .await
                .expect(status);
        }
        assert_eq!(app.database.count("links").await, links);
    }
}
