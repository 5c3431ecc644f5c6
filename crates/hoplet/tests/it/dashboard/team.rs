//! What the pages for owners and administrators say about people, links and failures.

use serde_json::json;

use crate::support::{PASSWORD, TestApp, URL};

#[tokio::test]
async fn everyone_knows_beforehand_that_an_invitation_needs_an_account() {
    let app = TestApp::new().await;
    let olga = app.member("olga@example.com", "owner").await;
    assert!(
        olga.open("settings/members")
            .await
            .shows("work only for people who have an account")
    );
    assert!(
        !app.open("settings/members")
            .await
            .shows("work only for people who have an account")
    );

    let invitation = olga
        .post("/api/invitations", json!({"role": "viewer"}))
        .await
        .expect(201);
    assert_eq!(invitation.json["needsAccount"], true);
    let path = format!("/-/invitation?token={}", invitation.token());
    let page = app.visit(&path).await.expect(200);
    assert!(page.shows("ask an administrator for one") && !page.shows("Choose a password"));

    app.block("user", "olga@example.com").await;
    assert_eq!(
        app.get("/api/invitations").await.json["invitations"][0]["usable"],
        false
    );
    let members = app.open("settings/members").await;
    assert!(members.shows("Does not work") && members.shows(">Blocked<"));
    assert!(app.open("admin/users").await.shows(">Blocked<"));
    assert!(
        app.visit(&path)
            .await
            .expect(410)
            .text
            .contains(r#"href="/app">Sign in"#)
    );
}

#[tokio::test]
async fn a_reset_link_names_its_user_and_ends_the_one_before() {
    let app = TestApp::new().await;
    let user = app
        .post("/api/admin/users", json!({"email": "ada@example.com"}))
        .await
        .id();
    let first = app
        .post(&format!("/api/admin/users/{user}/reset"), "")
        .await
        .token();
    assert!(
        app.send("admin/users", &[("do", "reset"), ("id", &user)])
            .await
            .shows("For ada@example.com")
    );

    app.post(
        "/api/password-resets",
        json!({"token": first, "password": PASSWORD}),
    )
    .await
    .expect(410);
    assert!(
        app.visit(&format!("/-/reset?token={first}"))
            .await
            .expect(410)
            .shows("ask an administrator for a new link")
    );
}

#[tokio::test]
async fn an_administrator_cannot_block_the_network_that_they_are_on() {
    let app = TestApp::new().await;
    for network in ["127.0.0.1", "127.0.0.0/8", "::/0"] {
        app.send(
            "admin/blocks",
            &[("do", "block"), ("kind", "network"), ("target", network)],
        )
        .await
        .expect(422);
        let block = json!({"kind": "network", "target": network});
        app.post("/api/admin/blocks", block)
            .await
            .expect_problem(422, "target: would_block_own_network");
    }
    app.block("network", "192.0.2.0/24").await;
}

#[tokio::test]
async fn workspaces_are_listed_and_given_by_name() {
    let app = TestApp::new().await;
    app.add_domain("go.example.com").await;
    let ada = app.user("ada@example.com").await;
    let sales = ada
        .post("/api/workspaces", json!({"name": "Sales"}))
        .await
        .id();
    let listed = app.open("admin/workspaces").await;
    assert!(listed.shows("Sales") && listed.shows("ada@example.com"));

    let editor = "settings/domains/edit?host=go.example.com";
    app.send(
        editor,
        &[("do", "save"), ("workspaces", "sales, Ada@example.com")],
    )
    .await
    .expect(303);
    for client in [&ada, &ada.in_workspace(&sales)] {
        client
            .create(json!({"url": URL, "domain": "go.example.com"}))
            .await;
    }
    assert!(app.open(editor).await.shows("checked>Sales<"));

    ada.post("/api/workspaces", json!({"name": "SALES"}))
        .await
        .expect(201);
    for name in ["Sales", "Nowhere"] {
        app.send(editor, &[("do", "save"), ("workspaces", name)])
            .await
            .expect(422);
    }
}

#[tokio::test]
async fn audit_entries_name_their_subject_and_their_key() {
    let app = TestApp::with_link().await;
    let key = app.post("/api/keys", json!({"name": "2026"})).await;
    app.with_key(&key.token()).create_alias("by-key", URL).await;
    app.remove(&format!("/api/keys/{}", key.id()))
        .await
        .expect(204);
    let webhook = app
        .post(
            "/api/webhooks",
            json!({"url": "https://hooks.example.com/secret"}),
        )
        .await
        .id();
    app.remove(&format!("/api/webhooks/{webhook}"))
        .await
        .expect(204);

    let page = app.open("settings/audit").await;
    let text = page.text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "Key revoked</b> 2026",
        "with the API key “2026”",
        "Webhook deleted</b> hooks.example.com",
    ] {
        assert!(text.contains(part), "{part}");
    }
    assert!(!text.contains("secret"));
}

#[tokio::test]
async fn removing_and_deleting_show_what_a_person_owns_and_hand_it_over() {
    let app = TestApp::new().await;
    let olga = app.member("olga@example.com", "owner").await;
    let olgas_id = olga.user_id().await;
    app.patch(
        &format!("/api/admin/users/{olgas_id}"),
        json!({"administrator": true}),
    )
    .await
    .expect(200);
    for (name, page, heir) in [
        ("ada", "settings/members/remove", olgas_id.as_str()),
        ("bob", "admin/users/delete", ""),
    ] {
        let member = app.member(&format!("{name}@example.com"), "editor").await;
        member.create_alias(name, URL).await;
        let page = format!("{page}?id={}", member.user_id().await);
        assert!(olga.open(&page).await.expect(200).shows("Links: 1"));
        olga.send(&page, &[("handOverTo", "nobody@example.com")])
            .await
            .expect(422);
        olga.send(&page, &[("handOverTo", heir)]).await.expect(303);
        assert_eq!(
            olga.get(&format!("/api/links/{name}")).await.json["createdBy"],
            olgas_id
        );
        assert!(
            !olga
                .open("settings/members")
                .await
                .shows(&format!("{name}@"))
        );
    }
}
