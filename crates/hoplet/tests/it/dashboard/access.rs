//! Who gets in, and who sees and changes what.

use std::time::Duration;

use hoplet_web::Brand;
use serde_json::json;

use crate::support::{PASSWORD, TestApp, URL};

/// The status for a viewer, an editor and an owner. An administrator who owns the workspace gets
/// every page.
const PAGES: &str = "
    links                                     200 200 200
    links/new                                 200 200 200
    links/edit?code=x                         200 200 200
    links/qr?code=x                           200 200 200
    links/new?kind=page                       200 200 200
    links/edit?code=x&kind=page               200 200 200
    links/campaign                            200 200 200
    links/misprints                           403 200 200
    settings/channels                         200 200 200
    settings/images                           200 200 200
    links/history?code=x                      200 200 200
    links/revert?code=x&version=1             403 200 200
    stats                                     200 200 200
    stats?code=x&range=all                    200 200 200
    stats/clicks                              200 200 200
    stats/figures                             200 200 200
    live                                      200 200 200
    account                                   200 200 200
    settings/workspace                        200 200 200
    settings/members                          200 200 200
    settings/keys                             200 200 200
    settings/domains                          200 200 200
    settings/tags                             200 200 200
    settings/export                           403 403 200
    settings/shares                           403 200 200
    settings/webhooks                         403 403 200
    settings/audit                            403 403 200
    settings/domains/edit?host=s.example.com  403 403 403
    admin/users                               403 403 403
    admin/quotas                              403 403 403
    admin/reports                             403 403 403
    admin/blocks                              403 403 403
    admin/audit                               403 403 403
    admin/health                              403 403 403
";

