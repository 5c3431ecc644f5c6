//! Examples of statistics. `model/` checks them in general.

use std::net::Ipv4Addr;

use hoplet_service::{Visit, Visitor};
use insta::assert_json_snapshot;
use serde_json::json;

use crate::support::{CHROME, IPHONE, TestApp, URL};

#[tokio::test]
async fn a_report_has_every_breakdown_and_each_adds_up() {
    let app = TestApp::with_link().await;
    let german = [
        ("X-Forwarded-For", "79.200.1.1"),
        ("Accept-Language", "de-DE"),
        ("Referer", "https://www.google.de/"),
    ];
    app.visit_with("/x", &german).await;
    app.visit_with("/x", &german).await;
    app.visit_with("/x?qr", &[("User-Agent", IPHONE)]).await;
    app.visit_with("/x", &[("User-Agent", "")]).await;
    assert_json_snapshot!("report", app.stats("x", "").await);
}

#[tokio::test]
async fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    for (trusted, country) in [
        ("127.0.0.0/8,10.0.0.0/8", json!("JP")),
        ("10.0.0.0/8", json!(null)),
    ] {
        let app =
            TestApp::with(|settings| settings.web.trusted_proxies = trusted.parse().unwrap()).await;
        app.create_alias("x", URL).await;
        app.visit_with(
            "/x",
            &[("X-Forwarded-For", "79.200.1.1, 126.20.1.1:4711, 10.0.0.3")],
        )
        .await;
        assert_eq!(
            app.stats("x", "").await["breakdowns"]["country"],
            json!([{"value": country, "clicks": 1}])
        );
    }
}

#[tokio::test]
async fn a_workspace_ranks_its_links_and_sees_no_other() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "top", "url": URL, "title": "Top", "tags": ["T"]}))
        .await;
    let stranger = app.stranger().await;
    stranger
        .create(json!({"alias": "theirs", "url": URL, "tags": ["t"]}))
        .await;
    for path in ["/top", "/top", "/x", "/theirs"] {
        app.visit(path).await;
    }
    app.delete("x").await.expect(204);
    app.roll_up().await;

    let all = app
        .get("/api/stats?limit=1&domain=s.example.com")
        .await
        .json;
    assert_eq!(
        all["breakdowns"]["alias"],
        json!([{"value": "top", "clicks": 2}, {"other": true, "value": null, "clicks": 1}])
    );
    let top = json!({"code": "top", "domain": "s.example.com", "shortUrl": "https://s.example.com/top", "url": URL, "title": "Top", "clicks": 2});
    assert_eq!(all["topLinks"], json!([top]));
    for (query, clicks) in [
        ("tag=t", 2),
        ("tag=none", 0),
        ("alias=x&alias=TOP", 3),
        ("alias=theirs", 0),
        ("browser=chrome", 3),
    ] {
        assert_eq!(
            app.get(&format!("/api/stats?{query}")).await.json["clicks"],
            clicks,
            "{query}"
        );
    }
    let ours = app.raw_clicks().await;
    let theirs = stranger.get("/api/clicks").await.json;
    assert_eq!(
        (ours.len(), theirs["clicks"].as_array().unwrap().len()),
        (3, 1)
    );
    assert_ne!(
        ours[0]["visitor"], theirs["clicks"][0]["visitor"],
        "no visitor can be followed across workspaces"
    );
}

#[tokio::test]
async fn many_visitors_are_estimated_and_many_values_are_cut_without_losing_a_click() {
    let app = TestApp::with_link().await;
    for round in 0..2 {
        for number in 0..6_000u32 {
            let referrer = format!(
                "https://site{}.example/",
                if number % 2 == 0 { 0 } else { number + round }
            );
            let address = Some(Ipv4Addr::from(0x0A00_0000 + number).into());
            let visitor = Visitor {
                address,
                user_agent: CHROME.as_bytes(),
                referrer: referrer.as_bytes(),
                ..Visitor::default()
            };
            app.node.visit(&Visit::to("x", visitor)).await.unwrap();
        }
        app.roll_up().await;
    }

    let stats = app.stats("x", "limit=1").await;
    let expected = json!([{"value": "site0.example", "clicks": 6_000}, {"other": true, "value": null, "clicks": 6_000}]);
    assert_eq!(
        [&stats["breakdowns"]["referrer"], &stats["approximate"]],
        [&expected, &json!([])]
    );
    // The installation's key is random, so this allows six standard errors.
    assert!(
        ["visitors", "ips"]
            .iter()
            .all(|name| (5_700..6_300).contains(&stats[name].as_u64().unwrap()))
    );
    let cut_when_stored = app.database.clickhouse.is_none().then_some("referrer");
    assert_eq!(
        app.stats("x", "limit=5").await["approximate"],
        json!(cut_when_stored.as_slice())
    );
}

