//! What a shared cache is told.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use hoplet_service::PurgeConfig;
use serde_json::json;
use tokio::net::TcpListener;

use crate::support::{Site, TestApp, URL};

/// It notes each key, and refuses the first request.
async fn start_cdn() -> (PurgeConfig, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let purged = Arc::new(Mutex::new(Vec::new()));
    let url = format!("http://{}/purge/{{key}}", listener.local_addr().unwrap());
    let keys = purged.clone();
    let purge = async move |Path(key): Path<String>, headers: HeaderMap| {
        assert_eq!(
            [&headers["cdn-key"], &headers["surrogate-key"]],
            ["secret", &key]
        );
        let mut keys = keys.lock().unwrap();
        keys.push(key);
        if keys.len() == 1 {
            StatusCode::BAD_GATEWAY
        } else {
            StatusCode::OK
        }
    };
    tokio::spawn(
        axum::serve(
            listener,
            axum::Router::new().route("/purge/{key}", post(purge)),
        )
        .into_future(),
    );
    (
        PurgeConfig {
            url,
            method: "post".into(),
            header: Some("CDN-Key: secret".into()),
        },
        purged,
    )
}

#[tokio::test]
async fn a_change_to_a_cacheable_link_is_purged_once_all_nodes_have_it_and_until_the_cdn_agrees() {
    let (purge, purged) = start_cdn().await;
    let app = TestApp::with(|settings| settings.app.links.purge = Some(purge)).await;
    app.create(json!({"alias": "x", "url": URL, "cacheSeconds": 600}))
        .await;
    app.create_alias("plain", URL).await;
    let cached = app.visit("/x").await;
    let (own, shared) = cached.header("surrogate-key").split_once(' ').unwrap();
    assert_eq!(cached.header("cache-control"), "public, max-age=600");
    assert_eq!(app.visit("/plain").await.header("surrogate-key"), "");
    let purge_later = async || {
        app.pass(Duration::from_secs(2));
        app.node.jobs.run_once("purge the CDN").await
    };

    app.edit("plain", json!({"title": "Never cached"}))
        .await
        .expect(200);
    app.edit("x", json!({"cacheSeconds": 0})).await.expect(200);
    app.run_job("purge the CDN").await;
    assert!(purged.lock().unwrap().is_empty());
    assert!(purge_later().await.is_err());
    purge_later().await.unwrap();
    purge_later().await.unwrap();
    assert_eq!(*purged.lock().unwrap(), [own, own]);

    app.block("domain", "example.com").await;
    purge_later().await.unwrap();
    assert_eq!(purged.lock().unwrap()[2..], [shared]);
}

#[tokio::test]
async fn purges_go_together_wait_as_they_are_told_and_leave_out_what_no_redirect_shows() {
    let cdn = Site::start().await;
    let purge = PurgeConfig {
        url: cdn.answer("/", 429, "40"),
        method: "POST".into(),
        header: None,
    };
    let app = TestApp::with(|settings| settings.app.links.purge = Some(purge)).await;
    let codes = Vec::from_iter((0..130).map(|number| format!("link{number}")));
    let links = Vec::from_iter(
        codes
            .iter()
            .map(|code| json!({"alias": code, "url": URL, "cacheSeconds": 600})),
    );
    app.post("/api/batch/links", json!({"links": links}))
        .await
        .expect(200);
    let keys_after = async |seconds| {
        app.pass(Duration::from_secs(seconds));
        let _ = app.node.jobs.run_once("purge the CDN").await;
        let keys = |body: &str| {
            serde_json::from_str::<serde_json::Value>(body).unwrap()["tags"]
                .as_array()
                .unwrap()
                .len()
        };
        Vec::from_iter(
            cdn.take_requests()
                .iter()
                .map(|request| keys(&request.body)),
        )
    };

    let labels = json!({"title": "New", "tags": ["new"], "notes": "New"});
    app.patch(
        "/api/batch/links",
        json!({"links": codes, "changes": labels}),
    )
    .await
    .expect(200);
    assert!(keys_after(2).await.is_empty());

    app.post("/api/batch/links/delete", json!({"links": codes}))
        .await
        .expect(200);
    assert_eq!(keys_after(2).await, [100]);
    cdn.answer("/", 200, "");
    assert!(keys_after(39).await.is_empty());
    assert_eq!(keys_after(1).await, [100, 30]);
    assert!(keys_after(2).await.is_empty());
}
