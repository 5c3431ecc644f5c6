//! Promise 11, the privacy settings, retention and erasure.

use std::fs;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use hoplet_domain::Tracking;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Installation, TestApp, TestDatabase, URL, eventually};

const FROM_GERMANY: (&str, &str) = ("X-Forwarded-For", "79.200.123.234");

#[tokio::test]
async fn no_file_holds_an_address_unless_the_operator_asks() {
    for (setting, expected) in [("off", json!(null)), ("on", json!(FROM_GERMANY.1))] {
        let installation = Installation {
            database: TestDatabase::sqlite(),
        };
        let mut server = installation
            .serve(&[
                "--trusted-proxies=127.0.0.1",
                "--log-level=debug",
                "--store-ips",
                setting,
            ])
            .await;
        server.create_alias("x", URL).await;
        server.visit_with("/x", &[FROM_GERMANY]).await;
        eventually("the click shows", async || {
            server.get("/api/links/x").await.json["clicks"] == 1
        })
        .await;
        assert_eq!(
            server.get("/api/clicks?country=DE").await.json["clicks"][0]["ip"],
            expected
        );
        server.stop(Signal::TERM).await;

        let files = fs::read_dir(installation.database.folder()).unwrap();
        let bytes: Vec<u8> = files
            .flat_map(|file| fs::read(file.unwrap().path()).unwrap_or_default())
            .collect();
        let holds = |needle: &[u8]| bytes.windows(needle.len()).any(|window| window == needle);
        assert_eq!(
            holds(&[79, 200, 123, 234]) || holds(FROM_GERMANY.1.as_bytes()),
            setting == "on"
        );
    }
}

#[tokio::test]
async fn global_privacy_control_leaves_only_a_count_if_it_is_respected() {
    for respected in [true, false] {
        let app =
            TestApp::with(|settings| settings.node.resolver.respect_privacy_control = respected)
                .await;
        app.create(json!({"alias": "x", "url": URL, "tracking": "engagement"}))
            .await;
        let visit = app
            .visit_with(
                "/x",
                &[("Sec-GPC", "1"), FROM_GERMANY, ("Referer", "https://t.co/")],
            )
            .await;

        assert_eq!(visit.location() == URL, respected);
        assert_eq!(app.clicks_and_bots("x").await, (1, 0));
        let click = app.raw_clicks().await.remove(0);
        let known = click
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, value)| !value.is_null());
        assert_eq!(
            known.map(|(name, _)| name).eq(["code", "id", "time"]),
            respected,
            "{click}"
        );
    }
}

#[tokio::test]
async fn nothing_is_recorded_where_tracking_is_off() {
    for (installation, link) in [
        (Tracking::None, "engagement"),
        (Tracking::Engagement, "none"),
    ] {
        let app = TestApp::with(|settings| settings.node.resolver.tracking = installation).await;
        app.create(json!({"alias": "x", "url": URL, "tracking": link}))
            .await;
        assert_eq!(app.visit("/x").await.location(), URL);
        assert_eq!(app.clicks_and_bots("x").await, (0, 0));
        assert_eq!(app.database.count("click_totals").await, 0);
    }
}

#[tokio::test]
async fn erasing_leaves_no_click_of_the_link_and_all_of_the_others() {
    let app = TestApp::with_link().await;
    app.create_alias("kept", URL).await;
    for _ in 0..2 {
        app.roll_up().await;
        app.visit_with("/x", &[FROM_GERMANY]).await;
        app.visit("/kept").await;
    }
    app.stranger().await.delete("x/clicks").await.expect(404);
    app.delete("x/clicks").await.expect(204);
    app.run_job("expire clicks").await;

    let all = app.get("/api/stats").await.json;
    assert_eq!(
        [
            &all["clicks"],
            &all["ips"],
            &app.get("/api/links/x").await.json["clicks"]
        ],
        [2, 1, 0]
    );
    assert!(
        app.raw_clicks()
            .await
            .iter()
            .all(|click| click["code"] == "kept")
    );
    app.visit("/x").await;
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));
}

