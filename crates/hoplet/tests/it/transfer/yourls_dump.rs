//! A dump with its click log.

use serde_json::json;

use crate::support::{CHROME, TestApp};

fn dump(total: u32, clicks: &[(&str, &str)]) -> String {
    let row = |(index, (time, agent)): (usize, &(&str, &str))| {
        format!(
            "({},'{time}','tea','direct','{agent}','192.0.2.1','DE')",
            index + 1
        )
    };
    format!(
        "-- A dump\n/*!40101 SET NAMES utf8mb4 */;\nINSERT INTO \"my_log\" VALUES {};\nINSERT INTO `my_url` VALUES\n\
         ('tea','https://example.com/?a=\\'b\\'','It\\'s (hot); yes','2019-01-01 12:00:00','192.0.2.1',{total}),\n\
         ('007','https://example.com/7',NULL,'2019-01-02 00:00:00','',0);\n",
        Vec::from_iter(clicks.iter().enumerate().map(row)).join(",")
    )
}

#[tokio::test]
async fn logged_clicks_are_part_of_the_total_and_come_once() {
    let app = TestApp::new().await;
    app.travel_to("2026-06-01T00:00:00Z").await;
    let clicks = [
        ("2019-05-01 10:00:00", CHROME),
        ("2026-05-01 10:00:00", "curl/8.5"),
        ("2026-05-02 00:30:00", CHROME),
    ];
    for (total, logged, new) in [(10, 2, 2), (10, 2, 0), (12, 3, 1)] {
        let report = app
            .try_import("timezone=Europe/Berlin", dump(total, &clicks[..logged]))
            .await
            .expect(200)
            .json;
        assert_eq!(report["summary"]["newClicks"], new);
    }
    let link = app.link("tea").await;
    let stats = app.stats("tea", "interval=month").await;
    assert_eq!(
        json!([link["url"], link["title"], link["createdAt"]]),
        json!([
            "https://example.com/?a='b'",
            "It's (hot); yes",
            "2019-01-01T11:00:00Z"
        ])
    );
    assert_eq!(
        json!([
            link["clicks"],
            link["bots"],
            stats["clicks"],
            stats["importedClicks"]
        ]),
        json!([11, 1, 2, 9])
    );
    assert_eq!(
        stats["breakdowns"]["country"],
        json!([{"value": "DE", "clicks": 2}])
    );
    assert_eq!(
        app.stats("tea", "from=2026-05-01&to=2026-05-01").await["clicks"],
        1
    );
    app.get("/rest/v3/short-urls/tea/visits?startDate=2019-01-01")
        .await
        .expect(200);
}
