//! Screening destinations against the operator's lists.

use std::fs;

use serde_json::json;

use crate::support::{Installation, TestApp, URL};

async fn expect_refusal(app: &TestApp, url: &str, cause: &str) {
    let refusal = app
        .try_create(json!({"url": url}))
        .await
        .expect_problem(422, cause);
    assert_eq!(
        (refusal.code().as_str(), &refusal.json["field"]),
        ("destination_refused", &json!("url"))
    );
    app.try_create(json!({"url": URL, "fallbackUrl": url}))
        .await
        .expect_problem(422, &format!("fallbackUrl: {cause}"));
    app.edit("x", json!({"url": url}))
        .await
        .expect_problem(422, cause);
}

#[tokio::test]
async fn the_lists_of_domains_hold_with_subdomains_and_in_any_spelling() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.policy.allowed_domains = "example.com, bücher.example".parse().unwrap();
        settings.app.kernel.policy.denied_domains = "users.example.com".parse().unwrap();
    })
    .await;
    app.create_alias("x", "https://shop.BÜCHER.example/").await;
    expect_refusal(&app, "https://a.USERS.example.com./", "domain_blocked").await;
    expect_refusal(&app, "https://ｕsers。example.com/", "domain_blocked").await;
    expect_refusal(
        &app,
        "https://example.com.evil.example/",
        "domain_not_allowed",
    )
    .await;
    assert_eq!(app.database.count("links").await, 1);
}

#[tokio::test]
async fn disguises_and_our_own_short_urls_are_refused() {
    let app = TestApp::with_link().await;
    app.post("/api/admin/domains", json!({"domain": "bücher.example"}))
        .await
        .expect(201);
    for url in [
        "https://bank.example@evil.example/",
        "http://:pin@evil.example",
    ] {
        expect_refusal(&app, url, "user_before_host").await;
    }
    for url in [
        "http://S.example.com./%78",
        "https://s.example.com/api/../not-yet",
        "https://xn--bcher-kva.example/api",
        "https://s.example.com/-/sign-in?next=x",
    ] {
        expect_refusal(&app, url, "own_short_url").await;
    }
    for url in [
        "https://example.com/@ada?to=a@b",
        "https://s.example.com/api/openapi.json",
        "https://s.example.com:8443/x",
    ] {
        app.create(json!({"url": url})).await;
    }
}

#[tokio::test]
async fn existing_links_follow_the_threat_list_as_it_changes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let app =
        TestApp::with(|settings| settings.app.abuse.threat_files = vec![file.path().into()]).await;
    app.create_alias("x", "https://www.evil.example/login")
        .await;
    app.create_alias("y", "https://files.example/bad.exe").await;
    app.create_alias("z", "https://files.example/good.pdf")
        .await;
    let statuses_with = async |list: &[u8]| {
        fs::write(&file, list).unwrap();
        app.run_job("reload threat lists").await;
        [
            app.visit("/x").await.status,
            app.visit("/y").await.status,
            app.visit("/z").await.status,
        ]
    };
    assert_eq!(statuses_with(b"# empty").await, [302, 302, 302]);
    let list =
        b"0.0.0.0 evil.example\n\"1\",\"2026-01-01\",\"http://files.example/bad.exe\",\"online\"";
    assert_eq!(statuses_with(list).await, [410, 410, 302]);
    for broken in [&b"<html>\n<h1>Bad gateway</h1>"[..], b"\xFF\xFEe\0", b""] {
        assert_eq!(statuses_with(broken).await, [410, 410, 302]);
    }
    expect_refusal(&app, "https://evil.example", "on_threat_list").await;

    let edited = app
        .edit("x", json!({"title": "Still editable"}))
        .await
        .expect(200)
        .json;
    assert_eq!(
        [&edited["state"], &edited["blockedFor"]],
        ["blocked", "threat"]
    );
    app.edit("x", json!({"url": URL})).await.expect(200);
    assert_eq!(statuses_with(b"evil.example").await, [302, 302, 302]);
}

#[tokio::test]
async fn commands_are_screened_too_and_a_missing_list_stops_the_start() {
    let installation = Installation::migrated().await;
    for (arguments, cause) in [
        (
            ["shorten", URL, "--denied-domains", "example.com"],
            "has blocked",
        ),
        (
            ["shorten", URL, "--threat-lists", "missing.txt"],
            "HOPLET_THREAT_LISTS: cannot use missing.txt",
        ),
        (
            ["shorten", URL, "--denied-domains", "https://example.com/"],
            "HOPLET_DENIED_DOMAINS",
        ),
    ] {
        let output = installation.run(&arguments);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}
