//! What becomes of each row, and the cut-over.

use serde_json::json;

use super::fates;
use crate::support::{Installation, TestApp, URL};

const FILE: &str = "code,url,password,banned,clicks\n\
    aB3,https://example.com/1,,,5\n\
    Ab3,https://example.com/2,,,7\n\
    api,https://example.com/3,,,\n\
    ours,https://example.com/4,,,\n\
    board,https://example.com/5,true,,\n\
    spam,https://example.com/6,,true,\n\
    script,javascript:alert(1),,,\n\
    aB3,https://example.com/8,,,\n";
const FATES: &str =
    "2 imported, 3 imported, 4 refused, 5 taken, 6 imported, 7 imported, 8 refused, 9 taken";

#[tokio::test]
async fn a_dry_run_tells_what_the_import_then_does() {
    let app = TestApp::new().await;
    app.create_alias("ours", URL).await;
    assert_eq!(app.import("dryRun=true", FILE).await, FATES);
    assert_eq!(app.listed("").await, ["ours"]);

    let report = app.try_import("", FILE).await.json;
    assert_eq!(fates(&report), FATES);
    assert!(
        report["rows"][2]["reason"]
            .as_str()
            .unwrap()
            .contains("reserved")
    );
    for (path, status, location) in [
        ("/aB3", 302, "https://example.com/1"),
        ("/Ab3", 302, "https://example.com/2"),
        ("/ab3", 404, ""),
        ("/ours", 302, URL),
        ("/board", 401, ""),
        ("/spam", 410, ""),
    ] {
        assert_eq!(app.visit(path).await.expect(status).location(), location);
    }
}

#[tokio::test]
async fn a_newer_file_adds_its_rows_and_raises_totals_without_inventing_clicks() {
    let app = TestApp::new().await;
    app.import("", "code,url,clicks\na,https://example.com/,5\n")
        .await;
    app.visit("/a").await.expect(302);
    let newer = "code,url,clicks\na,https://example.com/,8\nb,https://example.com/,1\n";
    assert_eq!(app.import("", newer).await, "2 present, 3 imported");
    assert_eq!(app.import("", newer).await, "2 present, 3 present");
    let stats = app.stats("a", "").await;
    assert_eq!(
        json!([
            stats["clicks"],
            stats["importedClicks"],
            app.link("a").await["clicks"]
        ]),
        json!([1, 8, 9])
    );
}

#[tokio::test]
async fn hosts_become_domains_for_an_administrator_alone() {
    let app = TestApp::new().await;
    let file =
        "Link,Custom Link,Destination URL\ngo.example/x1,go.example/Fair,https://example.com/\n";
    let editor = app.member("editor@example.com", "editor").await;
    editor
        .try_import("", file)
        .await
        .expect_problem(422, "import_on_unknown_domain (go.example)");
    assert_eq!(
        editor.import("domain=s.example.com", file).await,
        "2 imported"
    );
    assert_eq!(app.visit("/Fair").await.location(), "https://example.com/");

    assert_eq!(
        app.try_import("", file).await.json["summary"]["newDomains"],
        json!(["go.example"])
    );
    assert_eq!(
        app.visit_with("/Fair", &[("Host", "go.example")])
            .await
            .location(),
        "https://example.com/"
    );
}

#[tokio::test]
async fn two_spellings_of_a_name_outlive_an_edit() {
    let app = TestApp::new().await;
    let file = "Link,Custom Link,Destination URL\ns.example.com/fair,s.example.com/Fair,https://example.com/\n";
    assert_eq!(app.import("", file).await, "2 imported");
    let aliases = app.link("fair").await["aliases"].clone();
    assert_eq!(aliases.as_array().unwrap().len(), 1);
    for edit in [json!({"url": URL}), json!({"aliases": aliases})] {
        assert_eq!(
            app.edit("fair", edit).await.expect(200).json["aliases"],
            aliases
        );
    }
    for path in ["/fair", "/Fair"] {
        assert_eq!(app.visit(path).await.location(), URL);
    }
}

#[tokio::test]
async fn a_date_of_1970_does_no_harm() {
    let app = TestApp::new().await;
    app.import("", "code,url,created\na,https://example.com/,1970-01-02\n")
        .await;
    app.visit("/a").await.expect(302);
    assert_eq!(app.stats("a", "").await["clicks"], 1);
}