#[tokio::test]
async fn a_filters_value_stays_text() {
    let app = TestApp::new().await;
    let values = [
        "it's",
        "a\\",
        "') OR 1 --",
        "? ?fields",
        "{a:String}",
        "`é`",
    ];
    let encoded = values
        .map(|value| String::from_iter(url::form_urlencoded::byte_serialize(value.as_bytes())));
    for (number, value) in encoded.iter().enumerate() {
        let code = format!("link-{number}");
        app.create_alias(&code, &format!("{URL}?utm_campaign={value}"))
            .await;
        app.visit(&format!("/{code}")).await.expect(302);
    }
    app.roll_up().await;
    for value in &encoded {
        let stats = app
            .get(&format!("/api/stats?utmCampaign={value}"))
            .await
            .expect(200);
        assert_eq!(stats.json["clicks"], 1, "{value}");
        let clicks = app
            .get(&format!("/api/clicks?utmCampaign={value}"))
            .await
            .expect(200);
        assert_eq!(
            clicks.json["clicks"].as_array().unwrap().len(),
            1,
            "{value}"
        );
    }
}

#[tokio::test]
async fn a_bad_filter_is_named() {
    let app = TestApp::with_link().await;
    for (query, cause) in [
        ("country=Germany", "country: invalid_country_filter"),
        ("source=twitter", "source: unknown_filter_value (direct)"),
        ("device=phone", "device: unknown_filter_value (desktop)"),
        ("screen=big", "screen: invalid_screen_size"),
        ("language=de-DE", "language: invalid_language_filter"),
        ("city=a%00", "city: forbidden_character"),
        ("colour=red", "colour: schema_mismatch (country)"),
        ("domain=a&domain=b", "domain: given_twice"),
        ("domain=other.example", "domain: unknown_domain"),
        ("limit=0", "limit: out_of_range"),
        ("tz=CEST", "tz: unknown_time_zone"),
    ] {
        for route in ["/api/stats", "/api/links/x/stats", "/api/clicks"] {
            app.get(&format!("{route}?{query}"))
                .await
                .expect_problem(422, cause);
        }
    }
}

#[tokio::test]
async fn hostile_headers_stop_no_batch() {
    let app = TestApp::with_link().await;
    for number in 0..20u8 {
        let junk = [
            &b"Mozilla/5.0 (\xFF\xC0"[..],
            &vec![b'A' + number; 3_000],
            "é".repeat(1_000).as_bytes(),
        ]
        .concat();
        let mut request = b"GET /x HTTP/1.1\r\nHost: x\r\nConnection: close\r\n".to_vec();
        for name in [
            "User-Agent",
            "Referer",
            "Accept-Language",
            "Sec-CH-UA",
            "Sec-CH-UA-Platform",
            "X-Forwarded-For",
        ] {
            request.extend([name.as_bytes(), b": ", &junk, b"\r\n"].concat());
        }
        assert!(
            app.exchange(&[&request, &b"\r\n"[..]].concat())
                .await
                .starts_with("HTTP/1.1 302")
        );
    }
    app.visit("/x").await;
    app.roll_up().await;

    assert_eq!(app.clicks_and_bots("x").await, (1, 20));
    assert!(
        app.raw_clicks().await.iter().all(|click| click["userAgent"]
            .as_str()
            .unwrap()
            .chars()
            .count()
            <= 512)
    );
}

#[tokio::test]
async fn the_most_visited_missing_codes_are_listed_until_they_exist() {
    let app = TestApp::with_link().await;
    for path in [
        "/poster",
        "/poster.",
        "/poster",
        "/flyer",
        "/later",
        "/later",
        "/x",
        "/favicon.ico",
    ] {
        app.visit(path).await;
    }
    app.run_job("count missing codes").await;
    app.create_alias("LATER", URL).await;

    let listed = app.get("/api/missing-codes").await.json;
    let listed: Vec<_> = listed["codes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|code| json!([code["code"], code["visits"]]))
        .collect();
    assert_eq!(json!(listed), json!([["poster", 3], ["flyer", 1]]));

    // Scans that ask twice for each code, while the flyer gets one visit at a time.
    for round in 0..9 {
        for number in 0..1_400 {
            app.node
                .visit(&Visit::to(
                    &format!("scan-{round}-{}", number / 2),
                    Visitor::default(),
                ))
                .await
                .unwrap();
        }
        app.visit("/flyer").await;
        app.pass(std::time::Duration::from_secs(1));
        app.run_job("count missing codes").await;
    }
    assert!((1_000..=5_000).contains(&app.database.count("missing_codes").await));
    let top = app.get("/api/missing-codes?limit=1").await.json["codes"][0].take();
    assert_eq!(
        [&top["code"], &top["visits"]],
        [&json!("flyer"), &json!(10)]
    );

    app.travel_to("2026-02-11T00:00:00Z").await;
    assert_eq!(app.get("/api/missing-codes").await.json["codes"], json!([]));
}
