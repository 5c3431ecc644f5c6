//! Several names for one link, and forwarding the rest of the path.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{TestApp, URL};

const GO: &[(&str, &str)] = &[("Host", "go.example")];

async fn campaign() -> TestApp {
    let app = TestApp::new().await;
    app.add_domain("go.example").await;
    app.create(json!({"alias": "x", "url": URL, "aliases": ["Print", "print", "X", "https://go.example/größe/1"]})).await;
    app
}

#[tokio::test]
async fn all_names_lead_to_one_link_with_one_set_of_statistics() {
    let app = campaign().await;
    let abroad = "https://go.example/gr%C3%B6%C3%9Fe/1";
    for path in ["/x", "/x", "/x", "/PRINT", "/print)."] {
        assert_eq!(app.visit(path).await.location(), URL);
    }
    assert_eq!(
        app.visit_with("/gr%C3%B6%C3%9Fe/1", GO).await.location(),
        URL
    );
    app.visit_with("/print", GO).await.expect(404);
    let link = app.get("/api/links/print").await.json;
    assert_eq!(
        [&link["code"], &link["aliases"]],
        [&json!("x"), &json!(["Print", abroad])]
    );
    assert_eq!(
        [app.listed("").await, app.listed("q=prin").await],
        [["x"], ["x"]]
    );

    let by_name = json!([{"value": "x", "clicks": 3}, {"value": "Print", "clicks": 2}, {"value": abroad, "clicks": 1}]);
    for _ in 0..2 {
        assert_eq!(app.stats("x", "").await["breakdowns"]["alias"], by_name);
        assert_eq!(
            app.stats("gr%C3%B6%C3%9Fe%2F1", "domain=go.example").await["clicks"],
            6
        );
        assert_eq!(
            app.get("/api/stats").await.json["breakdowns"]["alias"],
            by_name
        );
        for (filter, clicks) in [
            ("x", 3),
            ("print", 2),
            ("x&alias=print", 5),
            ("https://go.example/größe/1", 1),
        ] {
            assert_eq!(
                app.get(&format!("/api/stats?alias={filter}")).await.json["clicks"],
                clicks,
                "{filter}"
            );
        }
        app.roll_up().await;
    }
    assert_eq!(
        app.raw_clicks()
            .await
            .iter()
            .filter(|click| click["alias"] == "Print" && click["code"] == "x")
            .count(),
        2
    );

    app.edit("x", json!({"aliases": null})).await.expect(200);
    assert_eq!(app.stats("x", "").await["breakdowns"]["alias"], by_name);
    assert_eq!(app.stats("x", "alias=x").await["clicks"], 3);
}

#[tokio::test]
async fn equal_names_on_two_domains_are_counted_apart() {
    let app = campaign().await;
    app.create(json!({"alias": "x", "domain": "go.example", "url": URL, "aliases": ["Print"]}))
        .await;
    for (path, host, times) in [
        ("/x", &[][..], 1),
        ("/print", &[], 4),
        ("/x", GO, 3),
        ("/print", GO, 2),
    ] {
        join_all((0..times).map(|_| app.visit_with(path, host))).await;
    }
    assert_eq!(
        app.stats("x", "domain=go.example").await["breakdowns"]["alias"][1],
        json!({"value": "Print", "clicks": 2})
    );
    let rows = app.get("/api/stats").await.json["breakdowns"]["alias"].take();
    for (index, name) in [
        "Print",
        "https://go.example/x",
        "https://go.example/Print",
        "x",
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(rows[index], json!({"value": name, "clicks": 4 - index}));
        assert_eq!(
            app.get(&format!("/api/stats?alias={name}")).await.json["clicks"],
            4 - index
        );
    }
}

