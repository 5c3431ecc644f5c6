use futures_util::future::join_all;
use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn an_alias_is_shown_as_typed_and_matches_in_any_case() {
    let app = TestApp::new().await;
    app.create_alias("SpringFair", URL).await;

    assert_eq!(app.visit("/springfair").await.location(), URL);
    assert_eq!(
        app.get("/api/links/SPRINGFAIR").await.json["shortUrl"],
        "https://s.example.com/SpringFair"
    );
    let taken = app
        .try_create(json!({"alias": "springfair", "url": URL}))
        .await
        .expect_problem(409, "alias_taken (springfair)");
    assert_eq!(taken.code(), "alias_taken");
}

#[tokio::test]
async fn every_accepted_alias_resolves_from_its_short_url() {
    let app = TestApp::new().await;
    let longest = "𐐀".repeat(128);
    for alias in [
        "서울",
        "🎉",
        "🎈",
        "café",
        "cafe",
        "❤️",
        "a+b&c=d;e:f@g",
        "it's(1)x",
        "007",
        "7",
        "~me",
        &longest,
    ] {
        let url = format!("{URL}?{}", rand::random::<u32>());
        let link = app
            .try_create(json!({"alias": alias, "url": url}))
            .await
            .expect(201)
            .json;
        let path = link["shortUrl"]
            .as_str()
            .unwrap()
            .strip_prefix("https://s.example.com")
            .unwrap();
        assert!(path.is_ascii());
        assert_eq!(app.visit(path).await.location(), url, "{alias}");
    }
}

#[tokio::test]
async fn composed_and_decomposed_spellings_are_one_alias() {
    let app = TestApp::new().await;
    assert_eq!(
        app.create(json!({"alias": "cafe\u{301}", "url": URL}))
            .await,
        "café"
    );
    app.try_create(json!({"alias": "café", "url": URL}))
        .await
        .expect(409);
    for path in ["/caf%C3%A9", "/cafe%CC%81", "/CAF%C3%89"] {
        app.visit(path).await.expect(302);
    }
}

#[tokio::test]
async fn a_trailing_slash_reaches_its_own_link_in_one_hop_and_one_click() {
    let app = TestApp::new().await;
    app.create_alias("docs", "https://example.com/docs").await;
    app.create_alias("docs/api", "https://example.com/api")
        .await;

    assert_eq!(
        app.visit("/docs/").await.location(),
        "https://example.com/docs"
    );
    assert_eq!(
        app.visit("/docs/api/").await.location(),
        "https://example.com/api"
    );
    assert_eq!(app.clicks_and_bots("docs").await, (1, 0));
    assert_eq!(app.clicks_and_bots("docs%2Fapi").await, (1, 0));
}

#[tokio::test]
async fn sentence_punctuation_is_dropped_after_a_miss() {
    let app = TestApp::new().await;
    app.create_alias("rsvp", URL).await;
    app.create_alias("v1.2", URL).await;
    for path in [
        "/rsvp.",
        "/rsvp),",
        "/RSVP!",
        "/rsvp%E3%80%82",
        "/rsvp%20",
        "/v1.2",
        "/v1.2.",
    ] {
        app.visit(path).await.expect(302);
    }
    for path in ["/v1", "/rsvp.x", "/rsvp/x", "/..."] {
        app.visit(path).await.expect(404);
    }
}

#[tokio::test]
async fn a_refused_alias_is_told_its_word_or_character() {
    let app = TestApp::new().await;
    for (alias, named) in [
        ("api", "reserved_alias ('api')"),
        ("robots.txt", "reserved_alias ('robots.txt')"),
        ("why?", "forbidden_character ('?')"),
        ("a#b", "forbidden_character ('#')"),
        ("rsvp.", "alias_ends_in_punctuation ('.')"),
    ] {
        app.try_create(json!({"alias": alias, "url": URL}))
            .await
            .expect_problem(422, named);
    }
}

#[tokio::test]
async fn a_new_alias_works_at_once_after_a_miss() {
    let app = TestApp::new().await;
    for path in ["/soon", "/soon."] {
        app.visit(path).await.expect(404);
    }
    app.create_alias("Soon", URL).await;
    for path in ["/soon", "/soon."] {
        app.visit(path).await.expect(302);
    }
}

#[tokio::test]
async fn one_of_twenty_racing_creates_gets_the_alias() {
    let first = TestApp::new().await;
    let nodes = [&first, &first.second_node().await];
    let create = |index: usize| {
        nodes[index % 2].try_create(json!({"alias": "launch", "url": format!("{URL}/{index}")}))
    };
    let mut replies = join_all((0..20).map(create)).await;

    replies.sort_by_key(|reply| reply.status);
    assert_eq!(
        replies.iter().map(|reply| reply.status).collect::<Vec<_>>(),
        [&[201][..], &[409; 19]].concat()
    );
    assert_eq!(
        first.visit("/launch").await.location(),
        replies[0].json["url"]
    );
}

#[tokio::test]
async fn no_alias_can_catch_the_visitors_of_a_generated_code() {
    let app = TestApp::new().await;
    let code = app.create(json!({"url": URL, "codeStyle": "secret"})).await;
    for alias in [code.clone(), code.to_lowercase()] {
        app.try_create(json!({"alias": alias, "url": URL}))
            .await
            .expect(409);
    }
}