#[tokio::test]
async fn what_may_have_been_closed_arrives_closed_with_the_way_to_open_it() {
    let app = TestApp::new().await;
    let closed = [
        "quarantined,,",
        "Not active,,",
        "0,,",
        "active - on hold,,",
        ",pending,",
        ",,many",
    ];
    let open = ["ACTIVE,true,", "301,,unlimited", "NULL,Yes,0"];
    for (index, cells) in closed.iter().chain(&open).enumerate() {
        let file =
            format!("code,url,status,active,max clicks\nrow{index},https://example.com/,{cells}\n");
        let report = app.try_import("", file).await.expect(200);
        if closed.contains(cells) {
            assert!(report.shows("hoplet undelete"), "{cells}");
            app.visit(&format!("/row{index}")).await.expect(410);
            app.post(&format!("/api/links/row{index}/restore"), "")
                .await
                .expect(200);
        }
        assert_eq!(
            app.visit(&format!("/row{index}")).await.status,
            302,
            "{cells}"
        );
    }
}

#[tokio::test]
async fn any_column_can_close_a_row_and_a_single_click_needs_the_button() {
    let app = TestApp::new().await;
    let file = format!(
        "code,url,status,state,active,enabled,max clicks\n\
         a,{URL},active,quarantined,,,\nb,{URL},,,yes,no,\nonce,{URL},,,,,1\n"
    );
    app.try_import("", file).await.expect(200);
    for (path, status) in [("/a", 410), ("/b", 410), ("/once", 200), ("/once", 200)] {
        app.visit(path).await.expect(status);
    }
}

#[tokio::test]
async fn quotas_and_screening_hold_for_an_import() {
    let app = TestApp::new().await;
    app.block("domain", "bad.example").await;
    let limited = app.new_key(json!({"quota": 1})).await;
    let file = "code,url\na,https://bad.example/\nb,https://example.com/\nc,https://example.com/\n";
    assert_eq!(
        limited.import("", file).await,
        "2 refused, 3 imported, 4 refused"
    );
}

#[tokio::test]
async fn verifying_finds_what_is_missing_changed_or_opened() {
    let app = TestApp::new().await;
    let file = "code,url,password\na,https://example.com/,\nb,https://example.com/,\nc,https://example.com/,yes\n";
    assert_eq!(
        app.import("verify=true", file).await,
        "2 wrong, 3 wrong, 4 wrong"
    );
    app.import("", file).await;
    assert_eq!(
        app.import("verify=true", file).await,
        "2 verified, 3 verified, 4 verified"
    );
    app.edit("b", json!({"url": URL})).await.expect(200);
    app.edit("c", json!({"visibility": "public"}))
        .await
        .expect(200);
    assert_eq!(
        app.import("verify=true", file).await,
        "2 verified, 3 wrong, 4 wrong"
    );
}

#[tokio::test]
async fn only_unknown_codes_go_on_to_the_old_service() {
    let app = TestApp::with_link().await;
    let set = async |url: &str| {
        app.patch(
            "/api/admin/domains/s.example.com",
            json!({"oldServiceUrl": url}),
        )
        .await
    };
    set("https://s.example.com").await.expect(422);
    set("https://old.example/s/").await.expect(200);
    assert_eq!(
        app.visit("/caf%C3%A9/x?a=1").await.expect(302).location(),
        "https://old.example/s/caf%C3%A9/x?a=1"
    );
    app.delete("x").await.expect(204);
    app.visit("/x").await.expect(410);
}

#[tokio::test]
async fn the_command_reports_each_line_and_fails_a_verification() {
    let installation = Installation::new().await;
    let path = installation.database.folder().join("links.csv");
    std::fs::write(&path, FILE).unwrap();
    let file = path.to_str().unwrap();
    let report = installation.output(&["import", file]);
    assert!(
        report
            .lines()
            .any(|line| line.starts_with("line 4 ") && line.contains("reserved")),
        "{report}"
    );
    assert!(
        !installation
            .run(&["import", "--verify", file])
            .status
            .success()
    );
    assert_eq!(installation.output(&["export"]).lines().count(), 5);
}
