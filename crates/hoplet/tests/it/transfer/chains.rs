//! Rows that lead to other short links.

use serde_json::json;

use super::fates;
use crate::support::{TestApp, URL};

#[tokio::test]
async fn a_row_that_leads_to_a_short_link_gets_the_end_of_its_chain() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "docs", "url": "https://example.com/docs", "forwardPath": true, "utm": {"source": "go"}})).await;
    let file = "code,url\n\
        h,https://s.example.com/hb?page=2#top\n\
        hb,s.example.com/Handbook\n\
        handbook,https://example.com/handbook\n\
        api-docs,/docs/api\n";
    let imported = "2 imported, 3 imported, 4 imported, 5 imported";
    assert_eq!(app.import("dryRun=true", file).await, imported);
    assert_eq!(app.import("", file).await, imported);

    assert_eq!(
        app.answer_to("/hb").await,
        "302 https://example.com/handbook"
    );
    assert_eq!(
        app.answer_to("/h").await,
        "302 https://example.com/handbook?page=2#top"
    );
    assert_eq!(
        app.answer_to("/api-docs").await,
        "302 https://example.com/docs/api?utm_source=go"
    );
    assert_eq!(
        app.import("", file).await,
        imported.replace("imported", "present")
    );
    assert_eq!(
        app.import("verify=true", file).await,
        imported.replace("imported", "verified")
    );
}

#[tokio::test]
async fn a_chain_opens_no_guard_and_shows_no_other_workspaces_link() {
    let app = TestApp::new().await;
    app.create(json!({"alias": "locked", "url": URL, "password": "sesame"}))
        .await;
    app.stranger().await.create_alias("theirs", URL).await;
    let file = "code,url,password\n\
        a,https://s.example.com/locked,\n\
        b,https://s.example.com/theirs,\n\
        c,https://s.example.com/d,\n\
        d,https://s.example.com/c,\n\
        e,https://s.example.com/f,\n\
        f,https://example.com/f,yes\n\
        g,/nowhere,\n";
    let report = app.try_import("", file).await.expect(200).json;
    assert_eq!(
        fates(&report),
        "2 refused, 3 refused, 4 refused, 5 refused, 6 refused, 7 imported, 8 refused"
    );
    for (row, cause) in [
        (0, "has a guard"),
        (1, "neither a row"),
        (2, "in a circle"),
        (4, "has a guard"),
        (6, "neither a row"),
    ] {
        assert!(
            report["rows"][row]["reason"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{report}"
        );
    }
    assert!(!report.to_string().contains(URL));
}
