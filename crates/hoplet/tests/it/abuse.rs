//! Interstitials, previews, reports and blocks.

use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn a_preview_shows_the_destination_as_text_and_counts_no_click() {
    let app = TestApp::new().await;
    app.create_alias("x", "https://bücher.example/<script>\"")
        .await;
    for path in ["/x+", "/X%2B", "/x+)."] {
        let page = app.visit(path).await.expect(200);
        assert!(
            page.shows("<b>xn--bcher-kva.example</b>")
                && page.shows("/-/report?link=")
                && !page.shows("<script>")
        );
    }
    assert_eq!(app.clicks_and_bots("x").await, (0, 0));
    app.visit("/unknown+").await.expect(404);
    app.delete("x").await;
    app.visit("/x+").await.expect(410);
}

#[tokio::test]
async fn an_interstitial_comes_from_the_link_or_its_domain_and_also_stands_before_a_fallback() {
    let app = TestApp::new().await;
    let fallback = "https://example.org/later";
    app.create(json!({"url": URL, "alias": "x", "interstitial": true, "expiresAt": "2026-02-01T00:00:00Z", "fallbackUrl": fallback})).await;
    app.create_alias("y", URL).await;
    assert!(app.visit("/x").await.expect(200).shows(URL));
    assert_eq!(app.submit("/x", "", &[]).await.expect(303).location(), URL);
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));

    app.visit("/y").await.expect(302);
    app.patch(
        "/api/admin/domains/s.example.com",
        json!({"interstitial": true}),
    )
    .await
    .expect(200);
    app.visit("/y").await.expect(200);
    app.travel_to("2026-02-01T00:00:00Z").await;
    assert!(app.visit("/x").await.expect(200).shows(fallback));
}

#[tokio::test]
async fn a_report_reaches_the_queue_and_blocking_the_link_resolves_it() {
    let app = TestApp::new().await;
    let eve = app.user("eve@example.com").await;
    eve.create_alias("x", "https://evil.example/").await;
    let form =
        "link=https://s.example.com/X%2B&reason=phishing&details=It+asks+for+my+PIN&contact=";
    app.submit("/-/report", form, &[]).await.expect(303);
    assert!(
        app.submit("/-/report", &form.replace("/X", "/y"), &[])
            .await
            .expect(404)
            .shows("It asks for my PIN")
    );
    eve.edit("x", json!({"url": URL})).await.expect(200);

    let report = app.get("/api/admin/reports").await.json["reports"][0].take();
    let seen = [
        &report["details"],
        &report["url"],
        &report["link"]["url"],
        &report["author"],
    ];
    assert_eq!(
        seen,
        [
            "It asks for my PIN",
            "https://evil.example/",
            URL,
            "eve@example.com"
        ]
    );
    for _ in 0..25 {
        app.post("/api/reports", json!({"link": "x", "reason": "spam"}))
            .await
            .expect(204);
    }
    app.block("link", "s.example.com/x").await;
    assert_eq!(
        app.get("/api/admin/reports").await.json["reports"],
        json!([])
    );
    assert_eq!(
        app.get("/api/admin/reports?status=resolved").await.json["reports"]
            .as_array()
            .unwrap()
            .len(),
        20
    );
}

#[tokio::test]
async fn each_kind_of_block_reaches_warm_caches_on_every_node_and_can_be_lifted() {
    let app = TestApp::new().await;
    let eve = app.stranger().await;
    let other = app.second_node().await;
    eve.create(json!({"alias": "x", "url": "https://www.evil.example/", "fallbackUrl": URL}))
        .await;
    app.create_alias("y", URL).await;
    let statuses = async || {
        let here = app.visit("/x").await.status;
        other.node.resolver.follow_changes().await.unwrap();
        [
            here,
            other.visit("/x").await.status,
            other.visit("/y").await.status,
            eve.at(&other).get("/api/me").await.status,
        ]
    };
    for (kind, target, key_status) in [
        ("link", "x", 200),
        ("domain", "Evil.example", 200),
        ("user", "stranger@example.com", 403),
    ] {
        assert_eq!(statuses().await, [302, 302, 302, 200]);
        let id = app.block(kind, target).await;
        assert_eq!(app.block(kind, target).await, id);
        eve.delete("x").await;
        eve.post("/api/links/x/restore", "").await;
        assert_eq!(statuses().await, [410, 410, 302, key_status], "{kind}");
        assert!(!app.visit("/x+").await.expect(410).shows("evil"));
        app.remove(&format!("/api/admin/blocks/{id}"))
            .await
            .expect(204);
    }
    for (kind, target) in [
        ("domain", "https://evil.example/"),
        ("network", "10.0.0.0/33"),
        ("user", "nobody@example.com"),
        ("host", "x"),
    ] {
        app.post("/api/admin/blocks", json!({"kind": kind, "target": target}))
            .await
            .expect(422);
    }
}

#[tokio::test]
async fn a_denied_network_gets_nothing_but_the_probes() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.policy.denied_networks = "192.0.2.0/24".parse().unwrap()
    })
    .await;
    app.create_alias("x", URL).await;
    app.block("network", "2001:db8::/32").await;
    for (address, status) in [
        ("192.0.2.9", 403),
        ("::ffff:192.0.2.9", 403),
        ("2001:db8::1", 403),
        ("198.51.100.1", 302),
    ] {
        app.visit_with("/x", &[("X-Forwarded-For", address)])
            .await
            .expect(status);
    }
    app.visit_with("/api/openapi.json", &[("X-Forwarded-For", "192.0.2.9")])
        .await
        .expect(403);
    app.visit_with("/healthz", &[("X-Forwarded-For", "192.0.2.9")])
        .await
        .expect(200);
}

#[tokio::test]
async fn whoever_last_set_the_destination_answers_for_a_link() {
    let app = TestApp::with_link().await;
    let eve = app.member("eve@example.com", "editor").await;
    let twin = eve
        .try_create(json!({"url": URL, "reuse": true}))
        .await
        .code();
    eve.edit("x", json!({"url": "https://evil.example/"}))
        .await
        .expect(200);
    app.block("user", "eve@example.com").await;
    app.visit("/x").await.expect(410);
    app.edit("x", json!({"url": URL})).await.expect(200);
    app.visit("/x").await.expect(302);

    let reused = app
        .try_create(json!({"url": URL, "reuse": true}))
        .await
        .expect(201)
        .code();
    assert!(
        reused != twin
            && app
                .try_create(json!({"url": URL, "reuse": true}))
                .await
                .code()
                == reused
    );
}
