//! Private links, on the default domain and on others.

use hoplet_domain::limits;
use serde_json::json;

use crate::support::{Client, TestApp, URL};

const ADA: &str = "ada@example.com";
const OTHER_DOMAIN: (&str, &str) = ("Host", "go.example");

fn cookie(session: &Client) -> String {
    format!("theme=dark; hoplet_session={}", session.key)
}

/// What the browser asks of the other domain after the sign-in page.
async fn path_with_ticket(session: &Client, code: &str) -> String {
    let page = format!("/-/sign-in?next=https://go.example/{code}%3Fa=1");
    let onward = session
        .visit_with(&page, &[("Cookie", &cookie(session))])
        .await
        .expect(303);
    onward
        .location()
        .strip_prefix("https://go.example")
        .unwrap()
        .into()
}

#[tokio::test]
async fn only_members_and_allowed_users_get_in() {
    let app = TestApp::new().await;
    let ada = app.user(ADA).await;
    let eve = app.user("eve@example.com").await;
    let other = app.second_node().await;
    let viewer = app.member("viewer@example.com", "viewer").await;
    app.create(json!({"url": URL, "alias": "x", "visibility": "private", "allowedUsers": ["ADA@example.com"]})).await;

    let anonymous = app.visit("/x").await.expect(401);
    assert!(
        anonymous.header("www-authenticate") == "Bearer"
            && anonymous.shows("signInFor")
            && !anonymous.shows(URL)
    );
    app.with_key("hop_unknown").get("/x").await.expect(401);
    assert!(!eve.get("/x").await.expect(403).shows(URL));
    eve.get("/x+").await.expect(403);
    viewer
        .with_key(&viewer.key)
        .new_key(json!({}))
        .await
        .get("/x")
        .await
        .expect(403);
    for allowed in [
        &*app,
        &viewer,
        &ada.new_key(json!({})).await,
        &ada.at(&other),
    ] {
        assert_eq!(allowed.get("/x").await.location(), URL);
    }
    app.visit_with("/x", &[("Cookie", &cookie(&ada))])
        .await
        .expect(302);

    app.edit("x", json!({"allowedUsers": null}))
        .await
        .expect(200);
    other.node.resolver.follow_changes().await.unwrap();
    ada.at(&other).get("/x").await.expect(403);
    app.database.hide("users").await;
    app.get("/x").await.expect(503);
}

#[tokio::test]
async fn a_ticket_opens_one_link_on_another_domain_once() {
    let app = TestApp::new().await;
    let ada = app.user(ADA).await;
    let eve = app.user("eve@example.com").await;
    app.post("/api/admin/domains", json!({"domain": "go.example"}))
        .await
        .expect(201);
    for (alias, confirm) in [("x", false), ("y", true)] {
        let link = json!({"url": URL, "domain": "go.example", "alias": alias, "confirm": confirm, "visibility": "private", "allowedUsers": [ADA]});
        app.create(link).await;
    }
    let visit = async |path: &str| app.visit_with(path, &[OTHER_DOMAIN]).await;
    let page = visit("/x").await.expect(401);
    assert!(page.text.contains(r#"value="https://go.example/x""#));
    let pressed = app
        .submit("/x", "signInFor=https://go.example/x", &[OTHER_DOMAIN])
        .await;
    assert_eq!(
        pressed.expect(303).location(),
        "https://s.example.com/-/sign-in?next=https%3A%2F%2Fgo.example%2Fx"
    );

    let path = path_with_ticket(&ada, "x").await;
    visit(&path.replace("/x", "/y")).await.expect(401);
    app.with_key(path.rsplit('=').next().unwrap())
        .get("/api/me")
        .await
        .expect(401);
    assert_eq!(visit(&path).await.location(), format!("{URL}?a=1"));
    visit(&path).await.expect(401);
    visit(&path_with_ticket(&eve, "x").await).await.expect(403);

    let path = path_with_ticket(&ada, "y").await;
    visit(&path).await.expect(200);
    app.submit(&path, "", &[OTHER_DOMAIN]).await.expect(303);
    let path = path_with_ticket(&ada, "x").await;
    app.pass(limits::TICKET_LIFETIME);
    app.node.resolver.follow_changes().await.unwrap();
    visit(&path).await.expect(401);
    for own_page in ["/-/sign-in", "/api/me", "/metrics"] {
        visit(own_page).await.expect(404);
    }
}

#[tokio::test]
async fn an_address_opens_a_private_link_only_once_somebody_has_vouched_for_it() {
    let app =
        TestApp::with(|settings| settings.app.accounts.sign_up = hoplet_service::SignUp::Open)
            .await;
    let account = json!({"email": "ceo@example.com", "password": crate::support::PASSWORD});
    let session = app.post("/api/users", account).await.expect(201).token();
    let user = format!(
        "/api/admin/users/{}",
        app.with_key(&session).me().await["user"]["id"]
            .as_str()
            .unwrap()
    );
    let link = json!({"alias": "x", "url": URL, "visibility": "private", "allowedUsers": ["ceo@example.com"]});
    app.try_create(link.clone())
        .await
        .expect_problem(422, "unverified_user");

    app.patch(&user, json!({"verified": true}))
        .await
        .expect(200);
    app.create(link).await;
    let visit = async || {
        app.visit_with("/x", &[("Authorization", &format!("Bearer {session}"))])
            .await
    };
    assert_eq!(visit().await.location(), URL);
    // A link from release 0.1.0 can name an address that is not verified.
    app.patch(&user, json!({"verified": false}))
        .await
        .expect(200);
    visit().await.expect(403);
}
