//! Hosts in a file that are not the importer's own.

use serde_json::json;

use crate::support::{Installation, TestApp, URL, eventually};

const BITLY: &str = "Link,Custom Link,Destination URL\n\
    bit.ly/3xYz,bit.ly/Fair,https://example.com/fair\n\
    bit.ly/taken,,https://example.com/other\n";

#[tokio::test]
async fn a_public_shortener_never_becomes_a_domain() {
    let app = TestApp::new().await;
    let report = app.try_import("", BITLY).await.expect(200);
    assert_eq!(report.json["summary"]["newDomains"], json!([]));
    assert!(report.shows("bit.ly belongs to a public shortener"));
    assert_eq!(
        app.visit("/Fair").await.location(),
        "https://example.com/fair"
    );
    app.create(json!({"url": "https://bit.ly/elsewhere"})).await;

    app.try_import("domain=bit.ly", BITLY)
        .await
        .expect_problem(422, "public_shortener");
    for host in ["TinyURL.com", "https://www.bit.ly", "mine.short.gy"] {
        app.post("/api/admin/domains", json!({"domain": host}))
            .await
            .expect_problem(422, "public_shortener");
    }
    app.add_domain("rabbit.ly").await;
}

#[tokio::test]
async fn links_move_off_a_domain_that_was_added_by_mistake() {
    let installation = Installation::new().await;
    let server = installation.serve(&[]).await;
    server
        .import("", BITLY.replace("bit.ly", "old.example"))
        .await;
    // Release 0.1.0 registered the host itself.
    installation
        .database
        .execute("UPDATE domains SET host = 'bit.ly', url = 'https://bit.ly' WHERE id <> 1")
        .await;
    server.create(json!({"alias": "taken", "url": URL})).await;
    // Another domain has the server read them all again.
    server
        .post("/api/admin/domains", json!({"domain": "go.example"}))
        .await
        .expect(201);
    server
        .edit(
            "3xYz?domain=bit.ly",
            json!({"tags": ["fair"], "maxClicks": 5}),
        )
        .await
        .expect(200);
    server
        .visit_with("/Fair", &[("Host", "bit.ly")])
        .await
        .expect(302);

    let remove = |options: &[&str]| {
        let output = installation.run(&[&["domain", "remove", "bit.ly"], options].concat());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(remove(&["--yes"]).contains("--move-to"));
    assert!(remove(&["--move-to", "127.0.0.1"]).contains("Move 2 links"));
    let moved = remove(&["--move-to", "127.0.0.1", "--yes"]);
    let new_address = moved
        .lines()
        .find(|line| line.starts_with("https://bit.ly/taken is now "))
        .unwrap();
    let new_path = &new_address[new_address.rfind('/').unwrap()..];

    eventually("the removal arrives", async || {
        server
            .try_create(json!({"url": "https://bit.ly/x"}))
            .await
            .status
            == 201
    })
    .await;
    assert_eq!(server.listed("tag=fair&q=fair").await, ["3xYz"]);
    assert_eq!(server.link("3xYz").await["remainingClicks"], 4);
    for (path, url) in [
        ("/Fair", "https://example.com/fair"),
        ("/taken", URL),
        (new_path, "https://example.com/other"),
    ] {
        assert_eq!(server.visit(path).await.location(), url);
    }
    server
        .visit_with("/taken", &[("Host", "bit.ly")])
        .await
        .expect(410);
    server
        .post("/api/links/3xYz/revert", json!({"version": 1}))
        .await
        .expect(200);
    assert!(!installation.output(&["domain", "list"]).contains("bit.ly"));
}

#[tokio::test]
async fn a_domain_that_is_added_again_gives_out_none_of_its_earlier_codes() {
    let installation = Installation::migrated().await;
    installation.output(&["domain", "add", "go.example"]);
    let shorten = [
        "shorten",
        URL,
        "--domain",
        "go.example",
        "--alias",
        "poster",
    ];
    installation.output(&shorten);
    installation.output(&[
        "domain",
        "remove",
        "go.example",
        "--move-to",
        "127.0.0.1",
        "--yes",
    ]);
    installation.output(&["domain", "add", "go.example"]);
    assert!(String::from_utf8_lossy(&installation.run(&shorten).stderr).contains("is taken"));
}
