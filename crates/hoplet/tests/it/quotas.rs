//! The quotas of users and workspaces. `keys` has those of keys.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{TestApp, URL};

async fn set_quota(app: &TestApp, kind: &str, target: &str, links: Value) {
    let quota = json!({"kind": kind, "target": target, "linksPerMonth": links});
    app.put("/api/admin/quotas", quota).await.expect(204);
}

#[tokio::test]
async fn a_users_quota_holds_across_keys_workspaces_and_imports() {
    let app = TestApp::new().await;
    let ada = app.member("ada@example.com", "owner").await;
    set_quota(&app, "user", "ada@example.com", json!(3)).await;
    let link = json!({"url": URL});
    let at_home = ada.with_key(&ada.key);
    for client in [&ada, &at_home, &ada.new_key(json!({})).await] {
        client.create(link.clone()).await;
    }
    for client in [
        &at_home,
        &ada.new_key(json!({"belongsTo": "workspace"})).await,
    ] {
        client
            .try_create(link.clone())
            .await
            .expect_problem(429, "user_quota_used_up (3)");
    }
    assert!(
        ada.post("/api/import", "https://example.com/imported")
            .await
            .shows("quota of links for this month, which is 3")
    );
    app.create(link.clone()).await;
    let listed = app.get("/api/admin/quotas").await.json;
    assert_eq!(listed["quotas"][0]["linksThisMonth"], 3);

    app.travel_to("2026-02-01T00:00:00Z").await;
    ada.create(link).await;
}

#[tokio::test]
async fn a_workspaces_quota_is_exact_on_two_nodes_and_can_be_removed() {
    let app = TestApp::new().await;
    let second = app.second_node().await;
    set_quota(&app, "workspace", "Default", json!(5)).await;
    let creates = [&app, &second]
        .repeat(10)
        .into_iter()
        .map(|node| node.try_create(json!({"url": URL})));
    let answers = join_all(creates).await;
    assert_eq!(
        answers.iter().filter(|answer| answer.status == 201).count(),
        5
    );

    set_quota(&app, "workspace", "1", Value::Null).await;
    app.create(json!({"url": URL})).await;
    let incomplete = json!({"kind": "workspace", "target": "1"});
    app.put("/api/admin/quotas", incomplete).await.expect(422);
}
