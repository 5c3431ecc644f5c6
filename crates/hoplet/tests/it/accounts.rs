//! Signing up and in, passwords and sessions.

use std::time::Duration;

use hoplet_domain::limits;
use hoplet_service::SignUp;
use serde_json::json;

use crate::support::{Client, PASSWORD, Reply, TestApp, URL};

const ADA: &str = "ada@example.com";

async fn sign_in(app: &Client, email: &str, password: &str, from: &str) -> Reply {
    app.submit(
        "/api/sessions",
        &json!({"email": email, "password": password}).to_string(),
        &[("X-Forwarded-For", from)],
    )
    .await
}

#[tokio::test]
async fn a_session_lasts_until_it_is_ended_or_thirty_days() {
    let app = TestApp::new().await;
    let first = app.user(ADA).await;
    let other = app.second_node().await;
    let second = app.with_key(
        &sign_in(&app, " ADA@example.com", PASSWORD, "192.0.2.1")
            .await
            .expect(201)
            .token(),
    );
    assert_eq!(second.at(&other).me().await["workspace"]["personal"], true);

    second.remove("/api/sessions/current").await.expect(204);
    other.node.resolver.follow_changes().await.unwrap();
    second
        .at(&other)
        .get("/api/me")
        .await
        .expect_problem(401, "session_ended");
    first.me().await;
    app.travel_to("2026-02-09T12:00:00Z").await;
    first.get("/api/me").await.expect(401);
    app.sweep().await;
    assert_eq!(app.database.count("tokens").await, 0);
}

#[tokio::test]
async fn a_wrong_password_and_an_unknown_address_look_alike_and_are_throttled() {
    let app = TestApp::new().await;
    app.user(ADA).await;
    let unknown = sign_in(&app, "nobody@example.com", PASSWORD, "2001:db8::1")
        .await
        .expect(401);
    let guesses =
        (0..15).map(async |host| sign_in(&app, ADA, "wrong", &format!("2001:db8::{host}")).await);
    let replies = futures_util::future::join_all(guesses).await;
    assert_eq!(
        replies
            .iter()
            .filter(|reply| reply.text == unknown.text)
            .count(),
        10
    );

    let refused = sign_in(&app, ADA, PASSWORD, "2001:db8::ff")
        .await
        .expect_problem(429, "too_many_wrong_passwords");
    assert_eq!(refused.header("retry-after"), "60");
    sign_in(&app, ADA, PASSWORD, "192.0.2.1").await.expect(201);
    app.pass(Duration::from_mins(1));
    sign_in(&app, ADA, PASSWORD, "2001:db8::1")
        .await
        .expect(201);
}

#[tokio::test]
async fn a_new_password_ends_the_other_sessions() {
    let app = TestApp::new().await;
    let first = app.user(ADA).await;
    let second = app.with_key(&sign_in(&app, ADA, PASSWORD, "192.0.2.1").await.token());
    let change = |current: &str, new: &str| {
        first.post(
            "/api/me/password",
            json!({"currentPassword": current, "password": new}),
        )
    };
    change("wrong", "long enough now")
        .await
        .expect_problem(422, "currentPassword: wrong_current_password");
    change(PASSWORD, "short")
        .await
        .expect_problem(422, "too_short (10)");
    change(PASSWORD, "cafe\u{301} au lait").await.expect(204);

    first.me().await;
    second.get("/api/me").await.expect(401);
    sign_in(&app, ADA, PASSWORD, "192.0.2.1").await.expect(401);
    sign_in(&app, ADA, "caf\u{E9} au lait", "192.0.2.1")
        .await
        .expect(201);
}

#[tokio::test]
async fn a_reset_link_works_once_and_for_a_day() {
    let app = TestApp::new().await;
    let old = app.user(ADA).await;
    let path = format!(
        "/api/admin/users/{}/reset",
        old.me().await["user"]["id"].as_str().unwrap()
    );
    let reset = |token: String| {
        app.post(
            "/api/password-resets",
            json!({"token": token, "password": "another password"}),
        )
    };

    let token = app.post(&path, "").await.token();
    app.with_key(&token).get("/api/me").await.expect(401);
    reset(token.clone()).await.expect(201);
    reset(token).await.expect(410);
    old.get("/api/me").await.expect(401);
    let token = app.post(&path, "").await.token();
    app.pass(limits::RESET_LIFETIME);
    reset(token).await.expect(410);
}

#[tokio::test]
async fn those_who_sign_themselves_up_are_not_trusted() {
    let account = json!({"email": ADA, "password": PASSWORD});
    TestApp::new()
        .await
        .post("/api/users", &account)
        .await
        .expect_problem(403, "sign_up_closed");

    let app = TestApp::with(|settings| settings.app.accounts.sign_up = SignUp::Open).await;
    let ada = app.with_key(&app.post("/api/users", &account).await.expect(201).token());
    assert_eq!(
        app.post("/api/users", &account).await.expect(409).code(),
        "email_taken"
    );
    ada.create_alias("x", URL).await;
    assert!(app.visit("/x").await.expect(200).shows(URL));

    let path = format!(
        "/api/admin/users/{}",
        ada.me().await["user"]["id"].as_str().unwrap()
    );
    app.patch(&path, json!({"trusted": true})).await.expect(200);
    app.visit("/x").await.expect(302);
    let key = ada.new_key(json!({})).await;
    app.patch(&path, json!({"disabled": true}))
        .await
        .expect(200);
    key.get("/api/links")
        .await
        .expect_problem(403, "account_disabled");
    sign_in(&app, ADA, PASSWORD, "192.0.2.1").await.expect(403);
    app.visit("/x").await.expect(302);
    app.patch("/api/admin/users/1", json!({"administrator": false}))
        .await
        .expect(409);
}

#[tokio::test]
async fn the_sign_in_page_sets_a_cookie_that_the_api_ignores_and_takes_no_form_from_elsewhere() {
    let app = TestApp::new().await;
    app.user(ADA).await;
    let form = format!("email={ADA}&password={PASSWORD}");
    for foreign in [
        ("Sec-Fetch-Site", "same-site"),
        ("Origin", "https://evil.example"),
        ("Origin", "null"),
    ] {
        assert_eq!(
            app.submit("/-/sign-in", &form, &[foreign])
                .await
                .expect(403)
                .header("set-cookie"),
            ""
        );
    }
    let signed_in = app
        .submit("/-/sign-in", &form, &[("Origin", &app.base)])
        .await
        .expect(303);
    let (cookie, attributes) = signed_in.header("set-cookie").split_once("; ").unwrap();
    assert_eq!(
        attributes,
        "HttpOnly; SameSite=Lax; Secure; Path=/; Max-Age=2592000"
    );
    app.visit_with("/api/me", &[("Cookie", cookie)])
        .await
        .expect(401);

    let onward = async |next: &str| {
        let page = app
            .visit_with(&format!("/-/sign-in?next={next}"), &[("Cookie", cookie)])
            .await;
        page.expect(303).location().to_owned()
    };
    for elsewhere in [
        "https://evil.example/x",
        "//evil.example",
        "https://s.example.com.evil.example/x",
        "/app/../x",
        "/apple",
    ] {
        assert_eq!(onward(elsewhere).await, "/app");
    }
    assert_eq!(
        onward("/app/1/stats?code=a.b").await,
        "/app/1/stats?code=a.b"
    );
    let wrong = app
        .submit("/-/sign-in", "email=%22%3E%3Cb%3E&password=x", &[])
        .await
        .expect(422);
    assert!(!wrong.shows("<b>"));
}
