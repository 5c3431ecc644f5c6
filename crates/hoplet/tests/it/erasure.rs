//! Purging links, and deleting users, workspaces and domains.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use flate2::read::GzDecoder;
use hoplet_service::back_up;
use serde_json::json;

use crate::support::{Installation, PASSWORD, Settings, Site, TestApp, URL};

/// It is in every text of the link, and in no code.
const MARK: &str = "zanzibar";

async fn app_with_webhook() -> (TestApp, Site) {
    let reach = |settings: &mut Settings| {
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap()
    };
    let app = TestApp::with(reach).await;
    let site = Site::start().await;
    let events = [
        "link.created",
        "link.updated",
        "clicks.recorded",
        "conversion.created",
    ];
    app.post("/api/webhooks", json!({"url": site.url, "events": events}))
        .await
        .expect(201);
    (app, site)
}

async fn backup_holds(app: &TestApp, text: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    back_up(&app.settings.app.kernel, folder.path(), &|_, _, _| {})
        .await
        .unwrap();
    holds(folder.path(), text)
}

fn holds(path: &Path, text: &str) -> bool {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .any(|entry| holds(&entry.unwrap().path(), text));
    }
    let mut bytes = fs::read(path).unwrap();
    if path.extension().is_some_and(|extension| extension == "gz") {
        let packed = std::mem::take(&mut bytes);
        GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
    }
    String::from_utf8_lossy(&bytes).contains(text)
}

async fn create_and_use_marked_link(app: &TestApp) {
    let url = format!("https://{MARK}.example/{MARK}?utm_campaign={MARK}");
    let link = json!({
        "alias": "x", "aliases": ["y"], "url": url, "title": MARK, "tags": [MARK], "notes": MARK, "externalId": MARK,
        "metadata": {"who": MARK}, "card": {"title": MARK}, "tracking": "engagement",
    });
    app.post_once("/api/links", "first", link).await.expect(201);
    app.create_alias("other", "https://example.com/other").await;
    app.edit(
        "x",
        json!({"title": format!("{MARK} again"), "fallbackUrl": url}),
    )
    .await
    .expect(200);
    app.edit("other", json!({"title": "Innocent"}))
        .await
        .expect(200);
    app.create(json!({"alias": "page", "page": {"title": "Page", "buttons": [{"link": "x", "label": "Shop"}]}}))
        .await;
    app.post("/api/reports", json!({"link": "page", "reason": "spam"}))
        .await
        .expect(204);
    app.post(
        "/api/reports",
        json!({"link": "x", "reason": "spam", "details": MARK}),
    )
    .await
    .expect(204);
    for _ in 0..2 {
        app.pass(Duration::from_secs(30));
        app.roll_up().await;
        app.visit("/other").await;
        let sale =
            json!({"clickId": app.click_id("/y").await, "event": "sale", "customerId": MARK});
        app.convert(sale).await.expect(201);
        app.report_conversions().await;
    }
    app.pass(Duration::from_secs(30));
    app.run_job("announce clicks").await;
}

