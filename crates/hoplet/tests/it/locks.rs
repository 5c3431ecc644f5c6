//! Which writes wait for each other, and the order in which they reach the change feed.

#![expect(
    clippy::disallowed_methods,
    reason = "the tests hold locks as another process would"
)]

use futures_util::future::join_all;
use hoplet_store::{Lock, Store};
use serde_json::json;

use crate::support::{PASSWORD, TestApp, URL};

const ADA: &str = "ada@example.com";

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn signing_in_and_tickets_do_not_wait_for_an_import() {
    let app = TestApp::new().await;
    app.user(ADA).await;
    app.add_domain("go.example").await;
    app.create(json!({"url": URL, "domain": "go.example", "alias": "x", "visibility": "private", "allowedUsers": [ADA]})).await;
    let _import = Store::new(app.database.open().await)
        .write(Lock::Links)
        .await
        .unwrap();

    let session = app
        .post("/api/sessions", json!({"email": ADA, "password": PASSWORD}))
        .await
        .expect(201)
        .token();
    let cookie = format!("hoplet_session={session}");
    let onward = app
        .visit_with(
            "/-/sign-in?next=https://go.example/x",
            &[("Cookie", &cookie)],
        )
        .await
        .expect(303);
    let path = onward.location().replace("https://go.example", "");
    assert_eq!(
        app.visit_with(&path, &[("Host", "go.example")])
            .await
            .location(),
        URL
    );
    app.try_create(json!({"url": URL})).await.expect(503);
}

#[tokio::test]
#[ignore = "needs a database server in HOPLET_TEST_DATABASE_URL"]
async fn links_do_not_wait_for_a_change_to_accounts() {
    let app = TestApp::with_link().await;
    let _other_node = Store::new(app.database.open().await)
        .write(Lock::Accounts)
        .await
        .unwrap();

    app.create(json!({"url": URL})).await;
    app.edit("x", json!({"title": "New"})).await.expect(200);
    app.post("/api/keys", json!({"name": "ci"}))
        .await
        .expect(503);
}

#[tokio::test]
async fn commits_under_different_locks_leave_no_gap_in_the_feed_or_the_audit_log() {
    let app = TestApp::new().await;
    let second = app.second_node().await;
    let store = Store::new(app.database.open().await);
    let before = store.versions().await.unwrap().links;
    let entries_before = app.database.count("audit_log").await;

    let write = async |number: usize| {
        let node = [&app, &second][number % 2];
        let alias = format!("n{number}");
        let link = async {
            node.create_alias(&alias, URL).await;
            node.delete(&alias).await.expect(204);
        };
        let key = async {
            let made = node
                .post("/api/keys", json!({"name": alias}))
                .await
                .expect(201);
            let id = made.json["id"].as_str().unwrap();
            node.remove(&format!("/api/keys/{id}")).await.expect(204);
        };
        tokio::join!(link, key);
    };
    join_all((0..12).map(write)).await;

    let after = store.versions().await.unwrap().links;
    assert_eq!(
        store
            .changes_between(before, after)
            .await
            .unwrap()
            .unwrap()
            .len(),
        24
    );
    assert_eq!(app.database.count("audit_log").await, entries_before + 48);
}

#[tokio::test]
async fn a_node_of_the_first_release_can_follow_the_feed_but_not_write() {
    let app = TestApp::new().await;
    let database = app.database.open().await;
    let select = async |columns: &[&'static str]| {
        let query = sea_query::Query::select()
            .columns(columns.iter().map(|column| ("installation", *column)))
            .from("installation")
            .take();
        database.fetch_optional(&query).await
    };
    assert!(
        select(&[
            "last_change",
            "last_stamp",
            "policy_version",
            "access_version"
        ])
        .await
        .is_ok()
    );
    assert!(select(&["last_audit_entry"]).await.is_err());
}
