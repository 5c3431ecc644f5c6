//! Listing, renaming and merging tags.

use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn tags_are_counted_renamed_merged_and_removed_within_their_workspace() {
    let app = TestApp::new().await;
    for (alias, tags) in [
        ("a", json!(["Fall", "q/3 茶"])),
        ("b", json!(["autumn", "fall"])),
        ("gone", json!(["fall", "unseen"])),
    ] {
        app.create(json!({"alias": alias, "url": URL, "tags": tags}))
            .await;
    }
    app.delete("gone").await.expect(204);
    let stranger = app.stranger().await;
    stranger.create(json!({"url": URL, "tags": ["fall"]})).await;

    let page = app.get("/api/tags?limit=2").await.json;
    assert_eq!(
        page["tags"],
        json!([{"name": "autumn", "links": 1}, {"name": "Fall", "links": 2}])
    );
    let rest = app
        .get(&format!(
            "/api/tags?cursor={}",
            page["nextCursor"].as_str().unwrap()
        ))
        .await
        .json;
    assert_eq!(
        rest,
        json!({"tags": [{"name": "q/3 茶", "links": 1}], "nextCursor": null})
    );

    assert_eq!(
        app.patch("/api/tags/FALL", json!({"name": "Autumn"}))
            .await
            .json["links"],
        3
    );
    app.remove("/api/tags/q%2F3%20茶").await.expect(200);
    app.post("/api/links/gone/restore", "").await.expect(200);
    assert_eq!(
        app.get("/api/tags").await.json["tags"],
        json!([{"name": "Autumn", "links": 3}, {"name": "unseen", "links": 1}])
    );
    assert_eq!(
        app.get("/api/links/b").await.json["tags"],
        json!(["Autumn"])
    );
    assert_eq!(stranger.listed("tag=fall").await.len(), 1);

    app.patch("/api/tags/fall", json!({"name": "x"}))
        .await
        .expect(404);
    app.patch("/api/tags/autumn", json!({"name": " "}))
        .await
        .expect_problem(422, "name: empty");
}

#[tokio::test]
async fn a_report_on_several_tags_counts_each_link_once() {
    let app = TestApp::new().await;
    for (alias, tags) in [
        ("one", json!(["a"])),
        ("both", json!(["a", "B"])),
        ("other", json!(["b"])),
        ("none", json!(["c"])),
    ] {
        app.create(json!({"alias": alias, "url": URL, "tags": tags}))
            .await;
        app.visit(&format!("/{alias}")).await;
    }
    app.roll_up().await;
    for (query, clicks) in [
        ("tag=a", 2),
        ("tag=a&tag=b", 3),
        ("tag=a&tag=A&tag=&tag=absent", 2),
    ] {
        assert_eq!(
            app.get(&format!("/api/stats?{query}")).await.json["clicks"],
            clicks,
            "{query}"
        );
        assert_eq!(
            app.get(&format!("/api/clicks?{query}")).await.json["clicks"]
                .as_array()
                .unwrap()
                .len(),
            clicks
        );
    }
    app.get(&format!("/api/stats?{}", "tag=a&".repeat(101)))
        .await
        .expect_problem(422, "tag: too_many_filter_values");
}
