//! JSON of any shape, dumps of any product, and sheets that people keep by hand.

use serde_json::json;

use crate::support::TestApp;

const POLR: &str = "CREATE TABLE `clicks` (`id` int, `referer` text);\n\
    INSERT INTO `clicks` VALUES (1,'https://search.example/');\n\
    CREATE TABLE `links` (\n\
      `id` int(10) unsigned NOT NULL,\n\
      `short_url` varchar(255) NOT NULL,\n\
      `long_url` longtext NOT NULL,\n\
      `key` text,\n\
      `title` text,\n\
      `secret_key` varchar(255) DEFAULT '',\n\
      `is_disabled` tinyint(1) NOT NULL DEFAULT '0',\n\
      PRIMARY KEY (`id`),\n\
      UNIQUE KEY `links_short_url_unique` (`short_url`),\n\
      KEY `links_long_url_index` (`long_url`(9))\n\
    );\n\
    INSERT INTO `links` VALUES (1,'a','https://example.com/a',NULL,'NULL','',0),\n\
    (2,'b','https://example.com/b',NULL,NULL,'s3',0),\n\
    (3,'c','https://example.com/c',NULL,NULL,'',1);\n";

#[tokio::test]
async fn any_table_of_a_dump_gives_links() {
    for query in ["table=links&map=url=long_url,code=short_url", "map=code="] {
        let app = TestApp::new().await;
        let report = app.try_import(query, POLR).await.expect(200).json;
        assert_eq!(
            report["summary"]["notes"],
            json!([r#"These columns are not read: "id", "key"."#])
        );
        assert_eq!(app.answer_to("/a").await, "302 https://example.com/a");
        assert_eq!(app.link("a").await["title"], "NULL");
        assert_eq!(app.link("b").await["title"], json!(null));
        assert_eq!(app.answer_to("/b").await, "401");
        assert_eq!(app.answer_to("/c").await, "410");
    }
    let app = TestApp::new().await;
    app.try_import("table=urls", POLR)
        .await
        .expect_problem(422, r#"table: unknown_table ("clicks", "links")"#);
    let refusal = app
        .try_import("map=url=target&table=links", POLR)
        .await
        .expect_problem(422, "map: unknown_column");
    assert!(!refusal.shows("PRIMARY") && !refusal.shows("UNIQUE"));
}

#[tokio::test]
async fn dumps_of_postgresql_and_sqlite_are_read_by_their_own_rules() {
    let postgres = "--\n-- PostgreSQL database dump\n--\n\\restrict abc\n\
        CREATE TABLE public.links (slug text, \"target\" text, title text, CONSTRAINT c CHECK (true));\n\
        COPY public.links (slug, \"target\", title) FROM stdin;\n\
        a\thttps://example.com/a\tC:\\\\new\n\
        b\thttps://example.com/b\t\\N\n\
        \\.\n\nALTER TABLE ONLY public.links ADD CONSTRAINT k PRIMARY KEY (slug);\n";
    let sqlite = "PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n\
        CREATE TABLE IF NOT EXISTS \"links\" (slug TEXT PRIMARY KEY, target TEXT, title TEXT);\n\
        INSERT INTO links VALUES('a','https://example.com/a','C:\\new');\n\
        CREATE INDEX by_title ON links (title);\n\
        INSERT INTO links VALUES('b','https://example.com/b',NULL);\nCOMMIT;\n";
    for dump in [postgres, sqlite] {
        let app = TestApp::new().await;
        assert_eq!(app.import("", dump).await.matches("imported").count(), 2);
        assert_eq!(app.link("a").await["title"], "C:\\new");
        assert_eq!(app.link("b").await["title"], json!(null));
    }
}

#[tokio::test]
async fn links_are_found_wherever_they_stand_in_json() {
    let record = json!({"source": "/terms", "destination": "https://example.com/terms"});
    let url = &record["destination"];
    let files = [
        (
            "map=url=destination,code=source",
            json!({"redirects": [record]}),
        ),
        (
            "",
            json!({"$schema": "https://example.com/schema.json", "hosting": [{"redirects": [record], "rewrites": [{"source": "/a", "destination": "https://example.com/a"}]}]}),
        ),
        (
            "",
            json!({"export": {"v": 2, "rows": [{"from": "/terms", "to": url}]}}),
        ),
        (
            "table=b",
            json!({"a": [{"url": "https://example.com/a"}], "b": [record]}),
        ),
        ("", json!({"terms": url, "more": url})),
        (
            "",
            json!({"links": {"terms": {"url": url}, "more": {"url": url}}}),
        ),
        (
            "",
            json!({"slug": "terms", "url": url, "rules": [{"url": "https://example.com/a"}]}),
        ),
    ];
    for (query, file) in files {
        let app = TestApp::new().await;
        app.try_import(query, file.to_string()).await.expect(200);
        assert_eq!(
            app.answer_to("/terms").await,
            "302 https://example.com/terms",
            "{file}"
        );
        assert!(app.listed("q=a").await.is_empty(), "{file}");
    }
    let two_lists = json!({"a": [record], "b": [record]}).to_string();
    TestApp::new()
        .await
        .try_import("", two_lists)
        .await
        .expect_problem(422, r#"table: ambiguous_table ("a", "b")"#);
}

#[tokio::test]
async fn json_fields_are_read_or_named_whichever_record_has_them() {
    let app = TestApp::new().await;
    let file = json!([
        {"slug": "a", "url": "https://example.com/a", "title": "NULL", "tags": [{"id": "t1", "name": "summer"}, {"tag": {"name": "sale"}}, 2026]},
        {"slug": "b", "url": "https://example.com/b", "iphoneURL": "https://example.com/ios"},
    ]);
    let report = app.try_import("", file.to_string()).await.expect(200).json;
    assert_eq!(
        report["summary"]["notes"],
        json!([r#"These columns are not read: "iphoneURL"."#])
    );
    let link = app.link("a").await;
    assert_eq!(
        (&link["title"], &link["tags"]),
        (&json!("NULL"), &json!(["summer", "sale", "2026"]))
    );
}

#[tokio::test]
async fn a_sheets_aliases_answer_in_any_case_unless_it_shows_that_case_matters() {
    let app = TestApp::new().await;
    app.import("", "url,alias,utm_source,UTM Campaign\nhttps://example.com/,home-x,x,Spring sale\nhttps://example.com/g,aZ3kP9q,,\n").await;
    assert_eq!(
        app.answer_to("/Home-X").await,
        "302 https://example.com/?utm_source=x&utm_campaign=Spring%20sale"
    );
    assert_eq!(app.link("home-x").await["utm"]["source"], "x");
    assert_eq!(app.answer_to("/az3kp9q").await, "404");

    let report = app.try_import("", "url,alias\nhttps://example.com/1,other\nhttps://example.com/2,ab\nhttps://example.com/3,AB\n").await;
    assert!(report.shows("in two letter cases"));
    assert_eq!(app.answer_to("/Other").await, "404");
}

#[tokio::test]
async fn a_file_that_cannot_be_read_is_refused_for_its_own_cause() {
    let app = TestApp::new().await;
    let files = [
        ("", "file: empty_file"),
        (
            "<!DOCTYPE html><a href=\"https://example.com/\">a</a>",
            "file: unreadable_file_kind (HTML)",
        ),
        ("SQLite format 3\0", "file: database_file"),
        ("{\"links\": []}", "file: file_without_links"),
        (
            "CREATE TABLE users (name text);\nINSERT INTO users VALUES ('ada');",
            "file: dump_without_links",
        ),
    ];
    for (file, cause) in files {
        assert!(
            !app.try_import("", file)
                .await
                .expect_problem(422, cause)
                .shows("--map")
        );
    }
}

#[tokio::test]
async fn a_remark_before_json_is_named_as_the_fault() {
    let app = TestApp::new().await;
    for remark in ["// Our redirects", "```json", "# links"] {
        let file = format!(
            "{remark}\n{}",
            json!([{"slug": "a", "url": "https://example.com/a"}])
        );
        assert!(
            app.try_import("", &file)
                .await
                .expect(422)
                .shows("is not valid JSON"),
            "{remark}"
        );
    }
}

#[tokio::test]
async fn a_tag_without_a_name_is_left_out_with_a_note() {
    let app = TestApp::new().await;
    let file = json!([{"slug": "a", "url": "https://example.com/a", "tags": [{"id": "t1"}, {"name": "summer"}]}]);
    assert!(
        app.try_import("", &file.to_string())
            .await
            .expect(200)
            .shows("1 of its tags")
    );
    assert_eq!(app.link("a").await["tags"], json!(["summer"]));
}
