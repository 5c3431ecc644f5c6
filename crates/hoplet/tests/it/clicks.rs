//! Promises 9 and 10: every click is counted once, and machines apart.

use std::fs;

use hoplet_domain::limits;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FIREFOX, Reply, TestApp, URL};

/// The same before and after the roll-up.
async fn series(app: &TestApp, query: &str) -> Vec<Value> {
    let waiting = app.stats("x", query).await;
    app.node.app.statistics.roll_up_clicks(0).await.unwrap();
    assert_eq!(app.stats("x", query).await, waiting);
    waiting["series"]
        .as_array()
        .unwrap()
        .iter()
        .map(|bucket| json!([bucket["start"], bucket["clicks"]]))
        .collect()
}

#[tokio::test]
async fn head_requests_are_bots() {
    let app = TestApp::with_link().await;
    for _ in 0..3 {
        assert_eq!(
            Reply::to(app.anonymous(Method::HEAD, "/x"))
                .await
                .location(),
            URL
        );
    }
    app.visit("/x").await;
    assert_eq!(app.clicks_and_bots("x").await, (1, 3));
}

#[tokio::test]
async fn link_previews_are_bots_in_the_list_and_in_the_detail() {
    let app = TestApp::with_link().await;
    let mastodon = "http.rb/5.1.1 (Mastodon/4.2.0; +https://social.example/)";
    for agent in [mastodon; 50]
        .into_iter()
        .chain(["WhatsApp/2.23.20.0", FIREFOX, FIREFOX])
    {
        app.visit_with("/x", &[("User-Agent", agent)])
            .await
            .expect(302);
    }
    assert_eq!(app.clicks_and_bots("x").await, (2, 51));
    for link in [
        &app.get("/api/links").await.json["links"][0],
        &app.get("/api/links/x").await.json,
    ] {
        assert_eq!([&link["clicks"], &link["bots"]], [2, 51]);
    }
}

#[tokio::test]
async fn a_prefetch_is_declined_and_the_real_visit_counts() {
    let app = TestApp::with_link().await;
    for header in [
        ("Sec-Purpose", "prefetch;prerender"),
        ("Purpose", "prefetch"),
    ] {
        assert_eq!(
            app.visit_with("/x", &[header]).await.expect(403).location(),
            ""
        );
    }
    app.visit("/x").await.expect(302);
    assert_eq!(app.clicks_and_bots("x").await, (1, 2));
}

#[tokio::test]
async fn days_end_at_the_viewers_midnight() {
    let app = TestApp::with_link().await;
    for time in ["2026-01-14T18:10:00Z", "2026-01-14T18:20:00Z"] {
        app.travel_to(time).await;
        app.visit("/x").await;
    }
    let days = series(&app, "from=2026-01-13&to=2026-01-15&tz=Asia/Kathmandu").await;
    let expected = json!([
        ["2026-01-13T00:00:00+05:45", 0],
        ["2026-01-14T00:00:00+05:45", 1],
        ["2026-01-15T00:00:00+05:45", 1]
    ]);
    assert_eq!(json!(days), expected);
    assert_eq!(
        app.stats("x", "to=2026-01-14&tz=Asia/Kathmandu").await["clicks"],
        1
    );
    assert_eq!(series(&app, "").await.len(), 5, "the link's whole life");
}

#[tokio::test]
async fn the_day_on_which_clocks_go_back_has_25_hours() {
    let app = TestApp::with_link().await;
    for time in ["2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"] {
        app.travel_to(time).await;
        app.visit("/x").await;
    }
    let hours = series(
        &app,
        "from=2026-10-25&to=2026-10-25&tz=Europe/Berlin&interval=hour",
    )
    .await;
    assert_eq!(hours.len(), 25);
    assert_eq!(
        json!(hours[2..4]),
        json!([
            ["2026-10-25T02:00:00+02:00", 1],
            ["2026-10-25T02:00:00+01:00", 1]
        ])
    );
}

#[tokio::test]
async fn clicks_wait_on_disk_while_the_store_is_down_and_a_replay_adds_nothing() {
    let app = TestApp::with_link().await;
    app.database.hide("click_sources").await;
    for _ in 0..3 {
        app.visit("/x").await.expect(302);
        assert!(app.node.pipeline.flush().await.is_err());
    }
    let spool = app.database.folder().join("spool");
    let files = fs::read_dir(spool.join("0"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let files: Vec<_> = files.map(|path| (fs::read(&path).unwrap(), path)).collect();
    app.database.show("click_sources").await;
    assert_eq!(app.clicks_and_bots("x").await, (3, 0));

    // As if a node had died after each commit and before it removed the file.
    fs::create_dir(spool.join("1")).unwrap();
    for (bytes, path) in files {
        fs::write(spool.join("1").join(path.file_name().unwrap()), bytes).unwrap();
    }
    fs::write(spool.join("1/1-1-5.clicks"), "damaged").unwrap();
    let restarted = app.second_node().await;
    restarted.visit("/x").await;
    assert_eq!(restarted.clicks_and_bots("x").await, (4, 0));
    assert_eq!(
        fs::read(spool.join("1/1-1-5.unreadable")).unwrap(),
        b"damaged"
    );
}

#[tokio::test]
async fn two_nodes_count_and_roll_up_side_by_side() {
    let first = TestApp::with_link().await;
    let second = first.second_node().await;
    let work = async |app: &TestApp| {
        for _ in 0..10 {
            app.visit("/x").await;
            app.node.pipeline.flush().await.unwrap();
            app.node.app.statistics.roll_up_clicks(0).await.unwrap();
            app.run_job("copy totals").await;
        }
    };
    tokio::join!(work(&first), work(&second));
    assert_eq!(first.clicks_and_bots("x").await, (20, 0));
    assert_eq!(first.get("/api/links/x").await.json["clicks"], 20);
}

#[tokio::test]
async fn a_flood_of_new_referrers_takes_bounded_room_and_spoils_no_other_click() {
    const VISITS: u64 = 6_000;
    let app = TestApp::with_link().await;
    app.create_alias("other", URL).await;
    let padding = "a".repeat(950);
    for number in 0..VISITS {
        let referrer = format!("https://flood.example/{number}/{padding}");
        app.visit_with(
            "/x",
            &[("Referer", &referrer), ("X-Forwarded-For", "203.0.113.9")],
        )
        .await;
    }
    let page = format!("https://news.example/{padding}");
    app.visit_with(
        "/other",
        &[("Referer", &page), ("X-Forwarded-For", "198.51.100.7")],
    )
    .await;
    app.node.pipeline.flush().await.unwrap();

    let stored = app.get("/api/links/x/clicks?format=jsonl").await.text;
    let with_text = stored.matches(&padding).count() as u64;
    assert!(
        (1..=limits::NEW_TEXT_BYTES_OF_ADDRESS / 1_000).contains(&with_text),
        "{with_text}"
    );
    let stats = app.stats("x", "").await;
    assert_eq!(
        stats["breakdowns"]["referrer"],
        json!([{"value": "flood.example", "clicks": VISITS}])
    );
    assert!(app.get("/api/links/other/clicks").await.shows(&page));
}
