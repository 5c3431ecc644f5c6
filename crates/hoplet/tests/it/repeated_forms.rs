//! Promise 3 for the visitor's pages: a form that is sent twice acts once.

use std::time::Duration;

use futures_util::future::join_all;
use hoplet_service::SignUp;
use serde_json::json;

use crate::support::{Client, PASSWORD, TestApp, URL};

async fn form_on(app: &Client, path: &str, fields: &str) -> String {
    format!(
        "formId={}&{fields}",
        app.visit(path).await.expect(200).hidden("formId")
    )
}

#[tokio::test]
async fn a_second_tap_spends_nothing_and_leads_to_the_same_place_on_any_node() {
    let app = TestApp::new().await;
    let other = app.second_node().await;
    app.create(
        json!({"alias": "x", "url": URL, "maxClicks": 1, "password": "sesame", "tracking": "engagement"}),
    )
    .await;
    let form = form_on(&app, "/x", "password=sesame").await;
    let late_form = form_on(&app, "/x", "password=sesame").await;

    let mut taps = join_all([&app, &app, &other].map(|node| node.submit("/x", &form, &[]))).await;
    app.submit("/x", &late_form, &[]).await.expect(410);
    taps.push(app.second_node().await.submit("/x", &form, &[]).await);
    assert!(taps[0].location().starts_with(URL));
    assert!(
        taps.iter()
            .all(|tap| tap.status == 303 && tap.location() == taps[0].location()),
        "{taps:?}"
    );
    other.node.pipeline.flush().await.unwrap();
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));

    app.submit("/x", &form.replace("sesame", "wrong"), &[])
        .await
        .expect(410);
    app.pass(Duration::from_mins(5));
    app.node.resolver.follow_changes().await.unwrap();
    app.submit("/x", &form, &[]).await.expect(410);
}

#[tokio::test]
async fn a_second_tap_counts_no_second_click_and_opens_no_link_that_has_changed() {
    let app = TestApp::new().await;
    for (alias, mut link) in [
        ("limited", json!({"maxClicks": 5, "confirm": true})),
        ("plain", json!({"interstitial": true})),
    ] {
        link["alias"] = alias.into();
        link["url"] = URL.into();
        app.create(link).await;
        let path = format!("/{alias}");
        let form = form_on(&app, &path, "").await;
        for _ in 0..2 {
            assert_eq!(app.submit(&path, &form, &[]).await.location(), URL);
        }
        assert_eq!(app.clicks_and_bots(alias).await, (1, 0));
        app.edit(alias, json!({"password": "sesame"}))
            .await
            .expect(200);
        app.submit(&path, &form, &[]).await.expect(200);
    }
    assert_eq!(
        app.get("/api/links/limited").await.json["remainingClicks"],
        4
    );
}

#[tokio::test]
async fn a_one_time_link_asks_for_the_button_unless_told_not_to() {
    let app = TestApp::new().await;
    for (confirm, status) in [(json!(null), 200), (json!(false), 302)] {
        let code = app
            .create(json!({"url": URL, "maxClicks": 1, "confirm": confirm}))
            .await;
        app.visit(&format!("/{code}")).await.expect(status);
    }
}

#[tokio::test]
async fn a_report_is_filed_once_and_reloading_the_thanks_sends_nothing() {
    let app = TestApp::with_link().await;
    let form = form_on(&app, "/-/report", "link=x&reason=spam").await;
    for node in [&app, &app.second_node().await] {
        assert_eq!(
            node.submit("/-/report", &form, &[])
                .await
                .expect(303)
                .location(),
            "reported"
        );
    }
    app.visit("/-/reported").await.expect(200);
    assert_eq!(app.database.count("reports").await, 1);
}

#[tokio::test]
async fn a_sign_up_that_is_sent_twice_gives_the_session_both_times() {
    let app = TestApp::with(|settings| settings.app.accounts.sign_up = SignUp::Open).await;
    let form = form_on(
        &app,
        "/-/sign-up",
        &format!("email=ada@example.com&password={PASSWORD}"),
    )
    .await;
    let replies = join_all((0..2).map(|_| app.submit("/-/sign-up", &form, &[]))).await;
    assert_eq!(
        replies[0].cookie("hoplet_session"),
        replies[1].cookie("hoplet_session")
    );
}
