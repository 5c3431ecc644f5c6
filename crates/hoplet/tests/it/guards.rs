//! Passwords, `maxClicks` and the confirmation page.

use std::time::Duration;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{IPHONE, Reply, TestApp, URL};

async fn app_with(mut link: Value) -> TestApp {
    let app = TestApp::new().await;
    (link["alias"], link["url"]) = ("x".into(), URL.into());
    app.create(link).await;
    app
}

#[track_caller]
fn expect_page(reply: Reply, status: u16) -> Reply {
    assert!(
        !reply.shows(URL) && reply.header("cache-control") == "private, no-store",
        "{reply:?}"
    );
    reply.expect(status)
}

#[tokio::test]
async fn machines_spend_no_click_and_see_no_destination() {
    let app = app_with(json!({"maxClicks": 1, "confirm": false})).await;
    let slackbot = [("User-Agent", "Slackbot-LinkExpanding 1.0")];
    expect_page(app.visit_with("/x", &slackbot).await, 200);
    expect_page(Reply::to(app.anonymous(Method::HEAD, "/x")).await, 200);
    expect_page(
        app.visit_with("/x", &[("Sec-Purpose", "prefetch")]).await,
        200,
    );
    assert_eq!(
        app.visit_with("/x", &[("User-Agent", IPHONE)])
            .await
            .expect(302)
            .location(),
        URL
    );
    expect_page(app.visit_with("/x", &slackbot).await, 410);
    expect_page(app.visit_with("/x", &[("User-Agent", IPHONE)]).await, 410);
    assert_eq!(app.clicks_and_bots("x").await, (1, 3));
    assert_eq!(app.get("/api/links/x").await.json["state"], "used_up");
}

#[tokio::test]
async fn someone_who_looks_like_a_machine_gets_through_by_the_button() {
    let app = app_with(json!({"maxClicks": 1})).await;
    assert_eq!(
        app.submit("/x", "", &[("User-Agent", "")])
            .await
            .expect(303)
            .location(),
        URL
    );
    app.submit("/x", "", &[]).await.expect(410);
}

#[tokio::test]
async fn a_limit_is_exact_across_nodes_and_can_be_raised() {
    let app = app_with(json!({"maxClicks": 5, "fallbackUrl": "https://example.org/over"})).await;
    let nodes = [&app, &app.second_node().await];
    let replies = join_all((0..50).map(|number| nodes[number % 2].visit("/x"))).await;
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply.location() == URL)
            .count(),
        5
    );
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply.location() == "https://example.org/over")
            .count(),
        45
    );

    assert_eq!(
        app.edit("x", json!({"maxClicks": 6})).await.json["remainingClicks"],
        1
    );
    nodes[1].node.resolver.follow_changes().await.unwrap();
    assert_eq!(nodes[1].visit("/x").await.location(), URL);
    assert_ne!(app.visit("/x").await.location(), URL);
}

#[tokio::test]
async fn a_limit_that_is_added_later_counts_the_clicks_so_far() {
    let app = TestApp::with_link().await;
    join_all((0..3).map(|_| app.visit("/x"))).await;
    app.node.pipeline.flush().await.unwrap();
    assert_eq!(
        app.edit("x", json!({"maxClicks": 4})).await.json["remainingClicks"],
        1
    );
    assert_eq!(
        [app.visit("/x").await.status, app.visit("/x").await.status],
        [302, 410]
    );
}

