//! What the editor shows beside its form, and the slips that it catches.

use serde_json::json;

use crate::support::{PASSWORD, TestApp, URL, logo};

const EDITOR: &str = "links/edit?code=x";

#[tokio::test]
async fn the_preview_shows_the_link_as_it_will_be_and_makes_nothing() {
    let app = TestApp::new().await;
    let form = [
        ("do", "save"),
        ("step", "preview"),
        ("url", "bücher.example/größe#top"),
        ("alias", "서울"),
        ("utm.source", "tv"),
    ];
    let page = app.send("links/new", &form).await.expect(200);
    let preview = page.parts("<aside", "</aside>")[0];
    for part in [
        "https://s.example.com/서울",
        "https://bücher.example/größe?utm_source=tv#top",
        "<svg",
    ] {
        assert!(preview.contains(part), "{part} is not in {preview}");
    }
    assert!(app.listed("").await.is_empty());
}

#[tokio::test]
async fn the_preview_draws_the_qr_code_in_the_saved_style() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL})).await;
    let style = json!({"color": "#123456", "logoUrl": app.upload(logo()).await});
    app.put("/api/qr-style", style).await.expect(200);
    let page = app.open(EDITOR).await.expect(200);
    let preview = page.parts("<aside", "</aside>")[0];
    assert!(preview.contains("#123456") && preview.contains("<image "));
}

#[tokio::test]
async fn a_link_can_be_edited_although_its_qr_code_does_not_fit_the_saved_style() {
    let app = TestApp::new().await;
    let alias = "long".repeat(15);
    app.create(json!({"alias": alias, "url": URL})).await;
    let style = json!({"size": 80});
    app.put("/api/qr-style", style).await.expect(200);
    let page = app.open(&format!("links/edit?code={alias}")).await;
    let page = page.expect(200);
    let preview = page.parts("<aside", "</aside>")[0];
    assert!(preview.contains("banner caution") && !preview.contains("<svg"));
}

#[tokio::test]
async fn a_duplicate_has_the_options_and_the_password_but_not_the_aliases() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "aliases": ["second-name"], "title": "Original", "password": "sesame"})).await;
    let duplicate = "links/new?duplicate=s.example.com/x";
    let page = app.open(duplicate).await;
    assert!(page.text.contains(r#"value="Original""#) && !page.shows("second-name"));

    app.send(
        duplicate,
        &[("do", "save"), ("url", URL), ("alias", "copy")],
    )
    .await
    .expect(303);
    app.visit("/copy").await.expect(200);
    assert_eq!(
        app.submit("/copy", "password=sesame", &[]).await.location(),
        URL
    );
    app.send(
        duplicate,
        &[
            ("do", "save"),
            ("url", URL),
            ("alias", "open"),
            ("removePassword", "on"),
        ],
    )
    .await
    .expect(303);
    app.visit("/open").await.expect(302);
}

#[tokio::test]
async fn a_host_never_ends_up_within_an_alias_by_accident() {
    let app = TestApp::new().await;
    app.add_domain("go.example.com").await;
    let create = async |alias| {
        app.send(
            "links",
            &[
                ("do", "create"),
                ("url", URL),
                ("domain", "s.example.com"),
                ("alias", alias),
            ],
        )
        .await
    };
    assert!(
        create("go.example.com/poster")
            .await
            .location()
            .ends_with("new=go.example.com%2Fposter")
    );
    assert!(
        create("other.example.com/poster")
            .await
            .expect(422)
            .shows("is not a domain here")
    );
    assert!(
        create("s.example.com/node.js/docs")
            .await
            .location()
            .ends_with("new=s.example.com%2Fnode.js%2Fdocs")
    );

    for url in ["https//example.com/x", "a.example/x b.example/y"] {
        app.send("links", &[("do", "create"), ("url", url)])
            .await
            .expect(422);
    }
}

#[tokio::test]
async fn what_cannot_work_is_not_accepted_in_silence() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "password": "first", "rules": [{"when": {"city": ["Graz"]}, "url": URL}]})).await;
    let both = [
        ("do", "save"),
        ("version", "1"),
        ("url", URL),
        ("password", "second"),
        ("removePassword", "on"),
    ];
    assert!(
        app.send(EDITOR, &both)
            .await
            .expect(422)
            .shows("Do only one of these")
    );
    assert!(
        app.open("links?new=s.example.com/x")
            .await
            .parts("card fresh", "</section>")[0]
            .contains("matches nobody")
    );

    for colours in [
        "color=fff&background=000",
        "color=eee&background=transparent",
    ] {
        app.get(&format!("/api/links/x/qr?{colours}"))
            .await
            .expect_problem(422, "color: light_on_dark");
    }
    app.edit("x", json!({"password": "third"}))
        .await
        .expect(200);
    assert!(
        app.open("links/history?code=x")
            .await
            .shows("<ins>changed</ins>")
    );
}

#[tokio::test]
async fn names_in_other_scripts_are_shown_and_saved_as_people_read_them() {
    let app = TestApp::new().await;
    app.add_domain("bücher.example").await;
    app.create(json!({"alias": "서울", "domain": "bücher.example", "url": "https://gärtnerei.example/größe"})).await;
    let list = app.open("links").await;
    assert!(
        list.text.contains(">bücher.example/서울<")
            && list.text.contains("https://gärtnerei.example/größe")
    );
    let file = app
        .open("links/qr?code=서울&domain=bücher.example&format=png")
        .await;
    assert_eq!(
        file.header("content-disposition"),
        "attachment; filename*=UTF-8''qr-%EC%84%9C%EC%9A%B8.png"
    );
}

#[tokio::test]
async fn a_form_that_outlives_its_session_is_sent_on_after_signing_in() {
    let app = TestApp::new().await;
    let ed = app.member("ed@example.com", "editor").await;
    ed.remove("/api/sessions/current").await.expect(204);
    let held = ed
        .send(
            "links/new",
            &[
                ("do", "save"),
                ("url", URL),
                ("alias", "kept"),
                ("title", "A & B"),
            ],
        )
        .await
        .expect(401);
    let unsent = held.hidden("unsentForm").replace("&#38;", "&");

    let with_password = |password| {
        [
            ("email", "ed@example.com"),
            ("password", password),
            ("unsentForm", &unsent),
        ]
    };
    assert!(
        ed.send("links/new", &with_password("not the password"))
            .await
            .expect(401)
            .shows("kept")
    );
    let signed_in = ed
        .send("links/new", &with_password(PASSWORD))
        .await
        .expect(307);
    let session = ed.with_key(
        signed_in
            .cookie("hoplet_session")
            .trim_start_matches("hoplet_session="),
    );
    session
        .send(
            signed_in.location().trim_start_matches("/app/1/"),
            &with_password(PASSWORD),
        )
        .await
        .expect(303);

    let link = app.get("/api/links/kept").await.expect(200).json;
    assert_eq!(
        (&link["title"], &link["hasPassword"]),
        (&json!("A & B"), &json!(false))
    );
}