#[tokio::test]
async fn every_page_answers_every_role_as_expected_in_every_language() {
    let app = TestApp::with_link().await;
    app.visit("/x").await;
    app.node.pipeline.flush().await.unwrap();
    let mut members = Vec::new();
    for role in ["viewer", "editor", "owner"] {
        members.push(app.member(&format!("{role}@example.com"), role).await);
    }
    let administrator = app.member("root@example.com", "owner").await;
    let stranger = app.user("eve@example.com").await;
    let id = administrator.me().await["user"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    app.patch(
        &format!("/api/admin/users/{id}"),
        json!({"administrator": true}),
    )
    .await
    .expect(200);

    for row in PAGES
        .trim()
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
    {
        let page = row[0];
        let path = format!("/app/1/{}", row[0]);
        assert!(
            app.visit(&path)
                .await
                .expect(303)
                .location()
                .starts_with("/-/sign-in?next=%2Fapp%2F1%2F")
        );
        assert!(!stranger.open(page).await.expect(403).shows(URL));
        for (member, status) in members.iter().zip(&row[1..]) {
            assert_eq!(
                member.open(page).await.status.to_string(),
                *status,
                "{page}"
            );
        }
        for language in ["en", "zh", "ru"] {
            app.visit_with(
                &path,
                &[
                    ("Cookie", &administrator.cookie()),
                    ("Accept-Language", language),
                ],
            )
            .await
            .expect(200);
        }
    }
    members[0]
        .send("links", &[("do", "delete"), ("link", "s.example.com/x")])
        .await
        .expect(403);
    app.visit("/x").await.expect(302);
}

#[tokio::test]
async fn a_form_from_another_site_does_nothing_and_other_domains_have_no_dashboard() {
    let app = TestApp::with_link().await;
    let cookie = app.member("ada@example.com", "owner").await.cookie();
    for foreign in [
        ("Sec-Fetch-Site", "cross-site"),
        ("Sec-Fetch-Site", "same-site"),
        ("Origin", "https://evil.example"),
    ] {
        app.submit(
            "/app/1/links",
            "do=delete&link=s.example.com/x",
            &[("Cookie", &cookie), foreign],
        )
        .await
        .expect(403);
    }
    app.visit_with(
        "/app/1/links?do=delete&link=s.example.com/x",
        &[("Cookie", &cookie)],
    )
    .await
    .expect(200);
    app.visit("/x").await.expect(302);
    app.add_domain("go.example").await;
    app.visit_with(
        "/app/1/links",
        &[("Cookie", &cookie), ("Host", "go.example")],
    )
    .await
    .expect(404);
}

#[tokio::test]
async fn one_set_up_link_makes_one_administrator_who_sees_the_first_links() {
    let app = TestApp::with_link().await;
    let link = async || {
        format!(
            "/-/set-up?token={}",
            app.node
                .app
                .accounts
                .create_set_up_token()
                .await
                .unwrap()
                .unwrap()
        )
    };
    let old = link().await;
    app.pass(Duration::from_hours(25));
    app.visit(&old).await.expect(410);

    let one = link().await;
    let other = link().await;
    let form = |name| format!("email={name}@example.com&password={PASSWORD}");
    assert!(
        app.submit(&one, "email=ada@example.com&password=short", &[])
            .await
            .expect(422)
            .shows("ada@example.com")
    );
    let ada = form("ada");
    let bob = form("bob");
    let (first, second) = tokio::join!(app.submit(&one, &ada, &[]), app.submit(&other, &bob, &[]));
    let (won, lost) = if first.status == 303 {
        (first, second)
    } else {
        (second, first)
    };
    lost.expect(410);
    let session = app.with_key(won.header("set-cookie").split(['=', ';']).nth(1).unwrap());
    assert_eq!(
        app.visit_with("/app", &[("Cookie", &session.cookie())])
            .await
            .location(),
        "/app/1/links"
    );
    assert!(session.open("links").await.expect(200).shows(URL));
    assert!(
        session
            .open("admin/health")
            .await
            .expect(200)
            .shows("Answers")
    );
    assert_eq!(
        app.node.app.accounts.create_set_up_token().await.unwrap(),
        None
    );
}

#[tokio::test]
async fn visitors_get_their_language_and_the_operators_name_and_logo_on_every_domain() {
    let folder = tempfile::tempdir().unwrap();
    let [logo, large] = ["logo.PNG", "large.png"].map(|name| folder.path().join(name));
    std::fs::write(&logo, "a picture")
        .and_then(|()| std::fs::write(&large, [0; 70_000]))
        .unwrap();
    assert!(
        Brand::named(String::new())
            .with_logo(&large)
            .err()
            .unwrap()
            .contains("the limit is")
    );
    let brand = Brand::named("A & <B>".into()).with_logo(&logo).unwrap();
    let app = TestApp::with(|settings| settings.web.brand = brand).await;
    app.add_domain("https://go.example/s").await;

    let page = app
        .visit_with(
            "/s/absent",
            &[("Host", "go.example"), ("Accept-Language", "de, ru;q=0.5")],
        )
        .await
        .expect(404);
    assert_eq!(
        page.parts("<title>", "</title>"),
        ["Такой ссылки нет · A &#38; &#60;B&#62;"]
    );
    let image = app
        .visit_with(
            page.parts("<img src=\"", "\"")[0],
            &[("Host", "go.example")],
        )
        .await
        .expect(200);
    assert_eq!(
        (image.header("content-type"), image.text.as_str()),
        ("image/png", "a picture")
    );
}

#[tokio::test]
async fn the_abuse_queue_shows_every_destination_then_and_now() {
    let app = TestApp::new().await;
    let rules = json!([{"when": {"device": ["mobile"]}, "url": "https://phishing.example/"}]);
    app.create(json!({"alias": "x", "url": URL, "rules": rules, "forwardPath": true}))
        .await;
    let visited = format!("https://s.example.com/x/login/{}?next=1", "a".repeat(600));
    app.post(
        "/api/reports",
        json!({"link": visited, "reason": "phishing"}),
    )
    .await
    .expect(204);
    app.edit(
        "x",
        json!({"rules": null, "fallbackUrl": "https://later.example/"}),
    )
    .await
    .expect(200);

    let report = &app.get("/api/admin/reports").await.json["reports"][0];
    assert_eq!(
        report["destinations"][1],
        json!({"field": "rules[0].url", "url": "https://phishing.example/"})
    );
    assert_eq!(
        report["currentDestinations"][1]["url"],
        "https://later.example/"
    );
    let administrator = app.member("root@example.com", "owner").await;
    let id = administrator.me().await["user"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    app.patch(
        &format!("/api/admin/users/{id}"),
        json!({"administrator": true}),
    )
    .await
    .expect(200);
    let page = administrator.open("admin/reports").await;
    for destination in [
        "https://phishing.example/",
        "https://later.example/",
        "https://example.com/page/login/a",
    ] {
        assert!(page.shows(destination), "{destination}");
    }
}
