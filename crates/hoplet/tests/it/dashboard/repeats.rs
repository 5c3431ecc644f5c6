//! Promise 3 in the dashboard: a form that is sent twice acts once.

use futures_util::future::join_all;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn a_key_is_made_once_and_shown_both_times() {
    let app = TestApp::new().await;
    let owner = app.member("ada@example.com", "owner").await;
    let page = owner.open("settings/keys").await;
    let form = [
        ("formId", page.hidden("formId")),
        ("do", "create"),
        ("name", "ci"),
    ];
    let before = app.database.count("api_keys").await;
    let replies = join_all((0..2).map(|_| owner.send("settings/keys", &form))).await;
    let secrets: Vec<_> = replies
        .iter()
        .flat_map(|reply| reply.parts(r#"<code id="secret">"#, "<"))
        .collect();
    assert_eq!(secrets, [secrets[0]; 2]);
    assert_eq!(app.database.count("api_keys").await, before + 1);
}

#[tokio::test]
async fn another_node_does_not_act_again_unless_the_form_was_refused() {
    let app = TestApp::new().await;
    let editor = app.member("ada@example.com", "editor").await;
    let other = app.second_node().await;
    let page = editor.open("links").await;
    let form = [
        ("formId", page.hidden("formId")),
        ("do", "create"),
        ("url", URL),
    ];
    let block = app.block("domain", "example.com").await;
    editor.send("links", &form).await.expect(422);
    app.remove(&format!("/api/admin/blocks/{block}"))
        .await
        .expect(204);

    editor.send("links", &form).await.expect(303);
    assert!(
        editor
            .at(&other)
            .send("links", &form)
            .await
            .location()
            .contains("already-sent")
    );
    assert_eq!(app.listed("").await.len(), 1);
}

#[tokio::test]
async fn every_form_that_changes_something_has_an_id() {
    let app = TestApp::with_link().await;
    let owner = app.member("ada@example.com", "owner").await;
    for page in [
        "links",
        "links/edit?code=x",
        "settings/members",
        "settings/webhooks",
        "settings/shares",
        "account",
    ] {
        let reply = owner.open(page).await.expect(200);
        let mut forms = reply.parts("<form", "</form>");
        forms.retain(|form| form.contains(r#"method="post""#) && !form.contains("sign-out"));
        assert!(
            !forms.is_empty() && forms.iter().all(|form| form.contains("formId")),
            "{page}"
        );
    }
}
