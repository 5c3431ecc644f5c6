//! Rate limits, and the warning about a proxy that is not trusted.

use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Client, Installation, TestApp, URL};

async fn status(app: &Client, path: &str, address: &str) -> u16 {
    app.visit_with(path, &[("X-Forwarded-For", address)]).await.status
}

#[tokio::test]
async fn visits_are_limited_by_address_and_ipv6_by_its_64_bits() {
    let app = TestApp::with(|app| app.service.rate_limits.visits_per_minute = 2).await;
    app.create_alias("x", URL).await;
    for (address, expected) in [
        ("2001:db8::1", 302),
        ("2001:db8::2", 302),
        ("2001:db8::ffff:0:0:3", 429),
        ("2001:db8:0:1::1", 302),
        ("192.0.2.1", 302),
        ("::ffff:192.0.2.1", 302),
        ("192.0.2.1", 429),
        ("192.0.2.2", 302),
    ] {
        assert_eq!(status(&app, "/x", address).await, expected, "{address}");
    }
    assert_eq!(app.clicks_and_bots("x").await, (6, 0));
}

#[tokio::test]
async fn a_scanner_cannot_tell_real_codes_from_others_until_it_slows_down() {
    let app = TestApp::with(|app| app.service.rate_limits.misses_per_minute = 3).await;
    app.create_alias("x", URL).await;
    for (path, expected) in
        [("/a", 404), ("/x", 302), ("/b+", 404), ("/a", 404), ("/c", 429), ("/x", 429), ("/x+", 429)]
    {
        assert_eq!(status(&app, path, "192.0.2.1").await, expected, "{path}");
    }
    assert_eq!(app.visit_with("/x", &[("X-Forwarded-For", "192.0.2.1")]).await.header("retry-after"), "20");
    assert_eq!(status(&app, "/x", "192.0.2.2").await, 302);
    app.pass(Duration::from_secs(20));
    assert_eq!(status(&app, "/x", "192.0.2.1").await, 302);
}

#[tokio::test]
async fn each_key_has_its_own_limit_and_is_told_where_it_stands() {
    let app = TestApp::with(|app| app.service.rate_limits.api_requests_per_minute = 2).await;
    let key = app.new_key(json!({})).await;
    let names = ["ratelimit-limit", "ratelimit-remaining", "ratelimit-reset", "retry-after"];
    for (status, headers) in
        [(200, ["2", "1", "30", ""]), (200, ["2", "0", "60", ""]), (429, ["2", "0", "30", "30"])]
    {
        let reply = key.get("/api/links").await.expect(status);
        assert_eq!(names.map(|name| reply.header(name)), headers);
    }
    for (guess, status) in [("dead", 401), ("dead", 401), ("dead", 401), ("other", 401), ("third", 429)] {
        app.with_key(guess).get("/api/links").await.expect(status);
    }
    app.get("/api/links").await.expect(200);
}

#[tokio::test]
async fn the_defaults_pass_an_office_and_stop_a_scan_and_a_strange_proxy_is_named_once() {
    let installation = Installation::new().await;
    let server = installation.serve(&[]).await;
    server.create_alias("x", URL).await;
    for _ in 0..20 {
        assert_eq!(join_all((0..50).map(|_| status(&server, "/x", "192.0.2.1"))).await, [302; 50]);
    }
    assert_eq!(server.log().matches("HOPLET_TRUSTED_PROXIES").count(), 1);

    let mut misses = 0;
    while status(&server, &format!("/guess-{misses}"), &format!("192.0.2.{}", misses % 256)).await == 404 {
        misses += 1;
        assert!(misses < 5_000);
    }
    assert!(misses >= 300);
}