#[tokio::test]
async fn a_revert_brings_back_no_name_on_a_domain_that_was_taken_away() {
    let app = campaign().await;
    app.edit(
        "x",
        json!({"removeAliases": ["https://go.example/größe/1"]}),
    )
    .await
    .expect(200);
    app.patch("/api/admin/domains/go.example", json!({"workspaces": []}))
        .await
        .expect(200);
    app.post("/api/links/x/revert", json!({"version": 1}))
        .await
        .expect_problem(422, "domain_not_granted");
}

#[tokio::test]
async fn a_deleted_link_ends_the_paths_that_it_forwarded_and_no_others() {
    let app = TestApp::new().await;
    for (alias, forwards) in [("docs", true), ("docs/old", true), ("docs/plain", false)] {
        app.create(json!({"alias": alias, "aliases": [format!("{alias}2")], "url": URL, "forwardPath": forwards})).await;
    }
    app.post(
        "/api/batch/links/delete",
        json!({"links": ["docs/old", "docs/plain"]}),
    )
    .await
    .expect(200);
    for _deleted_and_then_swept in 0..2 {
        for (name, status) in [("old", 410), ("old2", 410), ("plain", 302), ("plain2", 302)] {
            app.visit(&format!("/docs/{name}/page"))
                .await
                .expect(status);
        }
        app.travel_to("2027-01-01T00:00:00Z").await;
        app.sweep().await;
    }
}

#[tokio::test]
async fn a_change_reaches_every_name_on_every_node_and_a_name_never_changes_its_link() {
    let app = campaign().await;
    let second = app.second_node().await;
    let answers = async || {
        second.node.resolver.follow_changes().await.unwrap();
        let here = app.visit("/print").await;
        let there = second.visit("/print").await;
        assert_eq!(
            (here.status, here.location()),
            (there.status, there.location())
        );
        (here.status, here.location().to_owned())
    };
    assert_eq!(answers().await, (302, URL.into()));
    app.edit("print", json!({"url": "https://example.com/new"}))
        .await
        .expect(200);
    assert_eq!(answers().await.1, "https://example.com/new");

    app.edit("x", json!({"aliases": []})).await.expect(200);
    assert_eq!(answers().await.0, 410);
    app.try_create(json!({"alias": "print", "url": URL}))
        .await
        .expect(409);
    assert_eq!(
        app.edit("x", json!({"aliases": ["PRINT"]})).await.json["aliases"],
        json!(["Print"])
    );
    assert_eq!(answers().await.0, 302);

    app.delete("x").await.expect(204);
    assert_eq!(answers().await.0, 410);
    app.travel_to("2027-01-01T00:00:00Z").await;
    app.sweep().await;
    assert_eq!(answers().await.0, 410);
    app.try_create(json!({"url": URL, "aliases": ["print"]}))
        .await
        .expect(409);
}

#[tokio::test]
async fn a_wrong_or_taken_name_is_named_and_changes_nothing() {
    let app = campaign().await;
    app.create_alias("y", URL).await;
    app.post(
        "/api/admin/domains",
        json!({"domain": "theirs.example", "workspaces": []}),
    )
    .await
    .expect(201);
    for (alias, status, cause) in [
        ("print", 409, "aliases: alias_taken ('print')"),
        ("api", 422, "aliases[1]: reserved_alias ('api')"),
        ("", 422, "aliases[1]: empty"),
        (
            "https://unknown.example/a",
            422,
            "aliases[1]: unknown_domain (\"unknown.example\")",
        ),
        (
            "https://theirs.example/a",
            422,
            "aliases[1]: domain_not_granted (theirs.example)",
        ),
        ("https://go.example/a?b", 422, "not_a_short_url"),
    ] {
        let aliases = json!(["free", alias]);
        app.try_create(json!({"url": URL, "aliases": aliases}))
            .await
            .expect_problem(status, cause);
        app.edit("y", json!({"title": "T", "aliases": aliases}))
            .await
            .expect_problem(status, cause);
    }
    app.try_create(json!({"url": URL, "aliases": ["free"], "reuse": true}))
        .await
        .expect_problem(422, "reuse: combined_with_alias");
    app.visit("/free").await.expect(404);
    assert_eq!(app.get("/api/links/y").await.json["version"], 1);

    let racing =
        join_all((0..10).map(|_| app.try_create(json!({"url": URL, "aliases": ["free"]})))).await;
    assert_eq!(racing.iter().filter(|reply| reply.status == 201).count(), 1);
}

