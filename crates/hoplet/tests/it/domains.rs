//! What a domain answers besides its links.

use serde_json::json;

use crate::support::{TestApp, URL};

const GO: &[(&str, &str)] = &[("Host", "xn--bcher-kva.example")];

#[tokio::test]
async fn each_domain_has_its_own_front_page_unknown_codes_and_files_also_under_a_base_path() {
    for base in ["", "/go"] {
        let app = TestApp::new().await;
        let apple = json!({"applinks": {"details": []}});
        let android = json!([{"relation": ["x"]}]);
        let domain = json!({
            "domain": format!("https://bücher.example{base}"), "rootUrl": URL, "notFoundUrl": "https://example.com/lost",
            "robotsTxt": "User-agent: *\nDisallow: /\n", "appleAppSiteAssociation": apple, "assetLinks": android,
        });
        app.post("/api/admin/domains", domain).await.expect(201);
        app.create(json!({"alias": "gone", "url": URL, "domain": "bücher.example"}))
            .await;
        app.remove("/api/links/gone?domain=xn--bcher-kva.example")
            .await
            .expect(204);
        let get = async |path: &str| app.visit_with(path, GO).await;

        for root in ["/", &format!("{base}/")] {
            assert_eq!(get(root).await.location(), URL);
        }
        let unknown = get(&format!("{base}/unknown?a=1")).await.expect(302);
        assert_eq!(
            [unknown.location(), unknown.header("cache-control")],
            ["https://example.com/lost", "private, no-store"]
        );
        get(&format!("{base}/gone")).await.expect(410);
        assert!(get("/robots.txt").await.text.contains("Disallow"));
        for (name, file) in [
            ("apple-app-site-association", apple),
            ("assetlinks.json", android),
        ] {
            let served = get(&format!("/.well-known/{name}")).await;
            assert_eq!(
                (served.header("content-type"), &served.json),
                ("application/json", &file)
            );
            app.visit(&format!("/.well-known/{name}")).await.expect(404);
        }
        app.visit("/unknown").await.expect(404);
        assert!(app.visit("/robots.txt").await.text.contains("Allow: /"));

        app.patch(
            "/api/admin/domains/xn--bcher-kva.example",
            json!({"notFoundUrl": null}),
        )
        .await
        .expect(200);
        get(&format!("{base}/unknown")).await.expect(404);
        get("/").await.expect(302);
    }
}

#[tokio::test]
async fn a_wrong_domain_is_named_and_changes_nothing() {
    let app = TestApp::new().await;
    app.block("domain", "bad.example").await;
    for (field, value, cause) in [
        ("domain", json!("go example"), "domain: invalid_domain"),
        (
            "rootUrl",
            json!("https://go.example"),
            "rootUrl: own_front_page",
        ),
        (
            "notFoundUrl",
            json!("https://go.example/lost"),
            "notFoundUrl: own_short_url",
        ),
        (
            "notFoundUrl",
            json!("https://bad.example/"),
            "notFoundUrl: domain_blocked",
        ),
        (
            "rootUrl",
            json!("javascript:1"),
            "rootUrl: scheme_never_allowed",
        ),
        ("assetLinks", json!("[]"), "assetLinks: not_a_json_array"),
        (
            "assetLinks",
            json!([[]]),
            "assetLinks: not_a_list_of_objects",
        ),
        (
            "robotsTxt",
            json!("x".repeat(20_000)),
            "robotsTxt: too_large",
        ),
    ] {
        let mut domain = json!({"domain": "go.example"});
        domain[field] = value;
        app.post("/api/admin/domains", domain)
            .await
            .expect_problem(422, cause);
    }
    assert_eq!(
        app.get("/api/domains").await.json["domains"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[tokio::test]
async fn a_proxy_is_told_which_hosts_may_have_a_certificate() {
    let app = TestApp::with(|settings| settings.node.roles = "api".parse().unwrap()).await;
    app.add_domain("bücher.example").await;
    let redirect = app
        .second_node_with(|settings| settings.node.roles = "redirect".parse().unwrap())
        .await;
    for (query, status) in [
        ("domain=S.example.com", 200),
        ("domain=xn--bcher-kva.example", 200),
        ("domain=a.s.example.com", 404),
        ("", 400),
    ] {
        for node in [&app, &redirect] {
            node.visit(&format!("/-/certificate?{query}"))
                .await
                .expect(status);
        }
    }
}
