//! Replicas that lag or die, and a primary that dies.

use serde_json::json;

use super::rig::{Drill, Replicated};
use crate::support::{Installation, TestDatabase, URL, eventually};

const FROM_A_REPLICA: &str = r#"hoplet_link_loads_total{source="replica"}"#;

#[tokio::test]
#[ignore = "needs the programs of HOPLET_TEST_ENGINE"]
async fn a_lagging_replica_hides_no_link_and_revives_none_and_a_dead_one_is_left_out() {
    let mut pair = Replicated::start().await;
    let installation = Installation {
        database: TestDatabase::at(&pair.url(pair.primary.port)),
    };
    let api = installation.serve(&[]).await;
    let replica = pair.url(pair.replica.port);
    for alias in ["edited", "deleted", "kept", "later"] {
        api.create_alias(alias, URL).await;
    }
    let serve = async || {
        let node = installation
            .serve(&["--role=redirect", "--replica-urls", &replica])
            .await;
        eventually("the replica answers", async || {
            node.metric("hoplet_replica_up").await == 1.0
        })
        .await;
        node
    };
    let old = serve().await;
    eventually("it has caught up", async || {
        old.metric("hoplet_replica_lag_changes").await == 0.0
    })
    .await;
    pair.pause_replica().await;
    api.edit("edited", json!({"url": "https://example.com/new"}))
        .await
        .expect(200);
    api.delete("deleted").await.expect(204);
    api.create_alias("new", URL).await;
    old.visit("/new").await.expect(302);
    eventually("the node sees the lag", async || {
        old.metric("hoplet_replica_lag_changes").await == 3.0
    })
    .await;

    for node in [&old, &serve().await] {
        assert_eq!(
            node.visit("/edited").await.location(),
            "https://example.com/new"
        );
        for (path, status) in [
            ("/deleted", 410),
            ("/new", 302),
            ("/unknown", 404),
            ("/kept", 302),
        ] {
            node.visit(path).await.expect(status);
        }
        assert_eq!(node.metric(FROM_A_REPLICA).await, 1.0);
    }
    pair.replica.kill();
    old.visit("/later").await.expect(302);
}

#[tokio::test]
#[ignore = "needs HAProxy and the programs of HOPLET_TEST_ENGINE"]
async fn drill_the_replica_is_paused() {
    let pair = Replicated::start().await;
    let database = TestDatabase::at(&pair.url(pair.primary.port));
    let drill = Drill::start(database, &["--replica-urls", &pair.url(pair.replica.port)]).await;
    pair.pause_replica().await;
    eventually("it is far behind", async || {
        drill.metric("hoplet_replica_lag_changes").await > 100.0
    })
    .await;
    assert_eq!(drill.finish("a paused replica", 0).await.failures(), [0; 3]);
}

#[tokio::test]
#[ignore = "needs HAProxy and the programs of HOPLET_TEST_ENGINE"]
async fn drill_the_primary_is_killed_and_its_replica_promoted() {
    let mut pair = Replicated::start().await;
    let address = pair.behind_one_address().await;
    let drill = Drill::start(TestDatabase::at(&pair.url(address.port)), &[]).await;
    pair.primary.kill();
    // Long enough for the nodes to connect to a replica that refuses their writes.
    drill.flow(0, 400).await;
    eventually("a write is refused", async || {
        drill.ledger().failed_writes > 0
    })
    .await;
    pair.promote_replica().await;

    let ledger = drill.finish("the primary killed", 0).await;
    assert_eq!(ledger.failed_cached_visits, 0);
}
