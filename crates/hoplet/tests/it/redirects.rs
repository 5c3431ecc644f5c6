use reqwest::Method;
use serde_json::json;

use crate::support::{Reply, TestApp, URL};

#[tokio::test]
async fn a_redirect_is_uncached_unless_its_link_says_otherwise() {
    let app = TestApp::new().await;
    for (status, cache_seconds, expected) in [
        (None, None, (302, "private, no-store")),
        (Some(301), None, (301, "private, no-store")),
        (Some(307), Some(0), (307, "private, no-store")),
        (Some(308), Some(600), (308, "public, max-age=600")),
    ] {
        let code = app
            .create(json!({"url": URL, "redirectStatus": status, "cacheSeconds": cache_seconds}))
            .await;
        let reply = app.visit(&format!("/{code}")).await;
        assert_eq!((reply.status, reply.header("cache-control")), expected);
    }
}

#[tokio::test]
async fn a_form_never_reaches_the_destination() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "redirectStatus": 307}))
        .await;
    assert_eq!(
        Reply::to(app.anonymous(Method::POST, "/x").body("a=b"))
            .await
            .expect(303)
            .location(),
        URL
    );
    Reply::to(app.anonymous(Method::PUT, "/x"))
        .await
        .expect(405);
}

#[tokio::test]
async fn pages_are_never_cached_and_repeat_nothing_from_the_request() {
    let app = TestApp::new().await;
    let page = app.visit("/%3Cscript%3Emarker").await.expect(404);
    assert_eq!(
        [page.header("content-type"), page.header("cache-control")],
        ["text/html; charset=utf-8", "private, no-store"]
    );
    assert!(page.text.contains("No link here") && !page.text.contains("marker"));
}

#[tokio::test]
async fn no_url_is_built_from_the_host_header() {
    let app = TestApp::new().await;
    let create = app
        .signed(Method::POST, "/api/links")
        .header("Host", "other.example");
    let link = Reply::to(create.body(json!({"url": URL, "alias": "x"}).to_string())).await;
    assert_eq!(link.json["shortUrl"], "https://s.example.com/x");
    app.visit_with("/x", &[("Host", "other.example")])
        .await
        .expect(302);
}

#[tokio::test]
async fn everything_works_under_a_base_path() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.policy.public_url = "https://example.com/go/".parse().unwrap()
    })
    .await;
    let link = app
        .post("/go/api/links", json!({"url": URL, "alias": "go/x"}))
        .await
        .expect(201);

    assert_eq!(link.json["shortUrl"], "https://example.com/go/go/x");
    assert_eq!(
        app.get("/go/api/openapi.json").await.json["servers"][0]["url"],
        "https://example.com/go"
    );
    for (path, status) in [
        ("/go/go/x", 302),
        ("/go/x", 404),
        ("/gogo/x", 404),
        ("/go", 200),
        ("/go/healthz", 200),
        ("/healthz", 200),
    ] {
        app.visit(path).await.expect(status);
    }
    app.edit("go%2Fx", json!({})).await.expect(404);
    app.get("/go/api/links?limit=0").await.expect(422);
}

#[tokio::test]
async fn uncached_links_that_are_loaded_together_each_get_their_own_answer() {
    let app = TestApp::new().await;
    let link = |number| json!({"url": format!("{URL}/{number}"), "alias": format!("n{number}"), "aliases": [format!("also{number}")]});
    app.post(
        "/api/batch/links",
        json!({"links": Vec::from_iter((0..40).map(link))}),
    )
    .await
    .expect(200);
    app.database
        .execute("UPDATE links SET guards = 'damaged' WHERE code = 'n7'")
        .await;

    let paths =
        (0..45).flat_map(|number| ["n", "also"].map(|start| (number, format!("/{start}{number}"))));
    let visits = paths.map(async |(number, path)| (number, app.visit(&path).await));
    for (number, visit) in futures_util::future::join_all(visits).await {
        match number {
            7 => {
                visit.expect(503);
            }
            0..40 => assert_eq!(visit.location(), format!("{URL}/{number}")),
            _ => {
                visit.expect(404);
            }
        }
    }
}
