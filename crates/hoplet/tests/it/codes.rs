//! Promises 2 and 4: generated codes, and reuse.

use std::collections::HashSet;

use futures_util::future::join_all;
use hoplet_domain::CodeGenerator;
use hoplet_service::CodeSource;
use hoplet_store::{Lock, Store};
use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn each_style_has_its_length_and_its_rule_on_letter_case() {
    let app = TestApp::new().await;
    for (style, length, other_case) in
        [("short", 7, 404), ("readable", 9, 302), ("secret", 22, 404)]
    {
        let code = app.create(json!({"url": URL, "codeStyle": style})).await;
        let swap = |c: char| {
            if c.is_lowercase() {
                c.to_ascii_uppercase()
            } else {
                c.to_ascii_lowercase()
            }
        };
        assert_eq!(code.len(), length);
        app.visit(&format!("/{code}")).await.expect(302);
        app.visit(&format!("/{}", code.chars().map(swap).collect::<String>()))
            .await
            .expect(other_case);
        assert!(style != "readable" || !code.contains(['0', 'o', '1', 'l', 'i']));
    }
}

#[tokio::test]
async fn two_installations_give_different_codes() {
    let (one, other) = tokio::join!(TestApp::new(), TestApp::new());
    assert_ne!(
        one.create(json!({"url": URL})).await,
        other.create(json!({"url": URL})).await
    );
}

#[tokio::test]
async fn a_code_that_an_alias_holds_is_skipped() {
    // The clock stands still, so a node's snowflakes follow one another and can be foreseen.
    let app = TestApp::with(|settings| settings.app.links.codes = CodeSource::Snowflake).await;
    let secrets = Store::new(app.database.open().await)
        .install(app.now())
        .await
        .unwrap();
    let generator = CodeGenerator::new(&secrets.code_key);
    let code = app.create(json!({"url": URL})).await;
    let mut starts =
        (0..1_024).map(|node| ((app.now().as_millisecond() as u64) << 10 | node) << 12);
    let start = starts
        .find(|number| generator.long(*number).unwrap().as_str() == code)
        .unwrap();
    let [first, second, third] =
        [1, 2, 3].map(|step| generator.long(start + step).unwrap().to_string());
    app.create_alias(&first, "https://example.com/first").await;
    app.create_alias(&second.to_lowercase(), "https://example.com/second")
        .await;

    assert_eq!(app.create(json!({"url": URL})).await, third);
    assert_eq!(
        app.visit(&format!("/{second}")).await.location(),
        "https://example.com/second"
    );
}

#[tokio::test]
async fn nodes_never_give_out_the_same_code() {
    let first = TestApp::new().await;
    let nodes = [&first, &first.second_node().await];
    let batch = json!({"links": vec![json!({"url": URL}); 600]});
    let replies =
        join_all((0..4).map(|index| nodes[index % 2].post("/api/batch/links", &batch))).await;

    let results = replies
        .iter()
        .flat_map(|reply| reply.json["results"].as_array().unwrap());
    assert_eq!(
        results
            .map(|result| result["link"]["code"].as_str().unwrap())
            .collect::<HashSet<_>>()
            .len(),
        2_400
    );
}

#[tokio::test]
#[expect(
    clippy::disallowed_methods,
    reason = "the test goes round the checks of the service"
)]
async fn the_database_itself_refuses_a_second_meaning() {
    let app = TestApp::new().await;
    app.create_alias("Launch", URL).await;
    let store = Store::new(app.database.open().await);
    let page = app
        .node
        .app
        .links
        .list(&hoplet_service::Actor::ADMINISTRATOR, &Default::default())
        .await;
    let mut twin = page.unwrap().links.remove(0);
    twin.id.0 ^= 1;

    for (code, any_case) in [("Launch", false), ("launch", true)] {
        twin.name.code = hoplet_domain::Code::parse(code).unwrap();
        twin.name.any_case = any_case;
        let refusal = store
            .write(Lock::Links)
            .await
            .unwrap()
            .insert_links(&[twin.clone()])
            .await
            .unwrap_err();
        assert!(refusal.is_duplicate(), "{refusal}");
    }
}

#[tokio::test]
async fn twenty_racing_creates_with_reuse_share_one_link() {
    let first = TestApp::new().await;
    let nodes = [&first, &first.second_node().await];
    let replies = join_all(
        (0..20).map(|index| nodes[index % 2].try_create(json!({"url": URL, "reuse": true}))),
    )
    .await;

    assert_eq!(
        replies
            .iter()
            .map(|reply| reply.code())
            .collect::<HashSet<_>>()
            .len(),
        1
    );
    assert_eq!(
        replies.iter().filter(|reply| reply.status == 200).count(),
        19
    );
    assert_eq!(first.database.count("links").await, 1);
}

#[tokio::test]
async fn reuse_finds_only_a_live_link_with_the_same_options() {
    let app = TestApp::new().await;
    let again = json!({"url": URL, "tags": ["B", "a"], "reuse": true});
    let code = app.create(json!({"url": URL, "tags": ["a", "b"]})).await;
    assert_eq!(app.try_create(again.clone()).await.expect(200).code(), code);

    for (field, value) in [
        ("title", json!("x")),
        ("redirectStatus", json!(301)),
        ("codeStyle", json!("readable")),
    ] {
        let mut different = again.clone();
        different[field] = value;
        app.create(different).await;
    }
    app.stranger().await.create(again.clone()).await;

    app.edit(&code, json!({"url": "https://example.com/moved"}))
        .await
        .expect(200);
    let replacement = app.create(again.clone()).await;
    app.delete(&replacement).await.expect(204);
    assert_ne!(app.create(again).await, replacement);
}
