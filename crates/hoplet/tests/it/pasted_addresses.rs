//! Addresses as they arrive from mail, chat, print and the clipboard.

use reqwest::Method;
use serde_json::json;

use crate::support::{Reply, TestApp, URL};

#[tokio::test]
async fn www_before_a_domain_never_reaches_the_default_domains_link() {
    let app = TestApp::new().await;
    app.add_domain("inn.example.net").await;
    app.add_domain("www.bar.example.net").await;
    app.create_alias("menu", "https://example.com/default")
        .await;
    app.create_alias("own", URL).await;
    app.create(
        json!({"alias": "menu", "domain": "inn.example.net", "url": "https://example.com/inn"}),
    )
    .await;
    app.create(
        json!({"alias": "menu", "domain": "www.bar.example.net", "url": "https://example.com/bar"}),
    )
    .await;

    for (host, page) in [
        ("www.inn.example.net", "inn"),
        ("WWW.Inn.example.net.:443", "inn"),
        ("bar.example.net", "bar"),
        ("www.s.example.com", "default"),
    ] {
        let reply = app.visit_with("/menu", &[("Host", host)]).await;
        assert_eq!(
            reply.location(),
            format!("https://example.com/{page}"),
            "{host}"
        );
    }
    app.visit_with("/own", &[("Host", "www.inn.example.net")])
        .await
        .expect(404);
}

#[tokio::test]
async fn what_clings_to_an_address_does_not_lose_its_link() {
    let app = TestApp::new().await;
    for alias in [
        "indirim", "ışık", "İzmir", "offer", "agenda", "promo", "a&b",
    ] {
        app.create_alias(alias, &format!("https://example.com/?to={}", alias.len()))
            .await;
    }
    let visits = [
        ("/İndirim", "7"),
        ("/İNDİRİM", "7"),
        ("/Işık", "7"),
        ("/IŞIK.", "7"),
        ("/izmir", "6"),
        ("/offer،", "5"),
        ("/offer؟)", "5"),
        ("/offer।", "5"),
        ("/agenda\u{200B}", "6"),
        ("/\u{FEFF}age\u{AD}nda.\u{200E}", "6"),
        ("/ｐｒｏｍｏ", "5"),
        ("/promo&utm_source=mail", "5&utm_source=mail"),
        ("/promo&a=%2B&b=2?c=3", "5&a=%2B&b=2&c=3"),
        ("/promo%3Futm_source%3Dmail%23top", "5&utm_source=mail"),
        ("/agenda&amp;a=1&amp;b=2", "6&a=1&b=2"),
        ("/a&b&c=1", "3&c=1"),
    ];
    for (path, query) in visits {
        assert_eq!(
            app.visit(path).await.location(),
            format!("https://example.com/?to={query}"),
            "{path}"
        );
    }
    assert_eq!(app.clicks_and_bots("promo").await, (4, 0));
    app.visit("/promo&more").await.expect(404);
}

#[tokio::test]
async fn a_looser_match_needs_an_exact_miss_and_a_single_link() {
    let app = TestApp::new().await;
    for alias in ["promo", "promo&x=1", "ılık", "İlik", "İlİk"] {
        app.create_alias(alias, &format!("https://example.com/{}", alias.len()))
            .await;
    }
    assert_eq!(
        app.visit("/promo&x=1").await.location(),
        "https://example.com/9"
    );
    app.visit("/ilik").await.expect(404);

    app.create(json!({"alias": "secret", "url": URL, "password": "sesame"}))
        .await;
    assert!(!app.visit("/secret\u{200B}").await.expect(200).shows(URL));
}

#[tokio::test]
async fn invisible_characters_around_a_destination_are_trimmed() {
    let app = TestApp::new().await;
    let cases = [
        (
            "https://example.com/plan.pdf\u{200B}",
            "https://example.com/plan.pdf",
        ),
        (
            "\u{202A}\u{FEFF} https://example.com/a\u{202C}\u{A0}",
            "https://example.com/a",
        ),
        (
            "https://example.com/❤\u{FE0F}",
            "https://example.com/%E2%9D%A4%EF%B8%8F",
        ),
    ];
    for (pasted, stored) in cases {
        assert_eq!(
            app.try_create(json!({"url": pasted})).await.json["url"],
            stored
        );
    }
}

#[tokio::test]
async fn a_query_is_added_only_where_the_scheme_has_one() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.schemes = "https,tel,geo,mailto,exampleapp".parse().unwrap()
    })
    .await;
    let cases = [
        ("tel:+15555550100", ""),
        ("tel://5550100", ""),
        ("geo:52.5,13.4", ""),
        ("mailto:a@example.com", "?utm_source=tv&fbclid=AbC123"),
        ("exampleapp://open", "?utm_source=tv&fbclid=AbC123"),
    ];
    for (url, added) in cases {
        let code = app
            .create(json!({"url": url, "utm": {"source": "tv"}}))
            .await;
        assert_eq!(
            app.visit(&format!("/{code}?fbclid=AbC123"))
                .await
                .location(),
            format!("{url}{added}")
        );
    }
}

