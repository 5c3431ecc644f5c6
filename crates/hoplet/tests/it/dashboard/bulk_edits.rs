//! Counting, paging and changing many links.

use serde_json::json;

use crate::support::{TestApp, URL};

const JOB: &str = "edit links in bulk";

async fn app_with_tagged_links(count: usize) -> TestApp {
    let app = TestApp::new().await;
    let links = vec![json!({"url": URL, "tags": ["spring"]}); count];
    app.post("/api/batch/links", json!({"links": links}))
        .await
        .expect(200);
    app.create_alias("plain", URL).await;
    app
}

async fn tags(app: &TestApp) -> String {
    let tags = app.get("/api/tags").await.json["tags"].take();
    let tags = tags
        .as_array()
        .unwrap()
        .iter()
        .map(|tag| format!("{} {}", tag["name"].as_str().unwrap(), tag["links"]));
    tags.collect::<Vec<_>>().join(", ")
}

#[tokio::test]
async fn the_list_counts_its_matches_and_goes_back_a_page() {
    let app = app_with_tagged_links(60).await;
    let turn = async |page: &str, label: &str| {
        let reply = app.open(page).await;
        let links = reply.parts(r#"<a class="button" href="/app/1/"#, "</a>");
        let link = links.iter().find(|link| link.ends_with(label)).unwrap();
        link.split('"').next().unwrap().replace("&#38;", "&")
    };
    let first = app.open("links?tag=spring").await;
    assert!(first.shows(">60 links<") && first.shows("Select all 60 matches"));

    let second = turn("links?tag=spring", "Next page").await;
    let third = turn(&second, "Next page").await;
    assert!(app.open(&third).await.shows(">60 links<"));
    assert_eq!(turn(&third, "Previous page").await, second);
    assert_eq!(turn(&second, "Previous page").await, "links?tag=spring");
}

#[tokio::test]
async fn a_long_list_is_counted_when_that_is_asked_for() {
    let app = app_with_tagged_links(1_000).await;
    app.post(
        "/api/batch/links",
        json!({"links": vec![json!({"url": URL}); 1_000]}),
    )
    .await
    .expect(200);
    let page = app.open("links?tag=spring").await;
    assert!(page.shows("count=all") && !page.shows("Select all 1,000"));
    let counted = app.open("links?tag=spring&count=all").await;
    assert!(counted.shows("1,000 links") && counted.shows("Select all 1,000 matches"));
}

#[tokio::test]
async fn an_action_says_how_many_links_it_really_changed() {
    let app = app_with_tagged_links(30).await;
    let full: Vec<_> = (0..32).map(|number| format!("t{number}")).collect();
    app.create(json!({"url": URL, "tags": full})).await;
    let reply = app
        .send(
            "links",
            &[("do", "tag"), ("tags", "Spring"), ("allMatches", "on")],
        )
        .await;
    assert!(
        reply.shows("1 link changed. 30 were already so. 1 could not be changed."),
        "{}",
        reply.text
    );
}

#[tokio::test]
async fn the_list_shows_and_filters_by_who_made_a_link() {
    let app = TestApp::with_link().await;
    let bob = app.member("bob@example.com", "editor").await;
    bob.create_alias("bobs", URL).await;
    let id = app.get("/api/links/bobs").await.json["createdBy"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(app.listed(&format!("createdBy={id}")).await, ["bobs"]);
    let page = app.open(&format!("links?createdBy={id}")).await;
    assert!(page.shows("Created by bob@example.com") && !page.shows("s.example.com/x"));
    app.get("/api/links?createdBy=bob")
        .await
        .expect_problem(422, "createdBy: not_a_whole_number");
}

#[tokio::test]
async fn renaming_a_tag_on_many_links_is_a_job_that_any_worker_finishes() {
    let app = app_with_tagged_links(250).await;
    app.send(
        "settings/tags",
        &[("do", "rename"), ("id", "spring"), ("name", "Summer")],
    )
    .await
    .expect(303);
    assert!(
        app.open("settings/tags")
            .await
            .shows("0 of 250 links are done")
    );
    app.remove("/api/tags/spring")
        .await
        .expect_problem(409, "bulk_edit_running");

    let other = app.second_node().await;
    tokio::join!(app.run_job(JOB), other.run_job(JOB));
    assert_eq!(tags(&app).await, "Summer 250");
    let page = app.open("links").await;
    assert!(page.shows("250 links changed.") && !page.shows("<progress"));

    app.travel_to("2026-01-11T12:00:00Z").await;
    app.run_job(JOB).await;
    assert!(!app.open("links").await.shows("250 links changed."));
}

#[tokio::test]
async fn an_action_on_all_matches_takes_those_of_that_moment_and_no_others() {
    let app = app_with_tagged_links(250).await;
    app.send(
        "links?tag=spring",
        &[("do", "delete"), ("allMatches", "on")],
    )
    .await
    .expect(303);
    app.create(json!({"alias": "later", "url": URL, "tags": ["spring"]}))
        .await;
    app.run_job(JOB).await;
    let mut left = app.listed("").await;
    left.sort();
    assert_eq!(left, ["later", "plain"]);

    app.send(
        "links?show=deleted",
        &[("do", "restore"), ("allMatches", "on")],
    )
    .await
    .expect(303);
    app.run_job(JOB).await;
    assert_eq!(tags(&app).await, "spring 251");
}

#[tokio::test]
async fn a_job_ends_when_it_is_stopped_or_its_user_loses_the_right() {
    let app = app_with_tagged_links(250).await;
    let delete_all = [("do", "delete"), ("allMatches", "on")];
    let viewer = app.member("vera@example.com", "viewer").await;
    viewer.send("links", &delete_all).await.expect(403);

    app.send("links", &delete_all).await.expect(303);
    let id = app.open("links").await.hidden("id").to_owned();
    viewer
        .send("links", &[("do", "stop-job"), ("id", &id)])
        .await
        .expect(403);
    app.send("links", &[("do", "stop-job"), ("id", &id)])
        .await
        .expect(303);
    app.run_job(JOB).await;
    assert!(app.open("links").await.shows("stopped after 0 of 251"));

    let editor = app.member("ed@example.com", "editor").await;
    editor.send("links", &delete_all).await.expect(303);
    app.block("user", "ed@example.com").await;
    app.run_job(JOB).await;
    assert_eq!(tags(&app).await, "spring 250");
}
