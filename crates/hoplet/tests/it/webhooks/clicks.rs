//! The event `clicks.recorded`.

use std::time::Duration;

use serde_json::{Value, json};

use super::Hooked;
use crate::support::URL;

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
