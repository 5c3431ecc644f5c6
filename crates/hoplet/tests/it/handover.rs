//! Removing members, and moving links between workspaces.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, FIREFOX, Reply, TestApp, URL, logo};

/// Returns an owner's session in the default workspace, and the same in a new one.
async fn two_workspaces(app: &TestApp) -> (Client, Client, String) {
    let here = app.member("olga@example.com", "owner").await;
    let id = here
        .post("/api/workspaces", json!({"name": "Other"}))
        .await
        .expect(201)
        .id();
    let there = here.in_workspace(&id);
    (here, there, id)
}

async fn move_links(client: &Client, links: &[&str], to: &str) -> Reply {
    client
        .post(
            "/api/batch/links/move",
            json!({"links": links, "workspaceId": to}),
        )
        .await
}

async fn let_clicks_follow(app: &TestApp) {
    app.pass(Duration::from_mins(1));
    app.run_job("finish erasures").await;
    app.run_job("expire clicks").await;
}

async fn figures(client: &Client, path: &str) -> Value {
    let stats = client
        .get(&format!("{path}/stats?from=2025-12-01&to=2026-01-31"))
        .await
        .expect(200)
        .json;
    json!(
        [
            "clicks",
            "visitors",
            "bots",
            "series",
            "conversions",
            "revenue",
            "events"
        ]
        .map(|name| &stats[name])
    )
}

#[tokio::test]
async fn a_removal_tells_what_a_member_owns_and_hands_it_over() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap()
    })
    .await;
    let olga = app.member("olga@example.com", "owner").await;
    let viewer = app.member("vera@example.com", "viewer").await;
    let ada = app.member("ada@example.com", "owner").await;
    ada.create_alias("x", URL).await;
    ada.post("/api/webhooks", json!({"url": "http://127.0.0.1/unused"}))
        .await
        .expect(201);
    let cookie = format!("hoplet_session={}", ada.key);
    ada.submit(
        "/app/1/settings/shares",
        "do=share&name=Public",
        &[("Cookie", &cookie)],
    )
    .await;
    let key = ada.new_key(json!({})).await;

    let member = format!("/api/members/{}", ada.user_id().await);
    let owned = olga
        .get(&format!("{member}/belongings"))
        .await
        .expect(200)
        .json;
    assert_eq!(
        owned,
        json!({"links": 1, "webhooks": 1, "shares": 1, "keys": 1})
    );
    for unfit in [
        viewer.user_id().await.as_str(),
        "ada@example.com",
        "unknown@example.com",
    ] {
        let answer = olga.remove(&format!("{member}?handOverTo={unfit}")).await;
        answer.expect_problem(422, "handOverTo: heir_not_an_editor");
    }
    olga.remove(&format!("{member}?handOverTo=olga@example.com"))
        .await
        .expect(204);

    key.get("/api/links").await.expect(401);
    assert_eq!(
        olga.get("/api/webhooks").await.json["webhooks"][0]["enabled"],
        true
    );
    app.member("second@example.com", "owner").await;
    let inherited = app
        .get(&format!("/api/members/{}/belongings", olga.user_id().await))
        .await;
    assert_eq!(
        inherited.json,
        json!({"links": 1, "webhooks": 1, "shares": 1, "keys": 0})
    );
}

#[tokio::test]
async fn whoever_leaves_cannot_keep_their_webhook_running() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap()
    })
    .await;
    let olga = app.member("olga@example.com", "owner").await;
    let ada = app.member("ada@example.com", "owner").await;
    ada.post("/api/webhooks", json!({"url": "http://127.0.0.1/unused"}))
        .await
        .expect(201);
    let path = format!(
        "/api/members/{}?handOverTo=olga@example.com",
        ada.user_id().await
    );
    ada.remove(&path).await.expect(204);
    assert_eq!(
        olga.get("/api/webhooks").await.json["webhooks"][0]["enabled"],
        false
    );
}