#[tokio::test]
async fn confirming_keeps_the_query_and_the_source() {
    let app = app_with(json!({"confirm": true})).await;
    let page = expect_page(
        app.visit_with("/X?a=1&b='", &[("Referer", "https://mail.google.com/")])
            .await,
        200,
    );
    assert!(
        page.text.contains(r#"<form method="post">"#)
            && page.text.contains(r#"value="https://mail.google.com/""#)
    );
    let pressed = app
        .submit(
            "/x?a=1",
            "referrer=https://mail.google.com/",
            &[("Referer", "https://s.example.com/x")],
        )
        .await;
    assert_eq!(pressed.expect(303).location(), format!("{URL}?a=1"));
    assert_eq!(
        app.stats("x", "").await["breakdowns"]["source"],
        json!([{"value": "email", "clicks": 1}])
    );
}

#[tokio::test]
async fn a_password_opens_the_link_and_wrong_ones_are_throttled_and_spend_nothing() {
    let app = app_with(json!({"password": "open sesame", "maxClicks": 2})).await;
    let link = app.get("/api/links/x").await;
    assert!(link.json["hasPassword"] == true && !link.shows("sesame") && !link.shows("argon2"));
    expect_page(app.visit("/x?password=open+sesame").await, 200);
    expect_page(app.submit("/x", "", &[]).await, 200);
    for _ in 0..10 {
        expect_page(app.submit("/x", "password=wrong", &[]).await, 403);
    }
    assert_eq!(
        expect_page(app.submit("/x", "password=open+sesame", &[]).await, 429).header("retry-after"),
        "60"
    );
    let elsewhere = app
        .submit(
            "/x",
            "password=open+sesame",
            &[("X-Forwarded-For", "192.0.2.1")],
        )
        .await;
    assert_eq!(elsewhere.expect(303).location(), URL);

    assert_eq!(
        app.edit("x", json!({"password": null})).await.json["remainingClicks"],
        1
    );
    app.visit("/x").await.expect(302);
}

#[tokio::test]
async fn no_guarded_link_is_cached_previewed_reused_or_served_unchecked() {
    for mut guard in [
        json!({"password": "x"}),
        json!({"maxClicks": 9}),
        json!({"confirm": true}),
        json!({"visibility": "private"}),
    ] {
        let app = app_with(guard.clone()).await;
        app.edit("x", json!({"cacheSeconds": 600, "redirectStatus": 301}))
            .await
            .expect(200);
        assert_eq!(
            app.get("/x").await.header("cache-control"),
            "private, no-store",
            "{guard}"
        );
        app.edit("x", json!({"interstitial": true}))
            .await
            .expect(200);
        for path in ["/x", "/x+"] {
            expect_page(app.get(path).await, 200);
        }
        guard["url"] = URL.into();
        let guarded = app.create(guard.clone()).await;
        assert_ne!(
            app.try_create(json!({"url": URL, "reuse": true}))
                .await
                .code(),
            guarded
        );
        guard["reuse"] = true.into();
        app.try_create(guard)
            .await
            .expect_problem(422, "reuse: combined_with_guard");

        app.pass(Duration::from_secs(2));
        expect_page(app.post("/x", "password=x").await, 503);
    }
}

#[tokio::test]
async fn a_bad_guard_is_named() {
    let app = TestApp::with_link().await;
    for (guard, cause) in [
        (
            json!({"maxClicks": 0}),
            "maxClicks: click_limit_not_positive",
        ),
        (json!({"password": ""}), "password: empty"),
        (json!({"password": "x".repeat(257)}), "too_long (256)"),
        (
            json!({"visibility": "secret"}),
            "visibility: unknown_choice",
        ),
        (
            json!({"allowedUsers": ["ada@example.com"]}),
            "needs_private_link",
        ),
        (
            json!({"visibility": "private", "allowedUsers": ["ada"]}),
            "allowedUsers[0]: not_an_email_address",
        ),
        (
            json!({"visibility": "private", "allowedUsers": ["ada@example.com"]}),
            "unknown_user",
        ),
    ] {
        app.edit("x", guard).await.expect_problem(422, cause);
    }
    let batch = json!({"links": vec![json!({"url": URL, "password": "x"}); 101]});
    app.post("/api/batch/links", batch)
        .await
        .expect_problem(422, "too_many_passwords_in_batch (100)");
    app.visit("/x").await.expect(302);
}
