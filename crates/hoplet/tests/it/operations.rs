//! The first start, logs, metrics and the OpenAPI document.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use insta::assert_json_snapshot;
use rustix::process::Signal;
use serde_json::json;

use crate::support::{Client, Installation, TestApp, TestDatabase, URL, eventually};

#[tokio::test]
async fn the_first_start_alone_hands_out_a_key_that_does_the_main_job() {
    let installation = Installation::new().await;
    let mut server = installation.serve(&[]).await;
    let key_file = installation.database.folder().join("admin-key");
    let mode = |path: &_| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [mode(&key_file), mode(&key_file.with_file_name("spool"))],
        [0o600, 0o700]
    );
    assert!(server.log().contains(key_file.to_str().unwrap()));

    let link = server.try_create(json!({"url": URL})).await.expect(201);
    assert_eq!(
        link.json["shortUrl"],
        format!("{}/{}", server.base, link.code())
    );
    assert_eq!(
        server.visit(&format!("/{}", link.code())).await.location(),
        URL
    );
    let stats = format!("/api/links/{}/stats", link.code());
    eventually("the click shows", async || {
        server.get(&stats).await.json["clicks"] == 1
    })
    .await;

    server.stop(Signal::TERM).await;
    assert!(!installation.serve(&[]).await.log().contains("admin-key"));
    assert_eq!(installation.database.count("api_keys").await, 1);
}

#[tokio::test]
async fn no_log_or_database_file_holds_the_key() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let mut server = installation.serve(&["--log-level", "debug"]).await;
    let code = server
        .create(json!({"url": URL, "codeStyle": "secret"}))
        .await;
    server.get(&format!("/api/links/{code}")).await.expect(200);
    server.stop(Signal::TERM).await;

    assert!(server.logged("request").is_some() && !server.log().contains(&code));
    let files = fs::read_dir(installation.database.folder())
        .unwrap()
        .map(|file| file.unwrap().path());
    let holds_key = |path: &_| {
        String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).contains(&server.key)
    };
    assert_eq!(
        files.filter(holds_key).collect::<Vec<_>>(),
        [installation.database.folder().join("admin-key")]
    );
}

#[tokio::test]
async fn metrics_need_a_key_or_their_own_address() {
    let installation = Installation::new().await;
    let server = installation
        .serve(&["--metrics-listen", "127.0.0.1:0"])
        .await;
    server.create_alias("x", URL).await;
    server.visit("/x").await;
    server.visit("/metrics").await.expect(401);
    assert_eq!(
        server
            .metric(r#"hoplet_visits_total{outcome="redirected"}"#)
            .await,
        1.0
    );

    let address = &server.logged("serving metrics").unwrap()["address"];
    let operator = Client::new(
        format!("http://{}", address.as_str().unwrap()),
        String::new(),
    );
    assert!(
        operator
            .visit("/metrics")
            .await
            .text
            .contains("hoplet_links_created_total 1")
    );
    operator.visit("/x").await.expect(404);
}

#[tokio::test]
async fn the_openapi_document_is_a_snapshot() {
    assert_json_snapshot!(
        "openapi",
        TestApp::new()
            .await
            .visit("/api/openapi.json")
            .await
            .expect(200)
            .json
    );
}

#[tokio::test]
async fn a_missing_or_broken_geography_file_is_reported_and_stops_nothing() {
    let installation = Installation::new().await;
    let broken = installation.database.folder().join("broken.mmdb");
    fs::write(&broken, "not a database").unwrap();
    let files = format!("{0}, {0}.missing", broken.display());
    let server = installation
        .serve(&["--geoip", &files, "--trusted-proxies", "127.0.0.1"])
        .await;
    server.create_alias("x", URL).await;
    server
        .visit_with("/x", &[("X-Forwarded-For", "79.200.1.1")])
        .await
        .expect(302);

    eventually("the click shows", async || {
        server.get("/api/stats?country=DE").await.json["clicks"] == 1
    })
    .await;
    assert_eq!(
        server
            .log()
            .matches("cannot read a HOPLET_GEOIP file")
            .count(),
        2
    );
}

#[tokio::test]
async fn a_full_spool_drops_clicks_and_counts_them() {
    let installation = Installation::new().await;
    let server = installation.serve(&["--spool-size", "1"]).await;
    server.create_alias("x", URL).await;
    installation.database.hide("click_sources").await;
    server.visit("/x").await;
    eventually("the first is late", async || {
        server.metric("hoplet_click_lag_seconds").await > 0.0
    })
    .await;

    server.visit("/x").await.expect(302);
    let dropped = r#"hoplet_clicks_dropped_total{reason="spool_full"}"#;
    eventually("the second is dropped", async || {
        server.metric(dropped).await == 1.0
    })
    .await;
}
