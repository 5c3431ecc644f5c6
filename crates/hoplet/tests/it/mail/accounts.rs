//! Invitations, forgotten passwords and confirmed addresses.

use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::future::join_all;
use hoplet_service::SignUp;
use serde_json::json;

use super::Mailing;
use crate::support::{Client, PASSWORD, Reply, TestApp};

const NEW_PASSWORD: &str = "another long password";

async fn ask_for_reset(client: &Client, email: &str) -> Reply {
    client
        .post("/api/password-reset-requests", json!({"email": email}))
        .await
}

async fn invite(client: &Client, email: &str) -> bool {
    let invitation = client
        .post(
            "/api/invitations",
            json!({"role": "editor", "email": email}),
        )
        .await;
    invitation.expect(201).json["mailed"].as_bool().unwrap()
}

async fn sign_up(app: &TestApp, email: &str) -> Client {
    let session = app
        .post("/api/users", json!({"email": email, "password": PASSWORD}))
        .await;
    app.with_key(&session.expect(201).token())
}

#[tokio::test]
async fn without_smtp_nothing_is_queued_or_offered() {
    let app = TestApp::new().await;
    assert!(!invite(&app, "ada@example.com").await);
    ask_for_reset(&app, "ada@example.com")
        .await
        .expect_problem(409, "mail_not_set_up");
    assert!(!app.visit("/-/sign-in").await.shows("forgot-password"));
    assert_eq!(app.database.count("mails").await, 0);
}

#[tokio::test]
async fn a_mailed_invitation_lets_its_reader_in_and_its_text_stays_text() {
    let app = Mailing::new().await;
    let name = "Tea & <cake>";
    app.patch("/api/workspace", json!({"name": name}))
        .await
        .expect(200);
    assert!(invite(&app, "ada@example.com").await);
    let mail = app.one_mail("ada@example.com").await;
    assert_eq!(mail.subject, "You are invited to Hoplet");
    assert!(
        mail.text.contains(name)
            && mail
                .text
                .contains("https://s.example.com/-/invitation?token=")
    );

    let account =
        json!({"email": "ada@example.com", "password": PASSWORD, "invitation": mail.token()});
    app.post("/api/users", account).await.expect(201);
    assert!(app.mails().await.is_empty());
}

#[tokio::test]
async fn a_reset_link_goes_only_to_an_account_and_the_answer_does_not_tell() {
    let app = Mailing::new().await;
    app.user("ada@example.com").await;
    let in_russian = [("Accept-Language", "ru")];
    let ask = async |name: &str| {
        let page = app
            .submit(
                "/-/forgot-password",
                &format!("email={name}%40example.com"),
                &in_russian,
            )
            .await;
        page.expect(200).text.replace(name, "")
    };
    let (known, unknown) = tokio::join!(ask("ada"), ask("eve"));
    assert_eq!(known.replace("eve", ""), unknown.replace("ada", ""));

    let mail = app.one_mail("ada@example.com").await;
    assert_eq!(mail.subject, "Новый пароль для Hoplet");
    let reset = json!({"token": mail.token(), "password": NEW_PASSWORD});
    app.post("/api/password-resets", &reset).await.expect(201);
    app.post("/api/password-resets", &reset).await.expect(410);
}

#[tokio::test]
async fn a_mailed_reset_link_does_not_go_round_the_second_factor() {
    let app = Mailing::new().await;
    app.user("ada@example.com").await;
    let factor = r#"{"salt":"00","pending_for":null}"#;
    app.database
        .execute(&format!("UPDATE users SET second_factor = '{factor}'"))
        .await;
    ask_for_reset(&app, "ada@example.com").await.expect(202);
    let mail = app.one_mail("ada@example.com").await;
    let reset = json!({"token": mail.token(), "password": NEW_PASSWORD});
    app.post("/api/password-resets", reset).await.expect(401);
}

