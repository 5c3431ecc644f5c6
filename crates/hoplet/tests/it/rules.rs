//! Rules, variants and UTM fields.

use serde_json::{Value, json};

use crate::support::{CHROME, FIREFOX, IPHONE, TestApp, URL};

const RULED: &str = "https://example.com/ruled";

#[tokio::test]
async fn each_condition_takes_its_visitors_and_no_others() {
    let app = TestApp::with_link().await;
    let agent = "User-Agent";
    let address = "X-Forwarded-For";
    let language = "Accept-Language";
    for (when, header, matching, other) in [
        (
            json!({"device": ["Mobile", "tablet"]}),
            agent,
            IPHONE,
            CHROME,
        ),
        (json!({"os": ["ios"]}), agent, IPHONE, FIREFOX),
        (
            json!({"os": ["Linux"]}),
            agent,
            &FIREFOX.replace("X11;", "X11; Ubuntu;"),
            "",
        ),
        (
            json!({"os": ["macOS"]}),
            agent,
            &CHROME.replace(
                "Windows NT 10.0; Win64; x64",
                "Macintosh; Intel Mac OS X 10_15_7",
            ),
            IPHONE,
        ),
        (json!({"browser": ["safari"]}), agent, IPHONE, CHROME),
        (
            json!({"country": ["at", "DE"]}),
            address,
            "79.200.0.1",
            "192.0.2.1",
        ),
        (
            json!({"ip": ["192.0.2.0/25", "2001:db8::/32"]}),
            address,
            "::ffff:192.0.2.127",
            "192.0.2.128",
        ),
        (
            json!({"language": ["de"]}),
            language,
            "de-AT,en;q=0.9",
            "en,de;q=0.9",
        ),
        (json!({"language": ["pt_BR"]}), language, "PT-br", "pt"),
        (
            json!({"referrer": ["Bücher.example"]}),
            "Referer",
            "https://m.xn--bcher-kva.example/a",
            "https://axn--bcher-kva.example/",
        ),
        (
            json!({"referrer": ["www.a.example"]}),
            "Referer",
            "https://www.a.example/",
            "https://mail.a.example/",
        ),
    ] {
        app.edit("x", json!({"rules": [{"when": when, "url": RULED}]}))
            .await
            .expect(200);
        assert_eq!(
            app.visit_with("/x", &[(header, matching)]).await.location(),
            RULED,
            "{when}"
        );
        assert_eq!(
            app.visit_with("/x", &[(header, other)]).await.location(),
            URL,
            "{when}"
        );
    }
}

#[tokio::test]
async fn the_first_rule_whose_every_condition_is_met_wins_and_explain_agrees() {
    let app = TestApp::new().await;
    let rules = json!([
        {"when": {"os": ["iOS"], "query": {"src": ["a b"], "vip": []}}, "url": "https://example.com/0"},
        {"when": {"from": "2026-01-10T14:00:00+01:00", "until": "2026-01-10T14:00:00Z"}, "url": "https://example.com/1"},
        {"when": {"os": ["iOS"]}, "url": "https://example.com/2"},
    ]);
    app.create(json!({"alias": "x", "url": URL, "rules": rules, "forwardQuery": false, "cacheSeconds": 60, "redirectStatus": 301})).await;
    for (time, user_agent, query, rule) in [
        ("12:59:59", IPHONE, "vip&src=a+b", Some(0)),
        ("12:59:59", IPHONE, "src=a+b", Some(2)),
        ("12:59:59", CHROME, "vip&src=a+b", None),
        ("13:00:00", IPHONE, "", Some(1)),
        ("14:00:00", CHROME, "", None),
    ] {
        let time = format!("2026-01-10T{time}Z");
        let expected = rule.map_or(URL.into(), |rule| format!("https://example.com/{rule}"));
        let explained = app
            .post(
                "/api/links/x/explain",
                json!({"time": time, "userAgent": user_agent, "query": query}),
            )
            .await
            .json;
        assert_eq!(
            [&explained["url"], &explained["rule"]],
            [&json!(expected), &json!(rule)]
        );
        app.travel_to(&time).await;
        let visit = app
            .visit_with(&format!("/x?{query}"), &[("User-Agent", user_agent)])
            .await;
        assert_eq!(
            [visit.location(), visit.header("cache-control")],
            [&expected, "private, no-store"]
        );
    }
    let explained = app
        .post(
            "/api/links/x/explain",
            json!({"os": "iOS", "ip": "79.200.0.1"}),
        )
        .await
        .json;
    assert_eq!(
        [&explained["unmet"], &explained["visitor"]["country"]],
        [&json!([["query"], ["until"], []]), &json!("DE")]
    );
    assert_eq!(app.clicks_and_bots("x").await, (5, 0));
}

