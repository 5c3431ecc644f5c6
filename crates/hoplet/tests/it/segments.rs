//! Statistics on more links and clicks than one summary or one segment holds.

use std::time::Duration;

use hoplet_service::{Visit, Visitor};
use serde_json::{Value, json};

use crate::support::{FIREFOX, TestApp, URL};

const LINKS: usize = 2_400;
const ROUNDS: usize = 4;

/// Every third link has the tag `third` too. Each link gets a click in each round.
async fn busy_day() -> TestApp {
    let app = TestApp::with(|settings| settings.node.resolver.max_stale = Duration::MAX).await;
    let link = |number: usize| json!({"alias": format!("n{number}"), "url": URL, "tags": (["All", "third"][..1 + usize::from(number.is_multiple_of(3))])});
    for numbers in Vec::from_iter(0..LINKS).chunks(800) {
        app.post(
            "/api/batch/links",
            json!({"links": Vec::from_iter(numbers.iter().copied().map(link))}),
        )
        .await
        .expect(200);
    }
    let visitor = Visitor {
        user_agent: FIREFOX.as_bytes(),
        ..Visitor::default()
    };
    for round in 0..ROUNDS {
        for number in (0..LINKS).rev() {
            app.pass(Duration::from_millis(1));
            app.node
                .visit(&Visit::to(&format!("n{number}"), visitor))
                .await
                .unwrap();
            // A merge of so many runs takes more than one step.
            if number.is_multiple_of(500 + round * 50) {
                app.roll_up().await;
            }
        }
    }
    app
}

async fn ids_by_pages(app: &TestApp) -> Vec<Value> {
    let clicks = app.all_pages("/api/clicks?limit=1000", "clicks").await;
    clicks.iter().map(|click| click["id"].clone()).collect()
}

#[tokio::test]
async fn merging_and_erasing_keep_every_other_click_in_its_place() {
    let app = busy_day().await;
    let ids = ids_by_pages(&app).await;
    assert_eq!(ids.len(), LINKS * ROUNDS);
    let tags = json!([{"tag": "All", "clicks": LINKS * ROUNDS}, {"tag": "third", "clicks": LINKS * ROUNDS / 3}]);
    assert_eq!(
        app.get("/api/stats").await.json["topTags"],
        tags,
        "summaries name only 2,000 links"
    );
    assert_eq!(
        app.get("/api/stats?topTags=true").await.json["topTags"],
        tags
    );
    assert!(
        app.get("/api/stats?topTags=false")
            .await
            .json
            .get("topTags")
            .is_none()
    );

    app.pass(Duration::from_hours(24));
    app.run_job("merge segments").await;
    if app.database.clickhouse.is_none() {
        assert_eq!(app.database.count("click_segments").await, 3);
    }
    assert_eq!(ids_by_pages(&app).await, ids);
    assert_eq!(
        app.get("/api/stats?browser=firefox").await.json["topTags"],
        tags
    );
    for code in ["n0", "n1023", "n1024", "n2399"] {
        assert_eq!(app.stats(code, "").await["clicks"], ROUNDS, "{code}");
    }

    app.delete("n1024/clicks").await.expect(204);
    let stats = app.get("/api/stats?tag=all").await.json;
    assert_eq!(stats["clicks"], (LINKS - 1) * ROUNDS);
    assert_eq!(ids_by_pages(&app).await.len(), (LINKS - 1) * ROUNDS);
}

#[tokio::test]
async fn top_tags_leave_out_the_links_whose_ids_lie_between_the_clicked_ones() {
    let app = TestApp::new().await;
    let here = app.member("olga@example.com", "owner").await;
    let other = here.post("/api/workspaces", json!({"name": "Other"})).await;
    let there = here.in_workspace(&other.expect(201).id());
    for (client, alias, tag) in [
        (&here, "first", "Print"),
        (&there, "foreign", "secret"),
        (&here, "second", "print"),
        (&here, "unvisited", "quiet"),
        (&here, "third", "Print"),
    ] {
        client
            .create(json!({"alias": alias, "url": URL, "tags": [tag]}))
            .await;
    }
    for path in ["/first", "/foreign", "/second", "/third"] {
        app.visit_with(path, &[("user-agent", FIREFOX)]).await;
    }
    app.roll_up().await;
    assert_eq!(
        here.get("/api/stats").await.json["topTags"],
        json!([{"tag": "Print", "clicks": 3}])
    );
}
