//! Nodes that do a part of the work each.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use url::Url;

use crate::support::{Installation, TestApp, URL, eventually};

#[tokio::test]
async fn a_node_names_the_role_that_a_request_needs() {
    let installation = Installation::new().await;
    let api = installation.serve(&["--role", "api, worker"]).await;
    let redirect = installation.serve(&["--role", "redirect"]).await;
    api.create_alias("x", URL).await;

    for refused in [
        api.visit("/x").await,
        redirect.get("/api/links").await,
        redirect.visit("/-/sign-in").await,
    ] {
        assert!(refused.expect(421).shows("without the role"));
    }
    redirect.visit("/x").await.expect(302);
    eventually("the click shows", async || {
        api.get("/api/links/x/stats").await.json["clicks"] == 1
    })
    .await;
}

#[tokio::test]
async fn a_node_that_only_redirects_never_migrates() {
    let refused = Installation::new()
        .await
        .run(&["--role", "redirect", "--listen", "127.0.0.1:0"]);
    assert!(String::from_utf8_lossy(&refused.stderr).contains("run 'hoplet migrate'"));
}

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn a_redirect_node_needs_only_to_read_links_and_to_add_clicks() {
    let installation = Installation::new().await;
    let api = installation.serve(&[]).await;
    api.create_alias("x", URL).await;
    api.create(json!({"alias": "once", "url": URL, "maxClicks": 1, "confirm": false}))
        .await;
    let account = async |name: &str, grants: &[&str]| {
        let name = format!("{name}_{:x}", rand::random::<u32>());
        let mut url = Url::parse(&installation.database.url).unwrap();
        let (name_in_sql, password, all_tables) = match url.scheme() {
            "mysql" => (format!("{name}@'127.0.0.1'"), "IDENTIFIED BY", "*"),
            _ => (name.clone(), "PASSWORD", "ALL TABLES IN SCHEMA public"),
        };
        installation
            .database
            .execute(&format!("CREATE USER {name_in_sql} {password} 'secret'"))
            .await;
        for grant in grants {
            installation
                .database
                .execute(&format!(
                    "GRANT {} TO {name_in_sql}",
                    grant.replace('*', all_tables)
                ))
                .await;
        }
        url.set_username(&name)
            .and(url.set_password(Some("secret")))
            .unwrap();
        String::from(url)
    };
    let reader = account("reader", &["SELECT ON *"]).await;
    let tables = [
        "click_sources",
        "click_batches",
        "click_totals",
        "click_tallies",
        "missing_codes",
    ];
    let grants = tables.map(|table| format!("SELECT, INSERT, UPDATE, DELETE ON {table}"));
    let counter = account(
        "counter",
        &[
            &["SELECT ON schema_versions"],
            &grants.each_ref().map(String::as_str)[..],
        ]
        .concat(),
    )
    .await;
    let mut node = installation
        .serve(&[
            "--role=redirect",
            "--drain-time=0s",
            "--database-url",
            &reader,
            "--clicks-database-url",
            &counter,
        ])
        .await;

    node.visit("/x").await.expect(302);
    node.visit("/unknown").await.expect(404);
    node.visit("/once").await.expect(503);
    eventually("the click shows", async || {
        api.get("/api/links/x/stats").await.json["clicks"] == 1
    })
    .await;
    eventually("the miss shows", async || {
        installation.database.count("missing_codes").await == 1
    })
    .await;
    assert!(node.stop(Signal::TERM).await.success());
    assert!(!node.log().contains("WARN"), "{}", node.log());
}

#[tokio::test]
async fn one_worker_holds_a_job_until_it_falls_silent_or_stops() {
    let first = TestApp::new().await;
    let second = first.second_node().await;
    let holders = || [&first, &second].map(|app| app.node.jobs.holds_lease("sweep"));
    let (one, other) = tokio::join!(
        first.node.jobs.renew_leases(),
        second.node.jobs.renew_leases()
    );
    one.and(other).unwrap();
    assert_ne!(holders()[0], holders()[1]);

    first.pass(Duration::from_secs(16));
    assert_eq!(holders(), [false, false]);
    second.node.jobs.renew_leases().await.unwrap();
    first.node.jobs.renew_leases().await.unwrap();
    assert_eq!(holders(), [false, true]);

    second.node.jobs.give_up_leases().await.unwrap();
    first.node.jobs.renew_leases().await.unwrap();
    assert_eq!(holders(), [true, false]);
}

#[tokio::test]
async fn a_stopping_node_fails_its_readiness_and_serves_on() {
    let installation = Installation::new().await;
    let mut server = installation.serve(&["--drain-time", "1h"]).await;
    server.create_alias("x", URL).await;
    server.signal(Signal::TERM);

    eventually("it is not ready", async || {
        server.visit("/readyz").await.status == 503
    })
    .await;
    assert_eq!(
        server.visit("/x").await.expect(302).header("connection"),
        "close"
    );
    assert!(server.stop(Signal::INT).await.success());
}
