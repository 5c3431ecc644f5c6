//! Promise 2, for each way of making codes.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::future::join_all;
use hoplet_service::CodeSource;
use serde_json::json;

use crate::support::{TestApp, URL};

async fn create_many(app: &TestApp, count: usize) -> Vec<String> {
    let reply = app.post("/api/batch/links", json!({"links": vec![json!({"url": URL}); count]})).await;
    let results = reply.json["results"].as_array().unwrap();
    results.iter().map(|result| result["link"]["code"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn codes_stay_unique_across_nodes_restarts_clock_steps_and_changes_of_the_setting() {
    let (first, mut codes) = (TestApp::new().await, Vec::new());
    let sources = [(CodeSource::Ranges, 7), (CodeSource::Pool, 7), (CodeSource::Snowflake, 11)];
    for (source, length) in [sources, sources].concat() {
        let start = async |_| first.second_node_with(|app| app.service.codes = source).await;
        let nodes = join_all((0..2).map(start)).await;
        for _ in 0..2 {
            let made = join_all(nodes.iter().map(|node| create_many(node, 60))).await.concat();
            assert!(made.iter().all(|code| code.len() == length), "{made:?}");
            codes.extend(made);
            first.set_clock(first.now() - Duration::from_secs(30));
        }
    }
    assert_eq!(
        (codes.iter().collect::<HashSet<_>>().len(), first.database.count("links").await),
        (1_440, 1_440)
    );
    for code in codes.iter().step_by(60) {
        first.visit(&format!("/{code}")).await.expect(302);
    }
}

#[tokio::test]
async fn each_node_claims_its_own_batch_from_the_pool_and_a_crash_wastes_it() {
    let first = TestApp::with(|app| app.service.codes = CodeSource::Pool).await;
    first.node.fill_code_pool().await.unwrap();
    let pooled = first.database.count("code_pool").await;
    assert!(pooled > 49_990);

    let second = first.second_node().await;
    let (one, other) = tokio::join!(create_many(&first, 5), create_many(&second, 5));
    let after_a_crash = create_many(&first.second_node().await, 5).await;
    assert_eq!([one, other, after_a_crash].concat().into_iter().collect::<HashSet<_>>().len(), 15);
    assert_eq!(first.database.count("code_pool").await, pooled - 3_000);
}
