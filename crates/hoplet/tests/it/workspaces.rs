//! Members, invitations and the audit log.

use futures_util::future::join_all;
use hoplet_domain::limits;
use hoplet_service::SignUp;
use serde_json::{Value, json};

use crate::support::{Client, PASSWORD, Reply, TestApp, URL};

async fn sign_up(app: &Client, email: &str, invitation: &str) -> Reply {
    app.post(
        "/api/users",
        json!({"email": email, "password": PASSWORD, "invitation": invitation}),
    )
    .await
}

async fn own_path(member: &Client) -> String {
    format!(
        "/api/members/{}",
        member.me().await["user"]["id"].as_str().unwrap()
    )
}

#[tokio::test]
async fn an_invitation_lets_one_person_in_although_sign_up_is_closed() {
    let app = TestApp::with_link().await;
    let token = app
        .post("/api/invitations", json!({"role": "editor"}))
        .await
        .expect(201)
        .token();
    let replies = join_all(
        (0..4).map(async |number| sign_up(&app, &format!("{number}@example.com"), &token).await),
    )
    .await;
    let (joined, refused): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 201);
    assert_eq!(
        (
            joined.len(),
            refused[0].status,
            app.database.count("users").await
        ),
        (1, 410, 2)
    );

    let editor = app.with_key(&joined[0].token()).in_workspace("1");
    editor.edit("x", json!({"title": "Ours"})).await.expect(200);
    assert_eq!(editor.me().await["user"]["trusted"], true);
}

#[tokio::test]
async fn an_invitation_keeps_to_its_address_its_week_and_its_maker_s_rights() {
    let app = TestApp::new().await;
    let owner = app.member("owner@example.com", "owner").await;
    let invite = async |by: &Client| {
        by.post(
            "/api/invitations",
            json!({"role": "viewer", "email": "ada@example.com"}),
        )
        .await
        .token()
    };
    let by_owner = invite(&owner).await;
    let by_administrator = invite(&app).await;
    sign_up(&app, "eve@example.com", &by_owner)
        .await
        .expect_problem(403, "invitation_for_other_address");
    app.patch(&own_path(&owner).await, json!({"role": "editor"}))
        .await
        .expect(200);
    sign_up(&app, "ada@example.com", &by_owner)
        .await
        .expect(410);
    app.pass(limits::INVITATION_LIFETIME);
    sign_up(&app, "ada@example.com", &by_administrator)
        .await
        .expect(410);
}

#[tokio::test]
async fn a_key_follows_its_user_s_role_and_ends_with_their_membership() {
    let app = TestApp::new().await;
    let editor = app.member("editor@example.com", "editor").await;
    let key = editor.new_key(json!({})).await;
    let path = own_path(&editor).await;
    key.create_alias("x", URL).await;
    app.patch(&path, json!({"role": "viewer"}))
        .await
        .expect(200);
    key.delete("x")
        .await
        .expect_problem(403, "needs_role (editor)");
    editor.remove(&path).await.expect(204);
    app.patch(&path, json!({"role": "editor"}))
        .await
        .expect(200);
    key.get("/api/links").await.expect(401);
    app.visit("/x").await.expect(302);
}

#[tokio::test]
async fn a_workspace_keeps_an_owner_even_if_two_leave_at_once() {
    let app = TestApp::new().await;
    let ada = app.user("ada@example.com").await;
    let bob = app.user("bob@example.com").await;
    ada.remove(&own_path(&ada).await)
        .await
        .expect_problem(409, "own_workspace");
    let id = ada
        .post("/api/workspaces", json!({"name": "Team"}))
        .await
        .expect(201)
        .id();
    let token = ada
        .in_workspace(&id)
        .post("/api/invitations", json!({"role": "owner"}))
        .await
        .token();
    bob.post("/api/invitations/accept", json!({"token": token}))
        .await
        .expect(200);

    let leave = async |user: &Client| {
        user.in_workspace(&id)
            .remove(&own_path(user).await)
            .await
            .status
    };
    let mut statuses = join_all([&ada, &bob].map(leave)).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [204, 409]);
}

#[tokio::test]
async fn the_audit_log_tells_who_changed_what_and_holds_no_secret() {
    let app = TestApp::new().await;
    let editor = app.member("editor@example.com", "editor").await;
    editor.create_alias("x", URL).await;
    editor
        .edit(
            "x",
            json!({"url": "https://example.org/", "password": "sesame"}),
        )
        .await
        .expect(200);
    editor
        .edit("x", json!({"url": "no scheme"}))
        .await
        .expect(422);
    app.post(
        "/api/batch/links",
        json!({"links": [{"url": URL}, {"url": URL}]}),
    )
    .await
    .expect(200);
    app.delete("x").await.expect(204);

    let first = app.get("/api/audit?limit=3").await.expect(200);
    let rest = app
        .get(&format!(
            "/api/audit?cursor={}",
            first.json["nextCursor"].as_str().unwrap()
        ))
        .await;
    let entries = [&first, &rest]
        .into_iter()
        .flat_map(|page| page.json["entries"].as_array().unwrap());
    let lines: Vec<Value> = entries
        .map(|entry| json!([entry["action"], entry["email"], entry["via"]]))
        .collect();
    let expected = json!([
        ["link.delete", null, "key"],
        ["link.create", null, "key"],
        ["link.edit", "editor@example.com", "session"],
        ["link.create", "editor@example.com", "session"],
        ["member.join", "editor@example.com", "session"],
        ["invitation.create", null, "key"],
        ["key.create", null, "command"],
    ]);
    assert_eq!(json!(lines), expected);
    let changes = json!({"url": {"from": URL, "to": "https://example.org/"}, "hasPassword": {"from": false, "to": true}});
    assert_eq!(first.json["entries"][2]["details"], changes);

    let whole = app.get("/api/admin/audit").await;
    assert!(
        whole.shows("user.create")
            && ["sesame", "argon2", &editor.key]
                .iter()
                .all(|secret| !whole.shows(secret))
    );
    app.travel_to("2028-01-11T00:00:00Z").await;
    app.sweep().await;
    assert_eq!(app.database.count("audit_log").await, 0);
}

#[tokio::test]
async fn an_ordinary_owner_s_invitation_makes_an_account_only_if_the_operator_allows_it() {
    for (way_in, status) in [(SignUp::Closed, 403), (SignUp::Invite, 201)] {
        let app = TestApp::with(|settings| settings.app.accounts.sign_up = way_in).await;
        let owner = app.member("owner@example.com", "owner").await;
        let token = owner
            .post("/api/invitations", json!({"role": "viewer"}))
            .await
            .token();
        sign_up(&app, "ada@example.com", &token)
            .await
            .expect(status);
    }
}

#[tokio::test]
async fn the_last_owner_who_can_sign_in_can_neither_leave_nor_step_down() {
    let app = TestApp::new().await;
    let ada = app.member("ada@example.com", "owner").await;
    let bob = app.member("bob@example.com", "owner").await.me().await;
    let path = format!(
        "/api/members/{}",
        ada.me().await["user"]["id"].as_str().unwrap()
    );
    let bob = format!("/api/admin/users/{}", bob["user"]["id"].as_str().unwrap());
    app.patch(&bob, json!({"disabled": true})).await.expect(200);

    ada.patch(&path, json!({"role": "viewer"}))
        .await
        .expect_problem(409, "last_owner");
    ada.remove(&path).await.expect_problem(409, "last_owner");
    app.patch(&bob, json!({"disabled": false}))
        .await
        .expect(200);
    ada.remove(&path).await.expect(204);
}
