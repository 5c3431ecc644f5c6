//! Webhooks. Signatures are checked by the Standard Webhooks project's own library.

mod clicks;
mod failures;

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Installation, Site, TestApp, URL, eventually, free_port};

/// It derefs to its app.
struct Hooked {
    app: TestApp,
    site: Site,
    path: String,
}

impl Hooked {
    async fn new(events: Value) -> Self {
        let app = TestApp::with(|settings| {
            settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap()
        })
        .await;
        let site = Site::start().await;
        let webhook = app
            .post("/api/webhooks", json!({"url": site.url, "events": events}))
            .await
            .expect(201);
        Self {
            path: format!("/api/webhooks/{}", webhook.id()),
            app,
            site,
        }
    }

    /// The bodies that arrive once so much time has passed.
    async fn after(&self, seconds: u64) -> Vec<Value> {
        self.pass(Duration::from_secs(seconds));
        self.node.resolver.follow_changes().await.unwrap();
        self.node.pipeline.flush().await.unwrap();
        self.run_job("announce expiries").await;
        self.run_job("announce clicks").await;
        self.run_job("deliver webhooks").await;
        self.site
            .take_requests()
            .iter()
            .map(|request| serde_json::from_str(&request.body).unwrap())
            .collect()
    }

    async fn newest(&self) -> Value {
        self.get(&format!("{}/deliveries", self.path)).await.json["deliveries"][0].take()
    }
}

impl std::ops::Deref for Hooked {
    type Target = TestApp;

    fn deref(&self) -> &TestApp {
        &self.app
    }
}

#[tokio::test]
async fn each_change_of_the_workspace_is_told_once_and_a_refused_one_never() {
    let app = Hooked::new(json!(null)).await;
    let link = json!({"alias": "x", "url": URL, "expiresAt": "2026-01-10T13:00:00Z"});
    let created = app.post_once("/api/links", "key", &link).await.json;
    app.post_once("/api/links", "key", &link).await;
    app.try_create(link).await.expect(409);
    app.stranger()
        .await
        .create(json!({"url": URL, "expiresAt": "2026-01-10T13:00:00Z"}))
        .await;
    app.visit("/x").await;
    let [event] = &app.after(0).await[..] else {
        panic!("one event")
    };
    assert_eq!(
        *event,
        json!({"type": "link.created", "timestamp": "2026-01-10T12:00:00Z", "workspaceId": "1", "data": {"link": created}})
    );

    app.edit("x", json!({"title": "T"})).await;
    app.edit("x", json!({"title": "T"})).await;
    app.pass(Duration::from_secs(1));
    app.delete("x").await;
    app.pass(Duration::from_secs(1));
    app.post("/api/links/x/restore", "").await;
    let events = app.after(3_700).await;
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| &event["type"])),
        [
            "link.updated",
            "link.deleted",
            "link.restored",
            "link.expired"
        ]
    );
    assert_eq!(
        events[0]["data"]["changes"],
        json!({"title": {"from": null, "to": "T"}})
    );
    assert_eq!(app.after(60).await, [] as [Value; 0]);
}

#[tokio::test]
async fn no_change_is_made_without_its_event() {
    let app = Hooked::new(json!(null)).await;
    app.create_alias("x", URL).await;
    app.database.hide("deliveries").await;
    app.try_create(json!({"url": URL})).await.expect(503);
    app.delete("x").await.expect(503);
    assert_eq!(app.listed("").await, ["x"]);
}

#[tokio::test]
async fn a_private_address_is_refused_written_out_or_behind_a_name() {
    let app = TestApp::new().await;
    let site = Site::start().await;
    for host in ["127.0.0.1", "0x7f.1", "[::ffff:127.0.0.1]"] {
        app.post(
            "/api/webhooks",
            json!({"url": site.url.replace("127.0.0.1", host)}),
        )
        .await
        .expect_problem(422, "url: private_address");
    }
    let url = site.url.replace("127.0.0.1", "localhost");
    app.post("/api/webhooks", json!({"url": url.replace("http", "ftp")}))
        .await
        .expect_problem(422, "url: not_a_web_url");
    app.post(
        "/api/webhooks",
        json!({"url": url, "events": ["link.made"]}),
    )
    .await
    .expect_problem(422, "events[0]: unknown_choice");

    let id = app
        .post("/api/webhooks", json!({"url": url}))
        .await
        .expect(201)
        .id();
    app.create_alias("x", URL).await;
    app.run_job("deliver webhooks").await;
    assert!(
        app.get(&format!("/api/webhooks/{id}/deliveries"))
            .await
            .shows("HOPLET_REACHABLE_NETWORKS")
    );
    assert!(site.take_requests().is_empty());
}