#[tokio::test]
async fn after_a_purge_a_backup_holds_none_of_the_links_text() {
    let (app, site) = app_with_webhook().await;
    create_and_use_marked_link(&app).await;
    let click_id = app.click_id("/x").await;
    assert!(backup_holds(&app, MARK).await);
    assert!(app.get("/api/stats").await.shows(MARK));

    for _ in 0..2 {
        app.post("/api/links/y/purge", "").await.expect(204);
    }
    assert!(!backup_holds(&app, MARK).await);
    for path in [
        "/api/stats",
        "/api/clicks",
        "/api/audit",
        "/api/conversions",
        "/api/admin/reports",
        "/api/tags",
    ] {
        assert!(!app.get(path).await.expect(200).shows(MARK), "{path}");
    }
    for path in ["/x", "/y"] {
        app.visit(path).await.expect(410);
    }
    app.try_create(json!({"alias": "x", "url": URL}))
        .await
        .expect(409);
    let sale = app
        .convert(json!({"clickId": click_id, "event": "sale"}))
        .await;
    assert!(sale.shows("click_erased"), "{}", sale.text);
    app.post("/api/links/x/restore", "").await.expect(404);
    app.post_once("/api/links", "first", json!({"url": URL}))
        .await
        .expect_problem(410, "answer_erased");

    assert!(app.get("/api/audit").await.shows("Innocent"));
    assert_eq!(app.get("/api/stats").await.json["clicks"], 2);
    app.run_job("deliver webhooks").await;
    let sent: String = site
        .take_requests()
        .into_iter()
        .map(|request| request.body)
        .collect();
    assert!(!sent.contains(MARK));
    assert_eq!(
        sent.matches(r#""code":"other""#).count(),
        4,
        "two changes and two clicks"
    );
}

#[tokio::test]
async fn a_swept_link_can_be_purged_from_the_logs_even_under_another_public_url() {
    let (app, _site) = app_with_webhook().await;
    create_and_use_marked_link(&app).await;
    app.delete("x").await.expect(204);
    app.travel_to("2026-03-01T00:00:00Z").await;
    app.run_job("sweep").await;
    let moved = app.second_node_with(|settings| {
        settings.app.kernel.policy.public_url = "https://new.example.com/go".parse().unwrap();
    });
    let moved = moved.await;
    moved.post("/go/api/links/x/purge", "").await.expect(204);
    assert!(!backup_holds(&app, MARK).await);
}

#[tokio::test]
async fn a_purge_that_was_cut_short_is_finished_by_a_worker() {
    for table in ["deliveries", "click_state"] {
        let (app, _site) = app_with_webhook().await;
        create_and_use_marked_link(&app).await;
        app.database.hide(table).await;
        app.post("/api/links/x/purge", "").await.expect(503);
        app.database.show(table).await;
        let audit = app.get("/api/audit").await;
        assert!(audit.shows("link.purge") && !audit.shows(MARK), "{table}");

        app.pass(Duration::from_mins(1));
        app.run_job("finish erasures").await;
        assert!(!backup_holds(&app, MARK).await, "{table}");
    }
}

#[tokio::test]
async fn a_purge_also_takes_a_click_that_arrives_hours_later() {
    let app = TestApp::new().await;
    app.create_alias("x", &format!("{URL}?utm_campaign={MARK}"))
        .await;
    let cut_off = app.second_node().await;
    cut_off.visit("/x").await.expect(302);
    app.post("/api/links/x/purge", "").await.expect(204);
    let let_a_day_pass = async || {
        app.pass(Duration::from_hours(24));
        app.run_job("finish erasures").await;
    };
    let_a_day_pass().await;

    cut_off.roll_up().await;
    assert!(backup_holds(&app, MARK).await);
    let_a_day_pass().await;
    assert!(!backup_holds(&app, MARK).await);
    for _ in 0..16 {
        let_a_day_pass().await;
    }
    assert_eq!(app.database.count("click_tasks").await, 0);
}

#[tokio::test]
async fn an_erasure_of_clicks_that_failed_half_way_is_finished_by_a_worker() {
    let app = TestApp::with_link().await;
    app.visit("/x").await;
    app.roll_up().await;
    app.database.hide("click_state").await;
    app.remove("/api/links/x/clicks").await.expect(503);
    app.database.show("click_state").await;
    app.pass(Duration::from_mins(1));
    app.run_job("finish erasures").await;
    assert_eq!(app.clicks_and_bots("x").await, (0, 0));

    app.visit("/x").await;
    app.pass(Duration::from_mins(1));
    app.run_job("finish erasures").await;
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));
}

#[tokio::test]
async fn after_a_deletion_a_backup_holds_none_of_the_users_text_and_their_links_work() {
    let (app, _site) = app_with_webhook().await;
    let email = format!("{MARK}@example.com");
    let olga = app.member("olga@example.com", "owner").await;
    let user = app.member(&email, "editor").await;
    let similar = app.user("not-zanzi@example.com").await;
    user.create_alias("shared", URL).await;
    user.edit("shared", json!({"title": "Edited"}))
        .await
        .expect(200);
    user.with_key(&user.key).create_alias("personal", URL).await;
    user.post("/api/keys", json!({"name": format!("{MARK}'s laptop")}))
        .await
        .expect(201);
    let private =
        json!({"alias": "private", "url": URL, "visibility": "private", "allowedUsers": [email]});
    app.post_once("/api/links", "first", private)
        .await
        .expect(201);
    app.edit(
        "private",
        json!({"allowedUsers": [email, "not-zanzi@example.com"]}),
    )
    .await
    .expect(200);
    app.post(
        "/api/invitations",
        json!({"role": "viewer", "email": email}),
    )
    .await
    .expect(201);
    app.post(
        "/api/reports",
        json!({"link": "shared", "reason": "spam", "contact": email}),
    )
    .await
    .expect(204);
    app.put(
        "/api/admin/quotas",
        json!({"kind": "user", "target": email, "linksPerMonth": 9}),
    )
    .await
    .expect(204);

    let path = format!("/api/admin/users/{}", user.user_id().await);
    app.remove(&format!("{path}?handOverTo=olga@example.com"))
        .await
        .expect(204);
    assert!(!backup_holds(&app, MARK).await);
    app.remove(&path).await.expect(404);
    user.get("/api/me").await.expect(401);
    app.post(
        "/api/sessions",
        json!({"email": email, "password": PASSWORD}),
    )
    .await
    .expect(401);
    assert!(!app.get("/api/admin/users").await.shows("deleted-"));
    assert!(
        olga.get("/api/links/shared/history")
            .await
            .shows("@hoplet.invalid")
    );

    for path in ["/shared", "/personal"] {
        assert_eq!(app.visit(path).await.location(), URL);
    }
    assert_eq!(
        olga.get("/api/links/shared").await.json["createdBy"],
        olga.user_id().await
    );
    let listed = olga.get("/api/workspaces").await.json;
    let mut workspaces = listed["workspaces"].as_array().unwrap().iter();
    let inherited = workspaces
        .find(|workspace| workspace["name"] == "Links of a deleted user")
        .unwrap();
    assert_eq!(
        olga.in_workspace(inherited["id"].as_str().unwrap())
            .listed("")
            .await,
        ["personal"]
    );
    let successor = app.user(&email).await;
    successor.get("/private").await.expect(403);
    similar.get("/private").await.expect(302);
}

