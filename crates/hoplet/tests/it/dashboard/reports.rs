//! What a page of statistics says about its own figures, and what it passes on.

use serde_json::json;

use crate::support::{TestApp, URL};

#[tokio::test]
async fn a_new_link_opens_on_its_own_days_with_both_series() {
    let app = TestApp::with_link().await;
    app.visit_with("/x", &[("Accept-Language", "uk")]).await;
    app.roll_up().await;
    let page = app.open("stats?code=x").await;
    assert!(page.shows("Jan 10, 2026 · UTC") && !page.text.contains("Dec "));
    assert!(page.shows(">Ukrainian<"));
    let points = page.parts("<g data-tip", "</g>");
    assert!(
        !points.is_empty()
            && points
                .iter()
                .all(|point| point.contains(r#"class="visitors""#))
    );
    assert!(
        app.open("stats?code=x&range=30d")
            .await
            .shows("Dec 12, 2025")
    );
}

#[tokio::test]
async fn an_empty_page_gives_its_true_reason() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "off", "url": URL, "tracking": "none"}))
        .await;
    app.create(json!({"alias": "measured", "url": URL, "tracking": "engagement"}))
        .await;
    app.visit_with("/x", &[("User-Agent", "curl/8.0")]).await;
    app.roll_up().await;
    let reasons = [
        ("code=off", "Tracking is off"),
        ("code=x", "Only bots came"),
        ("code=x&country=DE", "No clicks match these filters"),
        ("code=measured", "https://s.example.com/-/hoplet.js"),
    ];
    for (query, reason) in reasons {
        assert!(
            app.open(&format!("stats?{query}")).await.shows(reason),
            "{query}"
        );
    }
}

#[tokio::test]
async fn tags_and_workspaces_tell_of_their_imported_totals() {
    let app = TestApp::new().await;
    app.post(
        "/api/import",
        "code,url,tags,clicks\na,https://example.com/a,old,40\nb,https://example.com/b,,2\n",
    )
    .await
    .expect(200);
    for (query, clicks) in [("", 42), ("tag=old", 40), ("domain=s.example.com", 42)] {
        assert_eq!(
            app.get(&format!("/api/stats?{query}")).await.json["importedClicks"],
            clicks
        );
        assert!(
            app.open(&format!("stats?{query}"))
                .await
                .shows(&format!("{clicks} more clicks were imported"))
        );
    }
    assert_eq!(
        app.stranger().await.get("/api/stats").await.json["importedClicks"],
        json!(null)
    );
}

#[tokio::test]
async fn no_bar_past_the_retention_leads_to_an_error() {
    let app = TestApp::with(|settings| {
        settings.app.statistics.keep_clicks = std::time::Duration::from_hours(24 * 30)
    })
    .await;
    app.create_alias("x", URL).await;
    app.visit("/x").await;
    app.roll_up().await;
    app.travel_to("2026-06-01T12:00:00Z").await;
    app.visit("/x").await;
    app.roll_up().await;
    app.run_job("expire clicks").await;

    let page = app.open("stats?code=x&range=all").await;
    let filters: Vec<_> = page
        .parts(r#"<a href="/app/1/"#, "\"")
        .into_iter()
        .filter(|href| href.contains("device=") || href.contains("clicks"))
        .collect();
    assert!(filters.len() > 1 && page.shows("Filters reach back to"));
    for href in filters {
        app.open(&href.replace("&#38;", "&")).await.expect(200);
    }
    assert!(
        !app.open("stats?code=x&from=2026-01-01&to=2026-01-10")
            .await
            .expect(200)
            .shows("device=")
    );
}

#[tokio::test]
async fn a_share_keeps_the_range_and_the_filters_and_is_named_after_its_link() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "hush", "url": URL, "password": "sesame"}))
        .await;
    let sharing = "settings/shares?code=x&range=7d&device=mobile&tz=Asia/Tokyo";
    assert!(
        app.open(sharing)
            .await
            .text
            .contains(r#"value="s.example.com/x""#)
    );
    assert!(
        app.open("settings/shares?code=hush")
            .await
            .text
            .contains(r#"value="A short link""#)
    );

    app.send(sharing, &[("do", "share"), ("name", "Ours")])
        .await
        .expect(303);
    let list = app.open("settings/shares").await;
    let path = list.parts(r#"href="https://s.example.com"#, "\"")[0].replace("&#38;", "&");
    assert!(
        path.ends_with("&range=7d&device=mobile&tz=Asia%2FTokyo"),
        "{path}"
    );
    assert!(app.visit(&path).await.expect(200).shows("Jan 4, 2026"));
}

#[tokio::test]
async fn downloads_suit_a_spreadsheet_and_are_named_after_their_subject() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "x", "url": URL, "aliases": ["also"]}))
        .await;
    app.visit("/also").await;
    app.roll_up().await;
    for kind in ["clicks", "figures"] {
        let request = app.anonymous(reqwest::Method::GET, &format!("/app/1/stats/{kind}?code=x"));
        let file = request.header("Cookie", app.cookie()).send().await.unwrap();
        assert_eq!(
            file.headers()["content-disposition"],
            format!("attachment; filename={kind}-x.csv")
        );
        assert!(
            file.bytes()
                .await
                .unwrap()
                .starts_with("\u{FEFF}".as_bytes())
        );
    }
    assert!(
        app.open("stats/figures?code=x")
            .await
            .text
            .contains("\nips,1,,\nmeasured,,0,\n")
    );

    app.travel_to("2026-01-10T12:01:00Z").await;
    let live = app.open("live").await;
    assert!(live.shows("s.example.com/also") && live.shows("Times are in UTC"));
}
