//! Versions, `If-Match`, and editing many links at once.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Client, Reply, TestApp, URL};

async fn send_if(client: &Client, method: Method, path: &str, tag: &str, body: Value) -> Reply {
    Reply::to(
        client
            .signed(method, &format!("/api/links/{path}"))
            .header("If-Match", tag)
            .body(body.to_string()),
    )
    .await
}

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[name].clone())
        .collect()
}

#[tokio::test]
async fn every_change_is_kept_with_who_and_when_and_any_version_can_come_back() {
    let app = TestApp::new().await;
    let rules = json!([{"when": {"os": ["iOS"]}, "url": URL}]);
    let first = app
        .try_create(
            json!({"alias": "x", "url": URL, "aliases": ["y"], "rules": rules, "password": "open sesame"}),
        )
        .await
        .json;
    app.travel_to("2026-01-11T00:00:00Z").await;
    let editor = app.member("editor@example.com", "editor").await;
    let edit =
        json!({"url": "https://example.com/new", "aliases": null, "rules": null, "password": null});
    for _ in 0..2 {
        assert_eq!(editor.edit("x", edit.clone()).await.header("etag"), "\"2\"");
    }
    app.delete("x").await.expect(204);
    app.post("/api/links/x/restore", "").await.expect(200);

    let mut reverted = app
        .post("/api/links/x/revert", json!({"version": 1}))
        .await
        .expect(200)
        .json;
    (reverted["version"], reverted["updatedAt"]) = (1.into(), first["updatedAt"].clone());
    assert_eq!(reverted, first);
    app.submit("/y", "password=open+sesame", &[])
        .await
        .expect(303);

    let history = app.get("/api/links/x/history").await;
    let versions = &history.json["versions"];
    assert_eq!(
        column(versions, "action"),
        json!(["revert", "restore", "delete", "edit", "create"])
    );
    assert_eq!(
        [&versions[3]["email"], &versions[3]["time"]],
        ["editor@example.com", "2026-01-11T00:00:00Z"]
    );
    assert_eq!(
        versions[3]["changes"]["url"],
        json!({"from": URL, "to": "https://example.com/new"})
    );
    assert_eq!(
        versions[3]["changes"]["aliases"],
        json!({"from": ["y"], "to": []})
    );
    assert!(!history.shows("argon2"));
    for (query, page, next) in [
        ("limit=4", json!([5, 4, 3, 2]), json!("1")),
        ("cursor=1", json!([1]), json!(null)),
    ] {
        let history = app.get(&format!("/api/links/x/history?{query}")).await.json;
        assert_eq!(
            [
                &column(&history["versions"], "version"),
                &history["nextCursor"]
            ],
            [&page, &next]
        );
    }
    assert_eq!(
        app.post("/api/links/x/revert", json!({"version": 3}))
            .await
            .json["url"],
        "https://example.com/new"
    );
    for version in [0, 7, u64::MAX] {
        app.post("/api/links/x/revert", json!({"version": version}))
            .await
            .expect_problem(422, "version: out_of_range (1 to 6)");
    }
}

#[tokio::test]
async fn a_revert_drops_a_guard_or_an_alias_only_by_choice() {
    let app = TestApp::with_link().await;
    let later = json!({"url": "https://example.com/new", "password": "sesame", "maxClicks": 9, "aliases": ["y"]});
    app.edit("x", later).await.expect(200);
    let revert = async |request| {
        app.post("/api/links/x/revert", request)
            .await
            .expect(200)
            .json
    };

    assert_eq!(revert(json!({"version": 1})).await["maxClicks"], 9);
    app.visit("/x").await.expect(200);
    assert_eq!(
        app.submit("/y", "password=sesame", &[]).await.location(),
        URL
    );

    app.edit("x", json!({"password": "changed", "visibility": "private"}))
        .await
        .expect(200);
    assert_eq!(revert(json!({"version": 2})).await["visibility"], "private");
    app.edit("x", json!({"visibility": "public"}))
        .await
        .expect(200);
    app.submit("/x", "password=sesame", &[]).await.expect(403);

    revert(json!({"version": 1, "dropGuards": true})).await;
    assert_eq!(app.visit("/y").await.location(), URL);
    revert(json!({"version": 1, "dropAliases": true})).await;
    app.visit("/y").await.expect(410);
}