#[tokio::test]
async fn nobody_can_flood_an_address_or_use_up_its_reset_links() {
    let app = Mailing::new().await;
    app.user("ada@example.com").await;
    for answer in join_all((0..12).map(|_| ask_for_reset(&app, "ada@example.com"))).await {
        answer.expect(202);
    }
    let mails = app.mails().await;
    assert_eq!(mails.len(), 5);
    let reset = json!({"token": mails[0].token(), "password": NEW_PASSWORD});
    app.post("/api/password-resets", reset).await.expect(201);

    let mut mailed = Vec::new();
    for _ in 0..6 {
        mailed.push(invite(&app, "bob@example.com").await);
    }
    assert_eq!(mailed, [true, true, true, true, true, false]);
    app.pass(Duration::from_hours(24));
    assert!(invite(&app, "bob@example.com").await);
}

#[tokio::test]
async fn only_the_accounts_own_session_confirms_its_address() {
    let app = Mailing::with(|settings| settings.app.accounts.sign_up = SignUp::Open).await;
    let ada = sign_up(&app, "ada@example.com").await;
    let mail = app.one_mail("ada@example.com").await;
    let token = json!({"token": mail.token()});
    let page = app
        .visit(&format!("/-/confirm?token={}", mail.token()))
        .await;
    assert!(page.location().contains("/-/sign-in?next="));
    let other = app.user("bob@example.com").await;
    other
        .post("/api/me/address/confirm", &token)
        .await
        .expect_problem(403, "confirmation_for_other_user");
    assert_eq!(ada.me().await["user"]["verified"], false);

    for _ in 0..2 {
        ada.post("/api/me/address/confirm", &token)
            .await
            .expect(204);
    }
    assert_eq!(ada.me().await["user"]["verified"], true);
}

#[tokio::test]
async fn a_stranger_who_has_signed_up_cannot_have_mail_sent_to_others() {
    let app = Mailing::with(|settings| settings.app.accounts.sign_up = SignUp::Open).await;
    let eve = sign_up(&app, "eve@example.com").await;
    let workspace = eve
        .post("/api/workspaces", json!({"name": "Cheap pills"}))
        .await
        .id();
    assert!(!invite(&eve.in_workspace(&workspace), "ada@example.com").await);
    app.one_mail("eve@example.com").await;
}

#[tokio::test]
async fn a_refused_address_holds_up_no_other_mail_and_is_given_up() {
    let app = Mailing::new().await;
    invite(&app, "nobody@example.com").await;
    app.pass(Duration::from_secs(1));
    invite(&app, "ada@example.com").await;
    app.one_mail("ada@example.com").await;
    let store = hoplet_store::Store::new(app.database.open().await);
    assert!(
        store
            .failing_mails()
            .await
            .unwrap()
            .unwrap()
            .1
            .contains("550")
    );
    for _ in 0..12 {
        app.pass(Duration::from_hours(2));
        assert!(app.mails().await.is_empty());
    }
    assert_eq!(store.failing_mails().await.unwrap(), None);
}

#[tokio::test]
async fn mail_outlasts_the_senders_quota_unless_its_link_has_expired() {
    let app = Mailing::new().await;
    app.user("ada@example.com").await;
    app.mailbox.is_over_quota.store(true, Ordering::Relaxed);
    invite(&app, "bob@example.com").await;
    ask_for_reset(&app, "ada@example.com").await.expect(202);
    for _ in 0..30 {
        assert!(app.mails().await.is_empty());
        app.pass(Duration::from_hours(2));
    }
    app.mailbox.is_over_quota.store(false, Ordering::Relaxed);
    app.one_mail("bob@example.com").await;
}

#[tokio::test]
async fn whoever_took_an_address_first_keeps_no_way_in_once_its_owner_comes() {
    let app = Mailing::with(|settings| settings.app.accounts.sign_up = SignUp::Open).await;
    let stranger = sign_up(&app, "ada@example.com").await;
    let strangers_key = stranger.new_key(json!({})).await;
    app.mails().await;
    let reset = async || {
        ask_for_reset(&app, "ada@example.com").await.expect(202);
        let mail = app.one_mail("ada@example.com").await;
        let reset = json!({"token": mail.token(), "password": NEW_PASSWORD});
        app.with_key(
            &app.post("/api/password-resets", reset)
                .await
                .expect(201)
                .token(),
        )
    };

    let owner = reset().await;
    assert_eq!(owner.me().await["user"]["verified"], true);
    for client in [stranger, strangers_key] {
        client.get("/api/me").await.expect(401);
    }
    let owners_key = owner.new_key(json!({})).await;
    reset().await;
    owners_key.get("/api/me").await.expect(200);
}
