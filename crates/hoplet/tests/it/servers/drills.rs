//! Nodes that fail, behind HAProxy. The drills with other servers are in those servers' modules.

use futures_util::future::join_all;
use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use serde_json::json;

use super::rig::Drill;
use crate::support::{TestDatabase, URL, eventually};

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn a_node_killed_after_leasing_codes_wastes_them_and_nothing_else() {
    for source in ["ranges", "pool", "snowflake"] {
        let mut drill = Drill::start(TestDatabase::new().await, &["--codes", source]).await;
        drill.restart(0, Signal::KILL).await;
        let ledger = drill
            .finish(&format!("an API node killed, {source}"), 0)
            .await;
        assert_eq!(ledger.failures()[..2], [0, 0]);
    }
}

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn a_killed_redirect_node_fails_no_visit_and_loses_only_the_clicks_in_its_memory() {
    let mut drill = Drill::start(TestDatabase::new().await, &[]).await;
    let node = &drill.nodes[2];
    eventually("it stores clicks", async || {
        node.metric("hoplet_clicks_stored_total").await > 0.0
    })
    .await;
    let stored = node.metric("hoplet_clicks_stored_total").await;
    let before = drill.ledger().redirects();
    let served = node
        .metric(r#"hoplet_visits_total{outcome="redirected"}"#)
        .await;
    node.signal(Signal::KILL);
    // With those that it served since it was asked, and one on its way for each of the three
    // clients.
    let in_memory = (served - stored) as u64 + drill.ledger().redirects() - before + 3;

    drill.restart(2, Signal::KILL).await;
    assert_eq!(
        drill
            .finish("a redirect node killed", in_memory)
            .await
            .failures(),
        [0; 3]
    );
}

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn a_create_whose_answer_was_lost_is_not_made_again() {
    let drill = Drill::start(TestDatabase::new().await, &[]).await;
    for number in 0..4 {
        let name = format!("unanswered{number}");
        let body = json!({"url": format!("{URL}/{name}")}).to_string();
        let request = format!(
            "POST /api/links HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Api-Key: {}\r\nIdempotency-Key: {name}\r\n\
             Content-Length: {}\r\n\r\n{body}",
            drill.client.key,
            body.len()
        );
        let never_read = drill.client.connect(request.as_bytes()).await;
        let found = async || drill.client.listed(&format!("q={name}")).await;
        eventually("the link is made", async || !found().await.is_empty()).await;
        drop(never_read);
        assert_eq!(found().await, [drill.create(&name).await]);
    }
    assert_eq!(drill.finish("answers lost", 0).await.failures(), [0; 3]);
}

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn a_rolling_restart_fails_no_request() {
    let mut drill = Drill::start(TestDatabase::new().await, &[]).await;
    for node in 0..drill.nodes.len() {
        drill.restart(node, Signal::TERM).await;
    }
    assert_eq!(
        drill.finish("a rolling restart", 0).await.failures(),
        [0; 3]
    );
}

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn a_thousand_visits_to_a_cold_code_cost_each_node_one_query() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(
        Resource::Nofile,
        Rlimit {
            current: maximum,
            maximum,
        },
    )
    .unwrap();
    let drill = Drill::start(TestDatabase::new().await, &[]).await;
    let no_other_creates = drill.creating.lock().await;
    let cold = drill.create("cold").await;
    drill.wait_until_nodes_follow().await;
    let queries = async || {
        join_all(
            drill.nodes[2..]
                .iter()
                .map(|node| node.metric("hoplet_link_load_seconds_count")),
        )
        .await
    };
    let before = queries().await;

    assert_eq!(
        join_all((0..1_000).map(|_| drill.visit(&cold))).await,
        [true; 1_000]
    );
    assert_eq!(queries().await, [before[0] + 1.0, before[1] + 1.0]);
    drop(no_other_creates);
    assert_eq!(
        drill
            .finish("1,000 visits to a cold code", 0)
            .await
            .failures(),
        [0; 3]
    );
}
