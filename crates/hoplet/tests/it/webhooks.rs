//! Webhooks. Signatures are checked by the Standard Webhooks project's own library.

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
async fn clicks_come_in_batches_each_once() {
    let app = Hooked::new(json!(["clicks.recorded"])).await;
    app.create_alias("x", URL).await;
    for _ in 0..510 {
        app.visit("/x").await;
    }
    let mut sent = app.after(10).await;
    app.visit("/x?qr").await;
    app.roll_up().await;
    sent.extend([app.after(10).await, app.after(10).await].concat());

    let mut batches: Vec<_> = sent
        .iter()
        .map(|event| event["data"]["clicks"].as_array().unwrap().clone())
        .collect();
    batches.sort_by_key(|batch| usize::MAX - batch.len());
    assert_eq!(Vec::from_iter(batches.iter().map(Vec::len)), [500, 10, 1]);
    assert_eq!(batches.concat(), app.raw_clicks().await);
}

fn click_ids(clicks: impl IntoIterator<Item = Value>) -> Vec<String> {
    let mut ids = Vec::from_iter(clicks.into_iter().map(|click| click["id"].to_string()));
    ids.sort();
    ids
}

fn clicks_in(events: &[Value]) -> Vec<Value> {
    events
        .iter()
        .flat_map(|event| event["data"]["clicks"].as_array().unwrap().clone())
        .collect()
}

#[tokio::test]
async fn clicks_that_an_outage_delayed_are_sent_once() {
    let app = Hooked::new(json!(["clicks.recorded"])).await;
    app.create_alias("x", URL).await;
    let cut_off = app.second_node().await;
    cut_off.visit("/x?qr").await.expect(302);
    app.pass(Duration::from_secs(1));
    app.visit("/x").await.expect(302);
    // The webhook reads past the first click of the other node, but not past this one.
    cut_off.set_clock(app.now() + Duration::from_secs(1));
    cut_off.visit("/x").await.expect(302);
    let mut sent = app.after(10).await;
    assert_eq!(clicks_in(&sent).len(), 1);

    cut_off.node.pipeline.flush().await.unwrap();
    sent.extend(app.after(10).await);
    sent.extend(app.after(10).await);
    assert_eq!(clicks_in(&sent).len(), 3);
    assert_eq!(
        click_ids(clicks_in(&sent)),
        click_ids(app.raw_clicks().await)
    );
    assert!(clicks_in(&sent).contains(&app.raw_clicks().await[0]));
    assert_eq!(app.database.count("click_delays").await, 0);
}

#[tokio::test]
async fn delayed_clicks_that_were_erased_are_not_sent() {
    let app = Hooked::new(json!(["clicks.recorded"])).await;
    app.create_alias("x", URL).await;
    app.create_alias("erased", URL).await;
    let cut_off = app.second_node().await;
    cut_off.visit("/x").await.expect(302);
    cut_off.visit("/erased").await.expect(302);
    app.pass(Duration::from_secs(1));
    app.visit("/x").await.expect(302);
    app.after(10).await;

    cut_off.node.pipeline.flush().await.unwrap();
    app.remove("/api/links/erased/clicks").await.expect(204);
    let sent = clicks_in(&app.after(10).await);
    assert_eq!(
        Vec::from_iter(sent.iter().map(|click| &click["code"])),
        ["x"]
    );
}

#[tokio::test]
async fn a_failure_is_retried_ever_more_slowly_logged_and_can_be_replayed() {
    let app = Hooked::new(json!(null)).await;
    app.site.answer("/", 302, "/elsewhere");
    app.create_alias("x", URL).await;
    for (seconds, attempts) in [(0, 1), (4, 0), (1, 1), (29, 0), (1, 1)]
        .into_iter()
        .chain([(86_400, 1); 7])
        .chain([(86_400, 0)])
    {
        assert_eq!(app.after(seconds).await.len(), attempts);
    }
    let failed = app.newest().await;
    assert_eq!(
        [&failed["state"], &failed["attempts"][9]["error"]],
        ["failed", "The receiver answered 302 Found"]
    );

    app.site.answer("/", 204, "");
    let path = format!("{}/deliveries/{}", app.path, failed["id"].as_str().unwrap());
    app.post(&format!("{path}/replay"), "").await.expect(202);
    let sent = app.after(0).await;
    let logged = app.get(&path).await.json;
    assert_eq!(
        [&logged["state"], &logged["body"]],
        [&json!("delivered"), &sent[0]]
    );

    app.sweep().await;
    app.get(&path).await.expect(404);
}

#[tokio::test]
async fn a_receiver_that_is_gone_disables_its_webhook_and_a_deleted_one_gets_nothing() {
    let app = Hooked::new(json!(null)).await;
    app.site.answer("/", 410, "");
    app.create_alias("x", URL).await;
    app.create_alias("y", URL).await;
    assert_eq!(
        [app.after(0).await.len(), app.after(60).await.len()],
        [1, 0]
    );
    let listed = app.get("/api/webhooks").await;
    assert!(listed.json["webhooks"][0]["enabled"] == false && !listed.shows("whsec_"));

    app.patch(&app.path, json!({"enabled": true}))
        .await
        .expect(200);
    app.create_alias("z", URL).await;
    assert_eq!(app.newest().await["state"], "pending");
    app.remove(&app.path).await.expect(204);
    assert!(app.after(0).await.is_empty());
}

#[tokio::test]
async fn a_receiver_that_hangs_holds_up_no_other() {
    let app = Hooked::new(json!(null)).await;
    let silent = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let stranger = app.stranger().await;
    let hook = stranger
        .post(
            "/api/webhooks",
            json!({"url": format!("http://{}", silent.local_addr().unwrap())}),
        )
        .await
        .id();
    stranger.create(json!({"url": URL})).await;

    let meanwhile = async {
        let _unanswered = silent.accept().await.unwrap();
        app.create_alias("x", URL).await;
        eventually("the other has its event", async || {
            !app.site.take_requests().is_empty()
        })
        .await;
        let log = stranger
            .get(&format!("/api/webhooks/{hook}/deliveries"))
            .await
            .json;
        assert_eq!(
            log["deliveries"][0]["attempts"],
            json!([]),
            "the first attempt is still under way"
        );
    };
    tokio::join!(app.node.jobs.run_once("deliver webhooks"), meanwhile)
        .0
        .unwrap();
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
