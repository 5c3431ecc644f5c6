//! Shlink's, YOURLS's and Bitly's APIs. `scripts/test-all conformance` also runs their real
//! clients.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Reply, TestApp, URL};

async fn yourls(app: &TestApp, query: &str) -> Reply {
    app.visit(&format!("/yourls-api.php?signature={}&{query}", app.key))
        .await
}

#[tokio::test]
async fn keys_scopes_quotas_and_screening_hold_and_cookies_do_not() {
    let app = TestApp::new().await;
    app.block("domain", "bad.example").await;
    let create = async |key: &str, url: &str| {
        let client = app.with_key(key);
        [
            client
                .post(
                    "/rest/v3/short-urls",
                    json!({"longUrl": format!("{url}/1")}),
                )
                .await
                .status,
            client
                .visit(&format!(
                    "/yourls-api.php?signature={key}&action=shorturl&url={url}/2"
                ))
                .await
                .status,
            client
                .post(
                    "/v4/shorten",
                    json!({"long_url": format!("{url}/3"), "domain": "bit.ly"}),
                )
                .await
                .status,
        ]
    };
    assert_eq!(create(&app.key, URL).await, [200, 200, 201]);
    assert_eq!(create("hop_wrong", URL).await, [401, 403, 403]);
    assert_eq!(create(&app.key, "https://bad.example").await, [400; 3]);
    assert_eq!(
        create(
            &app.new_key(json!({"scopes": ["links:read"]})).await.key,
            URL
        )
        .await,
        [403; 3]
    );
    assert_eq!(
        create(
            &app.new_key(json!({"quota": 1})).await.key,
            "https://example.org"
        )
        .await,
        [200, 429, 429]
    );

    let cookie = format!(
        "hoplet_session={}",
        app.member("ada@example.com", "owner").await.key
    );
    for (path, status) in [
        ("/rest/v3/short-urls", 401),
        ("/yourls-api.php?action=db-stats", 403),
        ("/v4/bitlinks/bit.ly/x", 403),
    ] {
        app.visit_with(path, &[("Cookie", &cookie)])
            .await
            .expect(status);
    }
}

#[tokio::test]
async fn another_workspace_sees_nothing() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "tags": ["ours"]}))
        .await;
    app.visit("/x").await;
    app.visit("/ours").await;
    app.roll_up().await;
    let stranger = app.stranger().await;
    let shlink = [
        "short-urls",
        "short-urls/x",
        "short-urls/x/visits",
        "short-urls/x/redirect-rules",
        "tags/stats",
        "visits/non-orphan",
        "visits/orphan",
    ];
    let actions = ["expand", "url-stats", "stats&limit=9"].map(|action| {
        format!(
            "/yourls-api.php?signature={}&shorturl=x&action={action}",
            stranger.key
        )
    });
    for path in shlink
        .map(|path| format!("/rest/v3/{path}"))
        .into_iter()
        .chain(actions)
        .chain(["/v4/bitlinks/s.example.com/x".into()])
    {
        let reply = stranger.get(&path).await;
        assert!(
            matches!(reply.status, 200 | 404)
                && !["/page", "ours", "Chrome"]
                    .iter()
                    .any(|text| reply.shows(text)),
            "{path}: {}",
            reply.text
        );
    }
}

#[tokio::test]
async fn shlink_lists_by_page_order_and_tags() {
    let app = TestApp::new().await;
    for (alias, tags) in [
        ("docs/c", json!(["one", "two"])),
        ("a", json!(["one"])),
        ("b", json!(["two"])),
    ] {
        app.create(json!({"alias": alias, "url": URL, "tags": tags}))
            .await;
    }
    for (query, codes, total) in [
        ("itemsPerPage=2&page=2", "docs/c", 3),
        ("tags[]=one&tags%5B%5D=two", "a b docs/c", 3),
        ("tags[]=one&tags[]=two&tagsMode=all", "docs/c", 1),
        ("excludeTags[]=one&domain=DEFAULT", "b", 1),
        ("searchTerm=docs&endDate=2001-01-01T00:00:00+00:00", "", 0),
    ] {
        let page = &app
            .get(&format!(
                "/rest/v2/short-urls?orderBy=shortCode-ASC&{query}"
            ))
            .await
            .expect(200)
            .json["shortUrls"];
        let listed = Vec::from_iter(
            page["data"]
                .as_array()
                .unwrap()
                .iter()
                .map(|link| link["shortCode"].as_str().unwrap()),
        );
        assert_eq!(
            (&*listed.join(" "), &page["pagination"]["totalItems"]),
            (codes, &json!(total)),
            "{query}"
        );
    }
    app.visit("/docs/c").await;
    app.roll_up().await;
    assert_eq!(
        app.get("/rest/v3/short-urls/docs/c/visits").await.json["visits"]["pagination"]["totalItems"],
        1
    );
    assert_eq!(
        app.get("/rest/v3/tags/stats?orderBy=visits-DESC")
            .await
            .json["tags"]["data"][0]["visitsSummary"]["total"],
        1
    );
}