#[tokio::test]
async fn a_script_can_follow_an_unguarded_link() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "limited", "url": URL, "maxClicks": 9}))
        .await;
    let origin = ("Origin", "https://app.example.net");
    // The second header sends the request down the other of the server's two paths.
    for headers in [&[origin][..], &[origin, ("Connection", "close")]] {
        assert_eq!(
            app.visit_with("/x", headers)
                .await
                .expect(302)
                .header("access-control-allow-origin"),
            "*"
        );
        assert_eq!(
            app.visit_with("/limited", headers)
                .await
                .expect(302)
                .header("access-control-allow-origin"),
            ""
        );
    }

    let preflight = app
        .anonymous(Method::OPTIONS, "/x")
        .header("Access-Control-Request-Method", "GET");
    assert_eq!(
        Reply::to(preflight)
            .await
            .expect(204)
            .header("access-control-allow-origin"),
        "*"
    );
    assert_eq!(app.clicks_and_bots("x").await, (2, 0));
}

#[tokio::test]
async fn a_domain_is_named_as_it_was_added_or_printed() {
    let app = TestApp::new().await;
    app.add_domain("alt.example.net:8443").await;
    for domain in [
        "alt.example.net:8443",
        "alt.example.net",
        "https://alt.example.net:8443/",
    ] {
        let link = app
            .try_create(json!({"url": URL, "domain": domain}))
            .await
            .expect(201);
        assert_eq!(link.json["domain"], "alt.example.net");
    }
    app.try_create(json!({"url": URL, "domain": "alt.example.net:9"}))
        .await
        .expect_problem(422, "domain: unknown_domain");
}

#[tokio::test]
async fn two_urls_or_a_mistyped_scheme_never_make_a_link() {
    let app = TestApp::new().await;
    let several = [
        "https://a.example/x https://b.example/y",
        "https://a.example/?x=1, http://b.example",
        "https://a.example/x and https://b.example/y",
        "https://a.example/x;https://b.example/y",
        "https://a.example/xhttps://b.example/y",
        "https://a.example/https://a.example/",
        "https://a.example/x www.b.example",
    ];
    for url in several {
        app.try_create(json!({"url": url}))
            .await
            .expect_problem(422, "url: several_urls");
    }
    for url in [
        "https://https//example.com/x",
        "https://https://example.com",
        "https://htps//example.com",
    ] {
        app.try_create(json!({"url": url}))
            .await
            .expect_problem(422, "url: mistyped_scheme");
    }

    let single = [
        "https://archive.example/2020/https://example.com/",
        "https://a.example/?next=https://b.example&all=https://c.example,https://d.example",
        "https://a.example/?text=Look%20https://b.example",
    ];
    for url in single {
        assert_eq!(app.try_create(json!({"url": url})).await.json["url"], url);
    }
    app.create(json!({"url": "https://a.example/share?text=Look at https://b.example"}))
        .await;
}

#[tokio::test]
async fn a_short_url_as_an_alias_names_its_domain() {
    let app = TestApp::new().await;
    app.add_domain("go.example.com").await;
    let link = app.try_create(json!({"url": URL, "alias": "go.example.com/poster", "aliases": ["s.example.com/flyer"]})).await;
    assert_eq!(link.json["shortUrl"], "https://go.example.com/poster");
    assert_eq!(link.json["aliases"], json!(["https://s.example.com/flyer"]));

    let elsewhere =
        json!({"url": URL, "alias": "https://go.example.com/b", "domain": "s.example.com"});
    app.try_create(elsewhere)
        .await
        .expect_problem(422, "alias: alias_on_other_domain");
}

#[tokio::test]
async fn a_search_finds_short_urls_international_hosts_and_words_without_their_accents() {
    let app = TestApp::new().await;
    app.add_domain("main.example.org").await;
    app.create(
        json!({"alias": "Rota", "domain": "main.example.org", "url": URL, "aliases": ["서울"]}),
    )
    .await;
    app.create(json!({"alias": "other", "url": URL, "title": "Rota of main.example.org"}))
        .await;
    app.create_alias("garden", "https://gärtnerei.example/preise")
        .await;
    app.create(json!({"alias": "cv", "url": URL, "title": "Résumé, Łódź"}))
        .await;
    app.create(json!({"alias": "cafe", "url": URL, "title": "Creme"}))
        .await;

    let searches = [
        ("https://main.example.org/Rota", "Rota"),
        ("main.example.org/rota?qr", "Rota"),
        ("https://main.example.org/%EC%84%9C%EC%9A%B8", "Rota"),
        ("main.example.org/Ro", "Rota"),
        ("gärtnerei", "garden"),
        ("gartner", "garden"),
        ("https://gärtnerei.example/preise", "garden"),
        ("xn--grtnerei-0za", "garden"),
        ("resume", "cv"),
        ("résumé", "cv"),
        ("lodz", "cv"),
        ("café", "cafe"),
        ("crème", "cafe"),
    ];
    for (search, code) in searches {
        let query = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("q", search)
            .finish();
        assert_eq!(app.listed(&query).await, [code], "{search}");
    }
    assert!(
        app.stranger()
            .await
            .listed("q=main.example.org/Rota")
            .await
            .is_empty()
    );
}