#[tokio::test]
async fn a_revert_is_screened_and_the_sweep_takes_the_history() {
    let app = TestApp::with_link().await;
    app.edit("x", json!({"url": "https://other.example/"}))
        .await
        .expect(200);
    app.block("domain", "example.com").await;
    app.post("/api/links/x/revert", json!({"version": 1}))
        .await
        .expect_problem(422, "domain_blocked");

    app.delete("x").await.expect(204);
    app.travel_to("2027-01-01T00:00:00Z").await;
    app.sweep().await;
    assert_eq!(app.database.count("link_versions").await, 0);
}

#[tokio::test]
async fn of_editors_who_saw_the_same_version_only_one_succeeds() {
    let app = TestApp::with_link().await;
    let nodes = [&app, &app.second_node().await];
    let tag = app.get("/api/links/x").await.header("etag").to_owned();
    let edits = (0..8).map(|number| {
        send_if(
            nodes[number % 2],
            Method::PATCH,
            "x",
            &tag,
            json!({"title": number.to_string()}),
        )
    });
    let mut statuses: Vec<_> = join_all(edits)
        .await
        .iter()
        .map(|reply| reply.status)
        .collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 412, 412, 412, 412, 412, 412, 412]);

    send_if(&app, Method::DELETE, "x", &tag, json!({}))
        .await
        .expect_problem(412, "link_changed (2)");
    send_if(&app, Method::POST, "x/revert", &tag, json!({"version": 1}))
        .await
        .expect(412);
    send_if(
        &app,
        Method::POST,
        "../batch/links/delete",
        &tag,
        json!({"links": ["x"]}),
    )
    .await
    .expect_problem(422, "If-Match: version_in_batch");
    for (tag, status) in [
        ("nonsense", 412),
        ("W/\"2\"", 200),
        ("\"1\", \"2\"", 200),
        ("2", 200),
        ("*", 200),
    ] {
        send_if(&app, Method::PATCH, "x", tag, json!({}))
            .await
            .expect(status);
    }
}

#[tokio::test]
async fn many_links_are_edited_deleted_and_restored_with_a_result_each() {
    let app = TestApp::new().await;
    app.add_domain("go.example").await;
    let batch = json!({"links": vec![json!({"url": URL, "tags": ["old", "kept"]}); 120]});
    let mut links = column(
        &column(
            &app.post("/api/batch/links", batch).await.json["results"],
            "link",
        ),
        "code",
    )
    .as_array()
    .unwrap()
    .clone();
    app.create(json!({"alias": "far", "domain": "go.example", "url": URL}))
        .await;
    let theirs = app.stranger().await.create(json!({"url": URL})).await;
    links.extend([
        links[0].clone(),
        "https://go.example/far".into(),
        "unknown".into(),
        theirs.into(),
    ]);
    let statuses = |reply: Reply| {
        column(&reply.expect(200).json["results"], "status")
            .as_array()
            .unwrap()[119..]
            .to_vec()
    };

    let changes = json!({"title": "Sale", "addTags": ["New", "KEPT"], "removeTags": ["OLD"]});
    assert_eq!(
        statuses(
            app.patch(
                "/api/batch/links",
                json!({"links": links, "changes": changes})
            )
            .await
        ),
        [200, 200, 200, 404, 404]
    );
    let link = app
        .get(&format!("/api/links/{}", links[0].as_str().unwrap()))
        .await
        .json;
    assert_eq!(
        [&link["tags"], &link["version"]],
        [&json!(["kept", "New"]), &json!(2)]
    );
    assert_eq!(app.listed("q=sale&tag=new&limit=1000").await.len(), 121);

    let one_alias = json!({"links": links, "changes": {"aliases": ["only-one"]}});
    assert_eq!(
        statuses(app.patch("/api/batch/links", one_alias).await),
        [409, 200, 200, 404, 404]
    );
    assert_eq!(
        statuses(
            app.post("/api/batch/links/delete", json!({"links": links}))
                .await
        ),
        [200, 404, 200, 404, 404]
    );
    app.visit("/only-one").await.expect(410);
    assert_eq!(
        statuses(
            app.post("/api/batch/links/restore", json!({"links": links}))
                .await
        ),
        [200, 200, 200, 404, 404]
    );
    app.visit("/only-one").await.expect(302);
    app.post(
        "/api/batch/links/delete",
        json!({"links": vec!["x"; 1_001]}),
    )
    .await
    .expect_problem(422, "batch_size (1 to 1000)");
}