#[tokio::test]
async fn shlink_rules_come_back_as_sent_and_none_is_dropped() {
    let app = TestApp::with_link().await;
    let path = "/rest/v3/short-urls/x/redirect-rules";
    let conditions = [
        ("device", "ios"),
        ("device", "chromeos"),
        ("device", "mobile"),
        ("language", "de-AT"),
        ("ip-address", "10.0.0.0/8"),
        ("geolocation-country-code", "DE"),
        ("before-date", "2099-01-01T00:00:00+00:00"),
        ("browser", "android_browser"),
    ];
    let rule = |(index, (kind, value)): (usize, &(&str, &str))| json!({"longUrl": URL, "priority": index + 1, "conditions": [{"type": kind, "matchKey": null, "matchValue": value}]});
    let rules = Value::from_iter(conditions.iter().enumerate().map(rule));
    assert_eq!(
        app.post(path, json!({"redirectRules": rules}))
            .await
            .expect(200)
            .json["redirectRules"],
        rules
    );
    app.post(
        path,
        json!({"redirectRules": [{"longUrl": "javascript:x", "conditions": rules[0]["conditions"]}]}),
    )
    .await
    .expect(400);
    app.edit(
        "x",
        json!({"rules": [{"when": {"country": ["DE", "AT"]}, "url": URL}]}),
    )
    .await
    .expect(200);
    let refused = app.get(path).await.expect(400);
    assert_eq!(refused.header("content-type"), "application/problem+json");
    assert!(
        refused.json["detail"]
            .as_str()
            .unwrap()
            .contains("cannot express")
    );
}

#[tokio::test]
async fn yourls_takes_a_multipart_form_and_keeps_text_as_text() {
    let app = TestApp::new().await;
    let fields = [
        ("signature", &*app.key),
        ("action", "shorturl"),
        ("keyword", "x"),
        ("url", URL),
        ("title", "<b> & co"),
    ];
    let parts = fields.map(|(name, value)| {
        format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    });
    let request = app
        .anonymous(Method::POST, "/yourls-api.php")
        .header("Content-Type", "multipart/form-data; boundary=b");
    assert!(
        Reply::to(request.body(parts.concat() + "--b--\r\n"))
            .await
            .expect(200)
            .shows("<title>&lt;b&gt; &amp; co</title>")
    );

    assert_eq!(
        yourls(&app, &format!("action=shorturl&format=simple&url={URL}"))
            .await
            .expect(400)
            .text,
        "https://s.example.com/x"
    );
    assert!(
        !yourls(&app, "action=version&format=jsonp&callback=alert(1)")
            .await
            .expect(400)
            .shows("alert")
    );
    assert!(
        yourls(&app, "action=version&timestamp=1")
            .await
            .expect(403)
            .shows("timed signature")
    );
}

#[tokio::test]
async fn bitly_counts_by_unit_with_the_newest_first() {
    let app = TestApp::new().await;
    app.travel_to("2030-01-06T10:00:00Z").await;
    app.create_alias("clicks", URL).await;
    for time in [
        "2030-01-06T11:00:00Z",
        "2030-01-07T11:00:00Z",
        "2030-01-08T11:00:00Z",
    ] {
        app.travel_to(time).await;
        app.visit("/clicks").await;
        app.roll_up().await;
    }
    let get = async |rest: &str| {
        app.get(&format!("/v4/bitlinks/s.example.com/clicks{rest}"))
            .await
            .expect(200)
            .json
    };
    assert_eq!(get("").await["long_url"], URL);
    let weeks = json!([{"date": "2030-01-07T00:00:00+0000", "clicks": 2}, {"date": "2029-12-31T00:00:00+0000", "clicks": 1}]);
    assert_eq!(
        get("/clicks?unit=week&unit_reference=").await["link_clicks"],
        weeks
    );
    assert_eq!(get("/clicks/summary").await["total_clicks"], 3);
    assert_eq!(
        get("/clicks/summary?units=1&unit_reference=2030-01-07T23:00:00%2B0000").await["total_clicks"],
        1
    );
}

#[tokio::test]
async fn shlink_finds_a_link_whatever_its_title_and_code() {
    let app = TestApp::new().await;
    let url = "https://example.com/größe";
    app.create(json!({"alias": "x", "url": url, "title": "Ours", "tags": ["a", "b"]}))
        .await;
    for (mut request, is_found) in [
        (json!({"tags": ["A"]}), true),
        (json!({"customSlug": "x"}), true),
        (json!({"maxVisits": 1}), false),
    ] {
        (request["longUrl"], request["findIfExists"]) = (url.into(), true.into());
        assert_eq!(
            app.post("/rest/v3/short-urls", request)
                .await
                .expect(200)
                .json["shortCode"]
                == "x",
            is_found
        );
    }
}

#[tokio::test]
async fn a_stored_url_is_found_whatever_the_word_search_would_make_of_it() {
    let app = TestApp::new().await;
    // The title takes up all the words by which a link is found.
    let title: String = ('一'..).take(200).collect();
    app.create(json!({"alias": "wordy", "url": URL, "title": title}))
        .await;
    // These URLs differ only past the words that a search reads.
    let long = |end: &str| format!("{URL}/{}{end}", "a".repeat(600));
    app.create_alias("first", &long("1")).await;
    app.create_alias("second", &long("2")).await;
    let guarded = vec![json!({"url": long("3"), "confirm": true}); 120];
    app.post("/api/batch/links", json!({"links": guarded}))
        .await
        .expect(200);
    app.pass(std::time::Duration::from_secs(1));
    app.create_alias("open", &long("3")).await;

    for (url, code) in [(URL.to_owned(), "wordy"), (long("2"), "second")] {
        let found = app
            .post(
                "/rest/v3/short-urls",
                json!({"longUrl": url, "findIfExists": true}),
            )
            .await;
        assert_eq!(found.json["shortCode"], code);
    }
    for (url, code) in [
        (URL.to_owned(), "wordy"),
        (long("2"), "second"),
        (long("3"), "open"),
    ] {
        let found = yourls(&app, &format!("action=shorturl&format=json&url={url}")).await;
        assert_eq!(
            [&found.json["code"], &found.json["url"]["keyword"]],
            ["error:url", code]
        );
    }
}