#[tokio::test]
async fn deleting_a_blocked_user_does_not_free_their_links() {
    let app = TestApp::new().await;
    let user = app.user("spammer@example.com").await;
    user.create_alias("spam", URL).await;
    let path = format!("/api/admin/users/{}", user.user_id().await);
    app.block("user", "spammer@example.com").await;
    let blocked = app.visit("/spam").await.status;
    app.remove(&path).await.expect(204);
    assert_ne!(blocked, 302);
    app.visit("/spam").await.expect(blocked);
    assert!(!backup_holds(&app, "spammer").await);
    app.remove("/api/admin/users/1")
        .await
        .expect_problem(409, "would_lock_out");
}

#[tokio::test]
async fn a_workspace_can_be_deleted_once_it_has_no_live_link() {
    let app = TestApp::new().await;
    let ada = app.user("ada@example.com").await;
    ada.remove("/api/workspace")
        .await
        .expect_problem(409, "workspace_is_permanent");
    let team = ada.in_workspace(
        &ada.post("/api/workspaces", json!({"name": MARK}))
            .await
            .id(),
    );
    let key = team.new_key(json!({})).await;
    let url = format!("{URL}?utm_source={MARK}");
    team.create(json!({"alias": "x", "url": url, "title": MARK, "tracking": "engagement"}))
        .await;
    team.convert(json!({"clickId": app.click_id("/x").await, "event": MARK}))
        .await
        .expect(201);
    app.report_conversions().await;
    team.remove("/api/workspace")
        .await
        .expect_problem(409, "workspace_has_links");

    team.delete("x").await.expect(204);
    team.remove("/api/workspace").await.expect(204);
    team.get("/api/links").await.expect(403);
    key.get("/api/links").await.expect(401);
    app.visit("/x").await.expect(410);
    app.pass(Duration::from_mins(1));
    app.run_job("finish erasures").await;
    assert!(!backup_holds(&app, MARK).await);
}

#[tokio::test]
async fn the_commands_ask_first() {
    let installation = Installation::migrated().await;
    let short_url = installation.output(&["shorten", URL]);
    installation.output(&["user", "create", "ada@example.com"]);
    installation.output(&["workspace", "create", "Team"]);
    installation.output(&["domain", "add", "old.example.com"]);
    installation.output(&[
        "shorten",
        URL,
        "--domain",
        "old.example.com",
        "--alias",
        "x",
    ]);
    installation.output(&["delete", "http://old.example.com/x"]);
    installation.output(&["move", short_url.trim(), "--to", "Team"]);
    for command in [
        vec!["purge", short_url.trim(), "--workspace", "Team"],
        vec!["user", "delete", "ada@example.com"],
        vec!["workspace", "delete", "Team"],
        vec!["domain", "remove", "old.example.com"],
    ] {
        let refusal = installation.run(&command);
        assert!(
            String::from_utf8_lossy(&refusal.stderr).contains("add --yes"),
            "{refusal:?}"
        );
        installation.output(&[&command[..], &["--yes"]].concat());
    }
    assert!(!installation.output(&["user", "list"]).contains("ada"));
    assert!(
        !installation
            .output(&["workspace", "list", "--all"])
            .contains("Team")
    );
}