#[tokio::test]
async fn a_moved_link_takes_its_history_image_clicks_and_conversions_along() {
    let app =
        TestApp::with(|settings| settings.app.statistics.keep_clicks = Duration::from_hours(48))
            .await;
    let (here, there, other) = two_workspaces(&app).await;
    let image = app.upload(logo()).await;
    app.create(json!({"alias": "x", "url": URL, "tracking": "engagement", "aliases": ["y"], "tags": ["tea"], "externalId": "e1", "card": {"imageUrl": image}})).await;
    app.edit("x", json!({"title": "Green"})).await.expect(200);
    app.create_alias("stays", URL).await;
    // Only summaries are left of the first day. The second has segments, and the last a batch.
    for day in ["10", "14", "15"] {
        app.travel_to(&format!("2026-01-{day}T12:00:00Z")).await;
        app.roll_up().await;
        app.visit("/stays").await;
        app.visit_with("/y", &[("User-Agent", FIREFOX)]).await;
        let sale = json!({"clickId": app.click_id("/x").await, "event": "sale", "amount": 100, "currency": "EUR", "externalId": day});
        app.convert(sale).await.expect(201);
        app.report_conversions().await;
    }
    app.run_job("expire clicks").await;
    let of_link = figures(&here, "/api/links/x").await;
    let of_other = figures(&here, "/api/links/stays").await;
    assert_eq!((&of_link[0], &of_link[4]), (&json!(6), &json!(3)));

    for (from, to, id) in [
        (&here, &there, other.as_str()),
        (&there, &here, "1"),
        (&here, &there, &other),
    ] {
        move_links(from, &["x"], id).await.expect(200);
        from.get("/api/links/x").await.expect(404);
        let_clicks_follow(&app).await;
        assert_eq!(figures(to, "/api/links/x").await, of_link);
    }
    assert_eq!(figures(&there, "/api").await, of_link);
    assert_eq!(figures(&here, "/api").await[0], of_other[0]);
    assert_eq!(
        there.get("/api/clicks?from=2026-01-14").await.json["clicks"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    for query in ["tag=tea", "q=green", "sort=clicks"] {
        assert_eq!(there.listed(query).await, ["x"]);
        assert!(!here.listed(query).await.contains(&"x".into()));
    }
    assert!(there.get("/api/links/x/history").await.shows("Green"));
    let moved = there.get("/api/external-links/e1").await.expect(200).json;
    here.remove(&format!(
        "/api/images/{}",
        image.rsplit('/').next().unwrap()
    ))
    .await
    .expect(204);
    let copy = moved["card"]["imageUrl"].as_str().unwrap();
    app.visit(copy.trim_start_matches("https://s.example.com"))
        .await
        .expect(200);

    app.visit("/y").await.expect(302);
    app.node.pipeline.flush().await.unwrap();
    assert_eq!(figures(&there, "/api").await[0], 7);
}

#[tokio::test]
async fn a_click_that_was_held_up_follows_its_link() {
    let app = TestApp::with_link().await;
    let (here, there, other) = two_workspaces(&app).await;
    let cut_off = app.second_node().await;
    for node in [&app, &cut_off] {
        node.visit("/x").await.expect(302);
    }
    move_links(&here, &["x"], &other).await.expect(200);
    let_clicks_follow(&app).await;
    assert_eq!(figures(&there, "/api").await[0], 1);

    cut_off.roll_up().await;
    let_clicks_follow(&app).await;
    assert_eq!(figures(&there, "/api").await[0], 2);
    assert_eq!(figures(&here, "/api").await[0], 0);
}

#[tokio::test]
async fn a_move_brings_back_no_click_that_was_erased_meanwhile() {
    let app = TestApp::with_link().await;
    let (here, there, other) = two_workspaces(&app).await;
    app.visit("/x").await.expect(302);
    move_links(&here, &["x"], &other).await.expect(200);
    there.remove("/api/links/x/clicks").await.expect(204);
    let_clicks_follow(&app).await;
    for client in [here, there] {
        assert_eq!(figures(&client, "/api").await[0], 0);
    }
}

#[tokio::test]
async fn a_move_that_would_break_something_moves_nothing() {
    let app = TestApp::new().await;
    let (here, there, other) = two_workspaces(&app).await;
    app.add_domain("go.example.com").await;
    app.create_alias("plain", URL).await;
    app.create(json!({"alias": "own", "url": URL, "domain": "go.example.com"}))
        .await;
    app.create(json!({"alias": "page", "page": {"title": "Menu", "buttons": [{"link": "plain"}]}}))
        .await;
    app.create(json!({"alias": "twin", "url": URL, "externalId": "e1"}))
        .await;
    there.create(json!({"url": URL, "externalId": "e1"})).await;
    for (links, status, reason) in [
        (
            ["plain", "https://go.example.com/own"],
            422,
            "domain_not_granted",
        ),
        (["plain", "twin"], 409, "external_id_taken"),
        (["page", "page"], 409, "button_left_behind"),
        (["plain", "unknown"], 404, "link_not_found"),
    ] {
        move_links(&here, &links, &other)
            .await
            .expect_problem(status, reason);
    }
    let editor = app.member("ed@example.com", "editor").await;
    move_links(&editor, &["plain"], &other).await.expect(403);
    let owner_here_only = app.member("otto@example.com", "owner").await;
    move_links(&owner_here_only, &["plain"], &other)
        .await
        .expect(403);
    assert_eq!(there.listed("").await.len(), 1);

    move_links(&here, &["page", "plain", "plain"], &other)
        .await
        .expect(200);
    assert!(app.visit("/page").await.expect(200).shows("plain"));
}

#[tokio::test]
async fn the_old_workspace_cannot_reach_a_moved_link_through_an_undo() {
    let app = TestApp::with_link().await;
    let (here, there, other) = two_workspaces(&app).await;
    let key = app.me().await["key"]["id"].as_str().unwrap().to_owned();
    move_links(&here, &["x"], &other).await.expect(200);
    there
        .edit("x", json!({"title": "Theirs"}))
        .await
        .expect(200);
    let since = "2026-01-10T00:00:00Z";
    assert!(
        !here
            .get(&format!("/api/keys/{key}/changes?since={since}"))
            .await
            .expect(200)
            .shows("Theirs")
    );
    here.post(&format!("/api/keys/{key}/undo"), json!({"since": since}))
        .await;
    app.visit("/x").await.expect(302);
}
