//! Rate limits, and the warning about a proxy that is not trusted.

use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use hoplet_service::{Error, Visit, Visitor};
use serde_json::json;

use crate::support::{Client, Installation, TestApp, URL};

async fn status(app: &Client, path: &str, address: &str) -> u16 {
    app.visit_with(path, &[("X-Forwarded-For", address)])
        .await
        .status
}

#[tokio::test]
async fn visits_are_limited_by_address_and_ipv6_by_its_64_bits() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.visits_per_minute = 2).await;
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
async fn a_scanner_cannot_tell_uncached_codes_from_others_until_it_slows_down() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.misses_per_minute = 3).await;
    app.create_alias("cached", URL).await;
    app.create_alias("x", URL).await;
    for (path, expected) in [
        ("/a", 404),
        ("/cached", 302),
        ("/b+", 404),
        ("/c", 404),
        ("/d", 429),
        ("/x", 429),
        ("/x+", 429),
        ("/cached", 302),
    ] {
        assert_eq!(status(&app, path, "192.0.2.1").await, expected, "{path}");
    }
    assert_eq!(
        app.visit_with("/x", &[("X-Forwarded-For", "192.0.2.1")])
            .await
            .header("retry-after"),
        "20"
    );
    app.pass(Duration::from_secs(20));
    assert_eq!(status(&app, "/x", "192.0.2.1").await, 302);
}

#[tokio::test]
async fn a_scanner_that_hangs_up_pays_for_its_look_ups() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.misses_per_minute = 3).await;
    for code in ["a", "b", "c"] {
        let visit = Visit::to(code, Visitor::default());
        assert!(app.node.visit(&visit).now_or_never().is_none());
    }
    let refusal = app.node.visit(&Visit::to("d", Visitor::default())).await;
    assert!(matches!(refusal, Err(Error::TooMany(..))));
}

#[tokio::test]
async fn a_misprint_counts_once_a_minute() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.misses_per_minute = 3).await;
    app.create_alias("x", URL).await;
    for _ in 0..20 {
        app.pass(Duration::from_secs(1));
        app.visit("/misprint").await.expect(404);
        app.visit("/apple-touch-icon.png").await.expect(404);
    }
    app.visit("/x").await.expect(302);
}

#[tokio::test]
async fn someone_with_the_scanners_address_and_headers_gets_through_by_the_button() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.misses_per_minute = 2).await;
    app.create_alias("x", URL).await;
    app.create(json!({"alias": "once", "url": URL, "confirm": true}))
        .await;
    app.visit("/a").await.expect(404);
    app.visit("/b").await.expect(404);

    assert_eq!(app.visit("/x").await.expect(429).hidden("retry"), "1");
    assert_eq!(
        app.submit("/x", "retry=1", &[])
            .await
            .expect(303)
            .location(),
        URL
    );
    assert!(
        !app.submit("/once", "retry=1", &[])
            .await
            .expect(200)
            .shows(URL),
        "the button confirms nothing"
    );
    for (path, expected) in [("/c", 404), ("/d", 404), ("/e", 429)] {
        app.submit(path, "retry=1", &[]).await.expect(expected);
    }
}

#[tokio::test]
async fn one_clients_reports_leave_room_for_others_at_its_address_but_not_without_end() {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.reports_per_hour = 1).await;
    app.create_alias("x", URL).await;
    let report = json!({"link": "x", "reason": "spam"}).to_string();
    for (agent, expected) in [
        ("a", 204),
        ("a", 429),
        ("b", 204),
        ("c", 204),
        ("d", 204),
        ("e", 204),
        ("f", 204),
        ("g", 429),
    ] {
        app.submit("/api/reports", &report, &[("User-Agent", agent)])
            .await
            .expect(expected);
    }
    app.create_alias("unreported", URL).await;
    app.submit(
        "/api/reports",
        &report.replace("\"x\"", "\"unreported\""),
        &[],
    )
    .await
    .expect(204);
}

#[tokio::test]
async fn each_key_has_its_own_limit_and_is_told_where_it_stands() {
    let app =
        TestApp::with(|settings| settings.app.kernel.rate_limits.api_requests_per_minute = 2).await;
    let key = app.new_key(json!({})).await;
    let names = [
        "ratelimit-limit",
        "ratelimit-remaining",
        "ratelimit-reset",
        "retry-after",
    ];
    for (status, headers) in [
        (200, ["2", "1", "30", ""]),
        (200, ["2", "0", "60", ""]),
        (429, ["2", "0", "30", "30"]),
    ] {
        let reply = key.get("/api/links").await.expect(status);
        assert_eq!(names.map(|name| reply.header(name)), headers);
    }
    for (guess, status) in [
        ("dead", 401),
        ("dead", 401),
        ("dead", 401),
        ("other", 401),
        ("third", 429),
    ] {
        app.with_key(guess).get("/api/links").await.expect(status);
    }
    app.get("/api/links").await.expect(200);
}

#[tokio::test]
async fn a_proxy_on_this_host_is_believed_without_a_setting_whichever_header_it_sends() {
    let app = TestApp::with(|settings| settings.web.trusted_proxies = Default::default()).await;
    app.create_alias("x", URL).await;
    for header in [
        ("X-Forwarded-For", "126.20.1.1"),
        ("X-Real-IP", "126.20.1.1"),
        ("Forwarded", "for=126.20.1.1"),
    ] {
        app.visit_with("/x", &[header]).await.expect(302);
    }
    assert_eq!(
        app.stats("x", "").await["breakdowns"]["country"],
        json!([{"value": "JP", "clicks": 3}])
    );
}

#[tokio::test]
async fn a_proxy_other_than_the_named_ones_is_warned_of_once() {
    let installation = Installation::new().await;
    let server = installation.serve(&["--trusted-proxies=10.0.0.0/8"]).await;
    server.create_alias("x", URL).await;
    assert_eq!(
        join_all((0..50).map(|_| status(&server, "/x", "192.0.2.1"))).await,
        [302; 50]
    );
    assert_eq!(server.log().matches("HOPLET_TRUSTED_PROXIES").count(), 1);
}