#[tokio::test]
async fn a_visitor_keeps_their_variant_on_every_node_and_each_has_its_statistics() {
    let app = TestApp::new().await;
    let variants = json!([{"url": "https://example.com/B", "weight": 3}, {"name": "A", "url": "https://example.com/A", "weight": 1}]);
    app.create(json!({"alias": "x", "url": URL, "variants": variants, "cacheSeconds": 60}))
        .await;
    let second = app.second_node().await;
    let mut to_a = 0;
    for number in 0..120 {
        let address = format!("192.0.2.{number}");
        let visitor = [("X-Forwarded-For", address.as_str())];
        let here = app.visit_with("/x", &visitor).await;
        let there = second.visit_with("/x", &visitor).await;
        assert_eq!(
            [
                here.location(),
                here.header("set-cookie"),
                here.header("cache-control")
            ],
            [there.location(), "", "private, no-store"]
        );
        let explained = app
            .post(
                "/api/links/x/explain",
                json!({"ip": address, "userAgent": CHROME}),
            )
            .await
            .json;
        assert_eq!(
            here.location(),
            format!(
                "https://example.com/{}",
                explained["variant"].as_str().unwrap()
            )
        );
        to_a += u64::from(explained["variant"] == "A");
    }
    let by_variant = json!([{"value": "B", "clicks": 120 - to_a}, {"value": "A", "clicks": to_a}]);
    assert_eq!(
        app.stats("x", "").await["breakdowns"]["variant"],
        by_variant
    );
    assert_eq!(app.stats("x", "variant=a").await["visitors"], to_a);
}

#[tokio::test]
async fn utm_fields_yield_to_the_destination_and_win_over_the_visitor() {
    let app = TestApp::new().await;
    let rules = json!([{"when": {"query": {"r": []}}, "url": RULED}]);
    let utm = json!({"source": "print", "medium": " a&b é ", "term": ""});
    app.create(
        json!({"alias": "x", "url": "https://example.com/?utm_source=own#f", "utm": utm, "rules": rules}),
    )
    .await;
    assert_eq!(
        app.visit("/x?utm_medium=x&y").await.location(),
        "https://example.com/?utm_source=own&utm_medium=a%26b%20%C3%A9&y#f"
    );
    assert_eq!(
        app.visit("/x?r").await.location(),
        format!("{RULED}?utm_source=print&utm_medium=a%26b%20%C3%A9&r")
    );

    let plain = json!({"url": URL, "reuse": true});
    let tagged = json!({"url": URL, "reuse": true, "utm": utm});
    assert_ne!(app.create(plain).await, app.create(tagged.clone()).await);
    app.try_create(tagged).await.expect(200);
}

