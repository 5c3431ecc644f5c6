//! Receivers that fail, hang or are overloaded.

use serde_json::json;

use super::Hooked;
use crate::support::{URL, eventually};

#[tokio::test]
async fn a_failure_is_retried_ever_more_slowly_logged_and_can_be_replayed() {
    let app = Hooked::new(json!(null)).await;
    app.site.answer("/", 302, "/elsewhere");
    app.create_alias("x", URL).await;
    for (seconds, attempts) in [(0, 1), (4, 0), (2, 1), (29, 0), (7, 1)]
        .into_iter()
        .chain([(43_200, 1); 5])
        .chain([(172_800, 1); 2])
        .chain([(172_800, 0)])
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
async fn an_overloaded_receiver_gets_one_request_and_then_the_pause_that_it_asks_for() {
    let app = Hooked::new(json!(null)).await;
    app.site.answer("/", 429, "300");
    let links = json!({"links": vec![json!({"url": URL}); 40]});
    app.post("/api/batch/links", links).await.expect(200);
    assert_eq!(app.after(0).await.len(), 1);
    app.create_alias("later", URL).await;
    assert_eq!(app.after(299).await.len(), 0);

    app.site.answer("/", 503, "");
    assert_eq!(app.after(1).await.len(), 1);
    assert_eq!(app.after(4).await.len(), 0);

    app.site.answer("/", 200, "");
    let mut sent = 0;
    eventually("all have arrived", async || {
        sent += app.after(60).await.len();
        sent == 41
    })
    .await;
}
