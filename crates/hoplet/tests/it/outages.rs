//! Promise 7: a cached redirect waits for nothing, and "cannot tell" is never 404.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use hoplet_store::{Lock, Store};
use serde_json::json;

use crate::support::{Fault, FaultProxy, Reply, TestApp, TestDatabase, URL, eventually};

#[track_caller]
fn expect_unavailable(reply: Reply) {
    assert_eq!(reply.expect(503).header("retry-after"), "2");
}

async fn create_warm_and_cold(app: &TestApp) {
    app.create_alias("warm", URL).await;
    app.create_alias("cold", URL).await;
    app.node.resolver.follow_changes().await.unwrap();
    app.visit("/warm/").await.expect(302);
}

async fn expect_only_the_cache_to_work(app: &TestApp) {
    for path in ["/warm", "/WARM", "/warm/"] {
        app.visit(path).await.expect(302);
    }
    app.visit("/readyz").await.expect(200);
    let refused = tokio::join!(
        app.visit("/cold"),
        app.visit("/unknown"),
        app.get("/api/links"),
        app.try_create(json!({"url": URL}))
    );
    for reply in <[Reply; 4]>::from(refused) {
        expect_unavailable(reply);
    }
}

#[tokio::test]
async fn cached_links_outlive_the_database_up_to_the_stale_limit() {
    let app = TestApp::new().await;
    create_warm_and_cold(&app).await;
    app.visit("/unknown").await.expect(404);
    app.database.take_away().await;

    app.pass(Duration::from_hours(23));
    expect_only_the_cache_to_work(&app).await;
    app.pass(Duration::from_hours(2));
    expect_unavailable(app.visit("/warm").await);
    expect_unavailable(app.visit("/readyz").await);
    app.visit("/healthz").await.expect(200);

    app.database.bring_back().await;
    app.visit("/cold").await.expect(302);
    app.node.resolver.follow_changes().await.unwrap();
    app.visit("/readyz").await.expect(200);
    assert_eq!(app.clicks_and_bots("warm").await, (4, 0));
}

#[tokio::test]
async fn a_link_expires_while_the_database_is_away() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "expiresAt": "2026-01-10T13:00:00Z"}))
        .await;
    app.visit("/x").await.expect(302);
    app.database.take_away().await;
    app.pass(Duration::from_hours(1));
    for _ in 0..2 {
        app.visit("/x").await.expect(410);
    }
}

#[tokio::test]
#[expect(
    clippy::disallowed_methods,
    reason = "the test holds the lock as another process would"
)]
async fn a_locked_database_refuses_writes_and_loses_nothing() {
    let app = TestApp::new().await;
    app.create_alias("x", URL).await;
    let lock = Store::new(app.database.open().await)
        .write(Lock::Links)
        .await
        .unwrap();

    let creates = join_all((0..5).map(|_| app.try_create(json!({"url": URL}))));
    let deletions = join_all((0..8).map(|_| app.delete("x")));
    let (creates, deletions, visit, listed) =
        tokio::join!(creates, deletions, app.visit("/x"), app.listed(""));
    for reply in creates.into_iter().chain(deletions) {
        expect_unavailable(reply);
    }
    assert_eq!((visit.status, listed.len()), (302, 1));

    drop(lock);
    let code = app.create(json!({"url": URL})).await;
    assert_eq!(app.listed("").await, [&code, "x"]);
}

#[tokio::test]
async fn links_work_without_the_statistics() {
    let app = TestApp::new().await;
    app.database.hide("click_totals").await;
    app.create_alias("x", URL).await;
    app.visit("/x").await.expect(302);
    assert!(app.node.pipeline.flush().await.is_err());
    assert_eq!(app.listed("").await, ["x"]);
}

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn a_node_rides_out_a_server_that_stops_or_hangs() {
    for fault in [Fault::Cut, Fault::Hang] {
        let database = Arc::new(TestDatabase::new().await);
        let proxy = FaultProxy::before(&database.url).await;
        let app = TestApp::on(database, |settings| {
            settings.app.kernel.databases.links = proxy.url.parse().unwrap()
        })
        .await;
        create_warm_and_cold(&app).await;

        proxy.set(Some(fault));
        expect_only_the_cache_to_work(&app).await;

        proxy.set(None);
        eventually("redirects resume", async || {
            app.visit("/cold").await.status == 302
        })
        .await;
        eventually("creates resume", async || {
            app.try_create(json!({"url": URL})).await.status == 201
        })
        .await;
        eventually("the feed resumes", async || {
            app.node.resolver.follow_changes().await.is_ok()
        })
        .await;
    }
}