#[tokio::test]
async fn a_wrong_rule_or_weight_is_named_and_changes_nothing() {
    let app = TestApp::with_link().await;
    app.block("domain", "bad.example").await;
    let before = app.get("/api/links/x").await.json;
    let rule = |when: Value| json!({"rules": [{"when": {"os": ["iOS"]}, "url": URL}, {"when": when, "url": URL}]});
    let variant = |weight: Value| json!({"variants": [{"url": URL, "weight": 1}, {"url": URL, "weight": weight}]});
    for (mut fields, cause) in [
        (rule(json!({})), "rules[1].when: rule_without_condition"),
        (
            rule(json!({"planet": ["Mars"]})),
            "rules[1].when.planet: schema_mismatch (unknown field)",
        ),
        (
            rule(json!({"os": "iOS"})),
            "rules[1].when.os: schema_mismatch (invalid type)",
        ),
        (
            rule(json!({"os": ["iPhone"]})),
            "rules[1].when.os[0]: unknown_value (\"iPhone\")",
        ),
        (
            rule(json!({"device": ["phone"]})),
            "rules[1].when.device[0]: unknown_value",
        ),
        (
            rule(json!({"country": ["DE", "UK"]})),
            "rules[1].when.country[1]: unknown_country (\"UK\")",
        ),
        (
            rule(json!({"country": []})),
            "rules[1].when.country: empty_condition",
        ),
        (
            rule(json!({"city": ["a\0"]})),
            "rules[1].when.city: forbidden_character",
        ),
        (
            rule(json!({"language": ["German"]})),
            "rules[1].when.language[0]: unknown_language",
        ),
        (
            rule(json!({"referrer": ["*.example.com"]})),
            "rules[1].when.referrer[0]: not_a_host",
        ),
        (
            rule(json!({"ip": ["10.0.0.0/33"]})),
            "rules[1].when.ip[0]: not_a_network",
        ),
        (
            rule(json!({"from": "tomorrow"})),
            "rules[1].when.from: schema_mismatch",
        ),
        (
            rule(json!({"from": "2030-01-02T00:00:00Z", "until": "2030-01-01T00:00:00Z"})),
            "rule_ends_before_start",
        ),
        (
            json!({"rules": vec![json!({"when": {"os": ["iOS"]}, "url": URL}); 51]}),
            "too_many_entries (50)",
        ),
        (
            json!({"rules": [{"when": {"os": ["iOS"]}, "url": "javascript:1"}]}),
            "rules[0].url: scheme_never_allowed",
        ),
        (
            json!({"rules": [{"when": {"os": ["iOS"]}, "url": "https://bad.example/"}]}),
            "rules[0].url: domain_blocked",
        ),
        (
            json!({"variants": [{"url": "https://s.example.com/x", "weight": 1}]}),
            "variants[0].url: own_short_url",
        ),
        (variant(json!(0)), "variants[1].weight: out_of_range (1)"),
        (variant(json!(-5)), "variants[1].weight: out_of_range (1)"),
        (
            variant(json!(0.5)),
            "variants[1].weight: schema_mismatch (invalid type)",
        ),
        (
            json!({"variants": vec![json!({"name": "a", "url": URL, "weight": 1}); 2]}),
            "variants[1].name: duplicate_variant_name",
        ),
        (
            json!({"utm": {"sauce": "x"}}),
            "utm.sauce: schema_mismatch (unknown field)",
        ),
    ] {
        fields["url"] = RULED.into();
        app.edit("x", fields.clone())
            .await
            .expect_problem(422, cause);
        app.try_create(fields).await.expect_problem(422, cause);
    }
    assert_eq!(
        (
            app.get("/api/links/x").await.json,
            app.listed("").await.len()
        ),
        (before, 1)
    );
}

#[tokio::test]
async fn a_later_block_on_any_destination_stops_the_link() {
    let app = TestApp::new().await;
    app.create(
        json!({"alias": "x", "url": URL, "rules": [{"when": {"os": ["iOS"]}, "url": "https://a.example/"}]}),
    )
    .await;
    app.create(
        json!({"alias": "y", "url": URL, "variants": [{"weight": 1, "url": "https://a.example/"}]}),
    )
    .await;
    app.block("domain", "a.example").await;
    for code in ["x", "y"] {
        app.visit(&format!("/{code}")).await.expect(410);
        assert_eq!(
            app.post(&format!("/api/links/{code}/explain"), "{}")
                .await
                .json["outcome"],
            "blocked"
        );
    }
}

#[tokio::test]
async fn an_edit_keeps_the_utm_fields_that_it_does_not_name() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "utm": {"source": "print", "medium": "poster"}}))
        .await;
    for (utm, query) in [
        (
            json!({"campaign": "fall"}),
            "?utm_source=print&utm_medium=poster&utm_campaign=fall",
        ),
        (
            json!({"medium": null}),
            "?utm_source=print&utm_campaign=fall",
        ),
        (json!({}), "?utm_source=print&utm_campaign=fall"),
        (json!(null), ""),
    ] {
        app.edit("x", json!({"utm": utm})).await.expect(200);
        assert_eq!(app.visit("/x").await.location(), format!("{URL}{query}"));
    }
}