#[tokio::test]
async fn guards_and_blocks_hold_for_every_name() {
    let app = campaign().await;
    app.edit("x", json!({"maxClicks": 2})).await.expect(200);
    for (path, status) in [("/print", 302), ("/x", 302), ("/print", 410), ("/x", 410)] {
        app.visit(path).await.expect(status);
    }
    app.edit("x", json!({"maxClicks": null})).await.expect(200);
    app.stranger()
        .await
        .get("/api/links/print")
        .await
        .expect(404);
    app.block("link", "print").await;
    app.visit("/x").await.expect(410);
}

#[tokio::test]
async fn the_rest_of_the_path_is_forwarded_as_it_came() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "docs", "aliases": ["d/v2"], "url": "https://example.com/m?v=1#top", "forwardPath": true})).await;
    app.create_alias("docs/api", URL).await;
    for (path, location) in [
        ("/docs/", "https://example.com/m?v=1#top"),
        (
            "/DOCS/a%2Fb/%C3%A9%3F/c++?x",
            "https://example.com/m/a%2Fb/%C3%A9%3F/c++?v=1&x#top",
        ),
        ("/d/v2/a/", "https://example.com/m/a/?v=1#top"),
        (
            "/docs//evil.example",
            "https://example.com/m//evil.example?v=1#top",
        ),
        ("/docs/api/", URL),
        ("/docs/api/v3", "https://example.com/m/api/v3?v=1#top"),
        ("/x/more", ""),
    ] {
        assert_eq!(app.visit(path).await.location(), location, "{path}");
    }
    for rest in [
        "../admin",
        "a/%2e%2e/%2E%2E/admin",
        "..%2fadmin",
        "..\\admin",
    ] {
        let answer = app
            .exchange(format!("GET /docs/{rest} HTTP/1.0\r\n\r\n").as_bytes())
            .await;
        assert!(answer.starts_with("HTTP/1.0 404"), "{rest}: {answer}");
    }
    app.visit(&format!("/docs/{}", "a".repeat(300)))
        .await
        .expect(302);
    app.visit(&format!("/docs/{}", "a".repeat(5_000)))
        .await
        .expect(414);

    app.edit("docs", json!({"confirm": true})).await.expect(200);
    assert_eq!(app.visit("/docs/a%20b?c").await.expect(200).location(), "");
    assert_eq!(
        app.submit("/docs/a%20b", "", &[]).await.location(),
        "https://example.com/m/a%20b?v=1#top"
    );
}

#[tokio::test]
async fn forwarding_neither_loops_nor_lets_another_workspace_catch_its_visitors() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "home", "url": "https://s.example.com/", "forwardPath": true}))
        .await;
    app.visit("/home/home/home").await.expect(410);

    let stranger = app.stranger().await;
    let own = stranger.create(json!({"url": URL})).await;
    stranger
        .try_create(json!({"alias": "HOME/login", "url": URL}))
        .await
        .expect_problem(409, "alias_shares_forwarded_paths");
    stranger
        .edit(&own, json!({"aliases": ["home/a/b"]}))
        .await
        .expect_problem(409, "alias_shares_forwarded_paths");
    app.create_alias("home/login", URL).await;

    app.create_alias("Team/wiki", URL).await;
    stranger
        .try_create(json!({"alias": "team", "url": URL, "forwardPath": true}))
        .await
        .expect(409);
    stranger.create_alias("team", URL).await;
    stranger
        .edit("team", json!({"forwardPath": true}))
        .await
        .expect_problem(409, "forwardPath: alias_shares_forwarded_paths ('team')");
}