#[tokio::test]
async fn retention_ends_raw_clicks_and_keeps_their_statistics() {
    let app = TestApp::with_link().await;
    for time in [
        "2026-01-20T10:00:00Z",
        "2026-01-20T23:30:00Z",
        "2027-04-01T12:00:00Z",
    ] {
        app.travel_to(time).await;
        app.visit_with(
            "/x",
            &[
                FROM_GERMANY,
                ("Referer", &format!("https://blog.example/{time}")),
            ],
        )
        .await;
        app.roll_up().await;
    }
    let before = app.stats("x", "").await;
    let details = app.database.count("click_details").await;
    app.run_job("expire clicks").await;

    assert_eq!(app.stats("x", "").await, before);
    if app.database.clickhouse.is_none() {
        assert_eq!(app.database.count("click_segments").await, 1);
        assert_eq!(
            app.database.count("click_details").await,
            details - 2,
            "the two old referrers"
        );
    }
    for path in [
        "/api/links/x/stats?country=DE",
        "/api/clicks",
        "/api/clicks?format=csv",
    ] {
        assert_eq!(
            app.get(path)
                .await
                .expect_problem(422, "raw_clicks_gone (2026-01-21)")
                .code(),
            "raw_clicks_gone"
        );
    }
    assert_eq!(
        app.stats("x", "from=2026-01-21&country=DE").await["clicks"],
        1
    );

    let part_of_a_day = app.stats("x", "to=2026-01-20&tz=Europe/Berlin").await;
    assert_eq!(
        part_of_a_day["breakdowns"]["country"],
        json!([{"value": "DE", "clicks": 1}])
    );
    assert!(
        part_of_a_day["approximate"]
            .as_array()
            .unwrap()
            .contains(&json!("country"))
    );
}

#[tokio::test]
async fn clicks_stay_while_their_archive_cannot_be_written() {
    let app = TestApp::with(|settings| {
        settings.app.statistics.archiver =
            Some(Arc::new(|_, _| Err(io::ErrorKind::StorageFull.into())))
    })
    .await;
    app.create_alias("x", URL).await;
    app.visit("/x").await;
    app.roll_up().await;
    app.pass(Duration::from_hours(500 * 24));

    assert!(app.node.jobs.run_once("expire clicks").await.is_err());
    assert_eq!(app.raw_clicks().await.len(), 1);
}

#[tokio::test]
async fn expired_clicks_are_archived_whole() {
    let installation = Installation::new().await;
    installation.output(&["demo", "--links=3", "--clicks=600", "--days=5"]);
    let folder = installation.database.folder().join("archive");
    let server = installation
        .serve(&[
            "--keep-clicks=2d",
            "--archive-dir",
            folder.to_str().unwrap(),
        ])
        .await;
    let first_kept = (jiff::Timestamp::now() - Duration::from_hours(48))
        .strftime("%F")
        .to_string();

    eventually("each click is either kept or archived", async || {
        let mut lines = server
            .get(&format!("/api/clicks?format=jsonl&from={first_kept}"))
            .await
            .text;
        for path in fs::read_dir(&folder)
            .unwrap()
            .map(|file| file.unwrap().path())
        {
            if path.extension().is_some_and(|extension| extension == "gz") {
                flate2::read::GzDecoder::new(fs::File::open(path).unwrap())
                    .read_to_string(&mut lines)
                    .unwrap();
            }
        }
        lines
            .lines()
            .filter(|line| serde_json::from_str::<Value>(line).unwrap()["code"].is_string())
            .count()
            == 600
    })
    .await;
    let stats = server.get("/api/stats").await.json;
    assert_eq!(
        stats["clicks"].as_u64().unwrap() + stats["bots"].as_u64().unwrap(),
        600
    );
}
