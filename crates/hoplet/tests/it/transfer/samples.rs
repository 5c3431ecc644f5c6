//! Each product's layout, in miniature.

use serde_json::json;

use crate::support::TestApp;

/// Each holds the link `Tea`, with 3 clicks if the layout has totals.
const FILES: [(&str, &str); 9] = [
    (
        "Bitly",
        "Link,Custom Link,Date created,Title,Destination URL,Engagements,Status\ns.example.com/Tea,,2025-03-14,,https://example.com/,3,Active",
    ),
    (
        "YOURLS",
        "source,target,hits\r\n/Tea/,https://example.com/,3\r\n",
    ),
    (
        "Shlink",
        "createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits\n2025-03-14T01:00:00+01:00,s.example.com,Tea,https://s.example.com/Tea,https://example.com/,,a|b,3",
    ),
    (
        "Dub",
        "Short link,Destination URL,Clicks,Created at\nhttps://s.example.com/Tea,https://example.com/,3,2025-03-14T00:00:00.000Z",
    ),
    (
        "Short.io",
        "idString,shortURL,originalPath,originalURL,title,clicks\nx,https://s.example.com/tea,Tea,https://example.com/,,3",
    ),
    (
        "Rebrandly",
        "id,createdAt,shortUrl,destination\nx,2025-03-14T00:00:00Z,s.example.com/Tea,https://example.com/",
    ),
    (
        "Kutt",
        r#"{"total": 1, "data": [{"address": "Tea", "target": "https://example.com/", "visit_count": 3, "password": false}]}"#,
    ),
    (
        "Chhoto URL",
        r#"[{"shortlink": "Tea", "longlink": "https://example.com/", "hits": 3, "expiry_time": 0}]"#,
    ),
    (
        "Sink",
        r#"{"links": [{"id": "x", "slug": "Tea", "url": "https://example.com/", "createdAt": 1741910400, "updatedAt": 1741910400}]}"#,
    ),
];

#[tokio::test]
async fn each_layout_is_recognised() {
    for (layout, file) in FILES {
        let app = TestApp::new().await;
        assert_eq!(
            app.try_import("", file).await.expect(200).json["summary"]["layout"],
            layout
        );
        let link = app.link("Tea").await;
        let clicks = if matches!(layout, "Rebrandly" | "Sink") {
            0
        } else {
            3
        };
        assert_eq!(
            json!([link["code"], link["url"], link["clicks"]]),
            json!(["Tea", "https://example.com/", clicks]),
            "{layout}"
        );
    }
}

/// Each link with its visits, where `!` marks one that must not open.
const SAMPLES: [(&str, usize, &str); 11] = [
    (
        "yourls.sql",
        8,
        "aB3=3 Ab3=2 1=1 tea=2 Vesna=3 party=2 poster=40 007=0",
    ),
    ("yourls-plugin.csv", 3, "map=12 Zq8=7 0815=0"),
    ("kutt.json", 4, "Guide=3 rRHvLh=1 !board=0 offer=2"),
    (
        "chhoto.json",
        4,
        "recipes=4 epic-chaplygin=1 season-pass=2 old_news=0",
    ),
    (
        "bitly.csv",
        4,
        "3xKp9Qa=14 SpringFair=230 2Hn7wRc=0 1Vd5sYe=56",
    ),
    ("shlink.csv", 4, "Talk1=12 café=30 docs/setup=5 g7Rk2=0"),
    ("dub.csv", 3, "launch=120 Wn4tB7x=8 beta=33"),
    ("sink.json", 4, "garden=0 get-app=0 !staff=0 !flash=0"),
    ("rebrandly.csv", 3, "webinar=0 Press-Kit=0 u5e0m1=0"),
    ("shortio.csv", 3, "Podcast=41 help/returns=6 Jc8vNp=0"),
    ("list.txt", 4, ""),
];

#[tokio::test]
#[ignore = "needs the sample files; scripts/test-all samples"]
async fn public_samples_import_with_their_listed_results() {
    for (name, count, links) in SAMPLES {
        let file = std::fs::read(format!(
            "{}/{name}",
            std::env::var("HOPLET_TEST_SAMPLES").unwrap()
        ))
        .unwrap();
        let app = TestApp::new().await;
        app.travel_to("2027-01-01T00:00:00Z").await;
        assert_eq!(
            app.import("", &file).await.matches("imported").count(),
            count,
            "{name}"
        );
        assert_eq!(
            app.import("", &file).await.matches("present").count(),
            count,
            "{name}"
        );
        assert_eq!(
            app.import("verify=true", &file)
                .await
                .matches("verified")
                .count(),
            count,
            "{name}"
        );
        for (marked, visits) in links
            .split_whitespace()
            .filter_map(|link| link.split_once('='))
        {
            let code = marked.trim_start_matches('!');
            let link = app.link(&code.replace('/', "%2F")).await;
            assert_eq!(
                (link["clicks"].as_u64().unwrap() + link["bots"].as_u64().unwrap()).to_string(),
                visits,
                "{name}: {code}"
            );
            assert_eq!(
                app.visit(&format!("/{code}")).await.status == 302,
                code == marked,
                "{name}: {code}"
            );
        }
    }
}
