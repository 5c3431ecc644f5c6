//! What is particular to ClickHouse. The whole suite runs on it too.

use serde_json::Value;

use super::rig::Drill;
use crate::support::{Fault, FaultProxy, Installation, TestApp, TestDatabase, eventually, execute};

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn a_batch_that_got_half_way_is_counted_once() {
    let app = TestApp::with_link().await;
    let clickhouse = app.database.clickhouse.clone().unwrap();
    let rename = async |from: &str, to: &str| {
        let name = &clickhouse.path()[1..];
        execute(
            clickhouse.join("/").unwrap().as_str(),
            format!("RENAME TABLE {name}.{from} TO {name}.{to}"),
        )
        .await;
    };
    app.visit("/x").await;
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));

    app.visit("/x").await;
    rename("breakdowns", "hidden").await;
    assert!(app.node.pipeline.flush().await.is_err());
    rename("hidden", "breakdowns").await;
    app.database.hide("click_totals").await;
    assert!(app.node.pipeline.flush().await.is_err());
    app.database.show("click_totals").await;

    let stats = app.stats("x", "").await;
    assert_eq!(
        [
            &stats["clicks"],
            &stats["breakdowns"]["browser"][0]["clicks"]
        ],
        [2, 2]
    );
    assert_eq!(app.raw_clicks().await.len(), 2);
}

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn moved_clicks_give_the_same_statistics() {
    let mut installation = Installation::new().await;
    let clickhouse = installation.database.clickhouse.take();
    installation.output(&["demo", "--links=20", "--clicks=1500", "--days=5"]);
    let answers = |installation: &Installation| {
        [
            &[][..],
            &["--tz=Asia/Kathmandu"],
            &["--filter=device=mobile"],
        ]
        .map(|options| {
            serde_json::from_str::<Value>(
                &installation.output(&[&["stats", "--json"], options].concat()),
            )
            .unwrap()
        })
    };
    let before = answers(&installation);

    installation.database.clickhouse = clickhouse;
    assert_eq!(answers(&installation), before);
    assert_eq!(
        installation.output(&["move-clicks"]),
        "Moved 1500 clicks to ClickHouse.\n"
    );
    assert_eq!(
        installation.output(&["move-clicks"]),
        "Moved 0 clicks to ClickHouse.\n"
    );
    assert_eq!(installation.database.count("click_segments").await, 0);
    assert_eq!(answers(&installation), before);
}

#[tokio::test]
#[ignore = "needs HAProxy and HOPLET_TEST_CLICKHOUSE_URL"]
async fn drill_clickhouse_is_down_for_a_while() {
    let mut database = TestDatabase::new().await;
    let proxy = FaultProxy::before(database.clickhouse.as_ref().unwrap().as_str()).await;
    database.clickhouse = Some(proxy.url.parse().unwrap());
    let drill = Drill::start(database, &[]).await;
    eventually("clicks arrive", async || drill.stored_clicks().await > 0).await;

    proxy.set(Some(Fault::Cut));
    eventually("clicks wait", async || {
        drill.metric("hoplet_click_lag_seconds").await > 6.0
    })
    .await;
    drill.client.get("/api/stats").await.expect(503);
    proxy.set(None);
    assert_eq!(drill.finish("ClickHouse down", 0).await.failures(), [0; 3]);
}