#[tokio::test]
async fn a_signed_delivery_survives_a_kill_and_a_receiver_that_is_down() {
    let installation = Installation::new().await;
    let address = format!("127.0.0.1:{}", free_port());
    let reach = "--reachable-networks=127.0.0.1";
    let secret = installation.output(&[
        "webhook",
        "add",
        &format!("http://{address}/hook?a=1"),
        reach,
    ]);
    let mut server = installation.serve(&[reach]).await;
    server.create(json!({"alias": "größe", "url": URL})).await;
    let id = server.get("/api/webhooks").await.json["webhooks"][0]["id"].take();
    let log = format!("/api/webhooks/{}/deliveries", id.as_str().unwrap());
    eventually("an attempt has failed", async || {
        server.get(&log).await.shows("cannot be reached")
    })
    .await;
    server.stop(Signal::KILL).await;
    installation.database.execute("DELETE FROM leases").await;

    let site = Site::at(&address).await;
    let server = installation.serve(&[reach]).await;
    eventually("it is delivered", async || {
        server.get(&log).await.shows("delivered")
    })
    .await;
    let [request] = &site.take_requests()[..] else {
        panic!("one request")
    };
    let verifier = standardwebhooks::Webhook::new(secret.trim()).unwrap();
    verifier
        .verify(request.body.as_bytes(), &request.headers)
        .unwrap();
    assert!(
        verifier
            .verify(
                request.body.replace("größe", "other").as_bytes(),
                &request.headers
            )
            .is_err()
    );
}

#[tokio::test]
async fn a_webhook_pauses_when_its_owner_goes_until_another_takes_it_over() {
    let app = Hooked::new(json!(null)).await;
    app.remove(&app.path).await.expect(204);
    for departure in ["removed", "demoted", "disabled", "blocked"] {
        let email = format!("{departure}@example.com");
        let owner = app.member(&email, "owner").await;
        let id = owner.me().await["user"]["id"].as_str().unwrap().to_owned();
        let webhook = owner
            .post("/api/webhooks", json!({"url": app.site.url}))
            .await
            .expect(201);
        assert_eq!(webhook.json["ownerId"], id);
        app.create(json!({"url": URL})).await;
        match departure {
            "removed" => app.remove(&format!("/api/members/{id}")).await.expect(204),
            "demoted" => app
                .patch(&format!("/api/members/{id}"), json!({"role": "editor"}))
                .await
                .expect(200),
            "disabled" => app
                .patch(&format!("/api/admin/users/{id}"), json!({"disabled": true}))
                .await
                .expect(200),
            _ => app
                .post(
                    "/api/admin/blocks",
                    json!({"kind": "user", "target": email}),
                )
                .await
                .expect(201),
        };
        app.create(json!({"url": URL})).await;
        assert_eq!(app.after(0).await.len(), 0, "{departure}");
        assert_eq!(
            app.get("/api/webhooks").await.json["webhooks"][0]["needsOwner"],
            true
        );

        let path = format!("/api/webhooks/{}", webhook.id());
        let taken_over = app.patch(&path, json!({"enabled": true})).await.json;
        assert_eq!(
            json!([taken_over["ownerId"], taken_over["needsOwner"]]),
            json!(["1", false])
        );
        app.create(json!({"url": URL})).await;
        assert_eq!(app.after(0).await.len(), 1);
        app.remove(&path).await.expect(204);
    }
}

#[tokio::test]
async fn a_webhook_tells_that_it_fails_and_why_it_is_disabled() {
    let app = Hooked::new(json!(null)).await;
    let health = async || {
        let webhook = app.get("/api/webhooks").await.json["webhooks"][0].take();
        json!([
            webhook["failingSince"],
            webhook["lastError"],
            webhook["disabledBecause"]
        ])
    };
    let page = async || {
        app.visit_with(
            "/app/1/settings/webhooks",
            &[("Cookie", &format!("hoplet_session={}", app.key))],
        )
        .await
    };
    app.site.answer("/", 500, "");
    app.create_alias("x", URL).await;
    app.after(0).await;
    app.after(600).await;
    assert_eq!(
        health().await,
        json!([
            "2026-01-10T12:00:00Z",
            "The receiver answered 500 Internal Server Error",
            null
        ])
    );
    assert!(page().await.shows(">Failing<"));

    app.site.answer("/", 200, "");
    app.after(3_600).await;
    assert_eq!(health().await, json!([null, null, null]));

    app.site.answer("/", 410, "");
    app.delete("x").await;
    app.after(0).await;
    assert!(page().await.shows("the receiver answered 410"));
    for (enabled, cause) in [(true, json!(null)), (false, json!("request"))] {
        assert_eq!(
            app.patch(&app.path, json!({"enabled": enabled})).await.json["disabledBecause"],
            cause
        );
    }
}

#[tokio::test]
async fn an_old_secret_signs_for_a_day_after_its_rotation_even_if_that_is_repeated() {
    let app = Hooked::new(json!(null)).await;
    let mut secrets = Vec::new();
    for _ in 0..3 {
        let rotated = app
            .post(&format!("{}/rotate-secret", app.path), "")
            .await
            .expect(200);
        secrets.push(
            standardwebhooks::Webhook::new(rotated.json["secret"].as_str().unwrap()).unwrap(),
        );
    }
    for (hours, expected) in [(23, [true; 3]), (1, [false, false, true])] {
        app.pass(Duration::from_hours(hours));
        app.create(json!({"url": URL})).await;
        app.run_job("deliver webhooks").await;
        let request = app.site.take_requests().remove(0);
        let header = |name: &str| request.headers[name].to_str().unwrap();
        let signs = |secret: &standardwebhooks::Webhook| {
            let signature = secret.sign(
                header("webhook-id"),
                app.now().as_second(),
                request.body.as_bytes(),
            );
            header("webhook-signature").contains(&signature.unwrap())
        };
        assert_eq!(Vec::from_iter(secrets.iter().map(signs)), expected);
    }
}
