//! Google Safe Browsing, against a stand-in for its `hashes.search` of version 5.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hoplet_service::SafeBrowsingConfig;
use serde_json::json;
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;

use crate::support::{TestApp, URL};

/// The message is spelt out here, so that it does not share a mistake with the code that reads it.
async fn search(headers: HeaderMap, uri: Uri) -> Response {
    let pairs: Vec<_> = url::form_urlencoded::parse(uri.query().unwrap().as_bytes()).collect();
    let prefixes = Vec::from_iter(
        pairs
            .iter()
            .map(|(_, prefix)| BASE64_STANDARD.decode(&**prefix).unwrap()),
    );
    let asks = |expression: &str| prefixes.contains(&Sha256::digest(expression)[..4].to_vec());
    if headers["x-goog-api-key"] != "key"
        || pairs.iter().any(|(name, _)| name != "hashPrefixes")
        || prefixes.iter().any(|prefix| prefix.len() != 4)
        || uri.to_string().len() > 8_000
    {
        return StatusCode::BAD_REQUEST.into_response();
    }
    if asks("hang.example/") {
        return std::future::pending().await;
    }
    if asks("fail.example/") {
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    if asks("blank.example/") {
        return StatusCode::OK.into_response();
    }
    let phishing = [0x08, 2];
    let trial_entry = [0x08, 2, 0x10, 1];
    let mut message = Vec::new();
    for (expression, threat, is_same_hash) in [
        ("phish.example/", &phishing[..], true),
        ("trial.example/", &trial_entry, true),
        ("neighbour.example/", &phishing, false),
    ] {
        let mut hash = Sha256::digest(expression);
        hash[31] ^= u8::from(!is_same_hash);
        let entry = [&[0x0A, 32], &hash[..], &[0x12, threat.len() as u8], threat].concat();
        if asks(expression) {
            message.extend([0x0A, entry.len() as u8]);
            message.extend(entry);
        }
    }
    let an_hour = [0x12, 3, 0x08, 0x90, 0x1C];
    message.extend(an_hour);
    ([("content-type", "application/x-protobuf")], message).into_response()
}

/// With the number of requests that the stand-in has had.
async fn app_failing(fails_closed: bool, timeout: Duration) -> (TestApp, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let requests = Arc::new(AtomicUsize::new(0));
    let endpoint = format!("http://{}/v5/hashes:search", listener.local_addr().unwrap())
        .parse()
        .unwrap();
    let counter = requests.clone();
    let handler =
        move |headers, uri| (counter.fetch_add(1, Ordering::SeqCst), search(headers, uri)).1;
    let routes = Router::new().route("/v5/hashes:search", get(handler));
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
async fn only_the_listed_links_of_a_batch_are_refused_and_answers_are_kept_for_half_an_hour() {
    let (app, requests) = app_failing(true, Duration::from_mins(1)).await;
    let mut links: Vec<_> = (0..120)
        .map(|number| json!({"url": format!("{URL}/{number}")}))
        .collect();
    links[77] = json!({"url": format!("https://www.phish.example/{}#top", "&".repeat(8_000))});
    links[1] = json!({"url": "https://trial.example/"});
    links[2] = json!({"url": "https://neighbour.example/"});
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
    app.pass(Duration::from_mins(30));
    app.create(links[0].clone()).await;
    assert_eq!(requests.load(Ordering::SeqCst), asked + 1);
}

#[tokio::test]
async fn without_an_answer_it_fails_as_the_operator_chose() {
    for (fails_closed, status, links) in [(false, 201, 3), (true, 503, 0)] {
        let (app, _) = app_failing(fails_closed, Duration::from_millis(200)).await;
        for fault in ["hang", "fail", "blank"] {
            app.try_create(json!({"url": format!("https://{fault}.example/")}))
                .await
                .expect(status);
        }
        assert_eq!(app.database.count("links").await, links);
    }
}
