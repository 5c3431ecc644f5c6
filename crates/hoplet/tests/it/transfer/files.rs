//! Files as people save them.

use serde_json::{Value, json};

use crate::support::TestApp;

const CLEAN: &str = "code,url,title,tags,createdAt,clicks\n\
    Tea,\"https://example.com/a?x=1,2\",Café,\"hot, green\",2025-03-14 09:30:00,1200\n\
    007,https://example.com/b,,,2025-03-04 00:00:00,0\n";

async fn imported(query: &str, file: impl AsRef<[u8]>) -> Value {
    let app = TestApp::new().await;
    assert_eq!(app.import(query, file).await.matches("imported").count(), 2);
    let fields = |link: Value| {
        json!(["code", "url", "title", "tags", "createdAt", "clicks"].map(|field| &link[field]))
    };
    json!([fields(app.link("Tea").await), fields(app.link("007").await)])
}

#[tokio::test]
async fn each_way_of_saving_a_table_gives_the_same_links() {
    let clean = imported("", CLEAN).await;
    assert_eq!(
        clean[0],
        json!([
            "Tea",
            "https://example.com/a?x=1,2",
            "Café",
            ["hot", "green"],
            "2025-03-14T09:30:00Z",
            1200
        ])
    );
    let semicolons = "Our links;;;;;\r\n;;;;;\r\n Code ;Long URL;TITLE;Tags;Date created;Clicks\r\n\
        Tea;https://example.com/a?x=1,2;Café;hot, green;14.03.2025 10:30;1.200\r\n\r\n\
        007; example.com/b ;;;04.03.2025 01:00;0\r\n;;;;;";
    let tabs = "slug\tdestination\ttitle\ttags\tcreated\thits\r\
        Tea\thttps://example.com/a?x=1,2\tCafé\thot|green\t3/14/2025 9:30 AM\t1,200\r007\thttps://example.com/b\t\t\t3/4/2025\t0";
    let utf16 = Vec::from_iter(
        format!("\u{FEFF}{CLEAN}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let latin = Vec::from_iter(CLEAN.chars().map(|c| c as u8));
    let renamed = CLEAN.replace("code,url", "Name,Goes to");
    for (query, file) in [
        (
            "timezone=Europe/Berlin",
            format!("\u{FEFF}{semicolons}").into_bytes(),
        ),
        ("", tabs.into()),
        ("", utf16),
        ("", CLEAN.replace(",\"", ", \"").into()),
        ("encoding=windows-1252", latin),
        ("map=code=Name,url=2", renamed.into()),
        ("", include_bytes!("links.xlsx").into()),
    ] {
        assert_eq!(
            imported(query, &file).await,
            clean,
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[tokio::test]
async fn a_fault_of_the_whole_file_names_its_cause_and_makes_no_link() {
    let app = TestApp::new().await;
    let long = format!(
        "code,url\na,https://example.com/\nb,\"{}",
        "x".repeat(2 << 20)
    );
    let files: [(&[u8], &str); 9] = [
        (b"", "empty_file"),
        (b"code,url,title\na,https://example.com/,A\nb,https://example.com/,Caf\xE9\n", "not_utf8 (line 3)"),
        (b"code,url,date\na,https://example.com/,03/04/2025\n", "ambiguous_date_order (--date-order)"),
        (b"from,to\nhttps://a.example/x,https://b.example/y\n", "ambiguous_url_column (--map url=)"),
        (
            b"code,url\na,https://example.com/\nb,\"https://example.com/\nc,https://example.com/\n",
            "unclosed_quote (line 3)",
        ),
        (b"[{\"url\": \"https://example.com/\"}, {\"url\": ", "file_not_json"),
        (
            b"INSERT INTO yourls_url VALUES ('a','https://example.com/','','2025-01-01 00:00:00','',0),('b'",
            "dump_incomplete",
        ),
        (b"PK\x03\x04 and nothing more", "workbook_unreadable"),
        (long.as_bytes(), "line_unreadable"),
    ];
    for (file, cause) in files {
        app.try_import("", file).await.expect_problem(422, cause);
    }
    assert_eq!(app.listed("").await, [""; 0]);
}

#[tokio::test]
async fn a_plain_list_gets_codes_once() {
    let app = TestApp::new().await;
    let list = "https://example.com/a,b\n\nexample.org/größe\nhttps://example.com/a,b\n";
    assert_eq!(
        app.import("", list).await,
        "1 imported, 3 imported, 4 present"
    );
    assert_eq!(
        app.import("", list).await,
        "1 present, 3 present, 4 present"
    );
    let codes = app.listed("sort=oldest").await;
    assert_eq!(
        app.visit(&format!("/{}", codes[1])).await.location(),
        "https://example.org/gr%C3%B6%C3%9Fe"
    );
}

#[tokio::test]
async fn no_row_is_lost_or_changed_without_a_word() {
    for (query, file, fates) in [
        (
            "",
            "Site,Owner\nwww.example.com,Ann\nhttps://example.com/c,Cy",
            "2 imported, 3 imported",
        ),
        (
            "map=code=1",
            "a,example.com\nb,https://example.com/b",
            "1 imported, 2 imported",
        ),
        (
            "",
            "code,url,created,expires\na,https://example.com/,2025-03-04 16:15 EST,9999-12-31 23:59:59",
            "2 imported",
        ),
    ] {
        assert_eq!(
            TestApp::new().await.import(query, file).await,
            fates,
            "{file}"
        );
    }
    let app = TestApp::new().await;
    for (query, file, cause) in [
        (
            "",
            "code,url,title\na,https://example.com/a,\"Sale\nb,https://example.com/b,27\" screen\n",
            "quote_swallows_rows (line 2)",
        ),
        (
            "",
            "abc,https://example.com/a\ndef,https://example.com/b",
            "ambiguous_code_column (--map code=1)",
        ),
        (
            "",
            "https://example.com/a,A\nhttps://example.com/b,B, c",
            "ambiguous_separator (--separator)",
        ),
        (
            "map=code=kk",
            r#"[{"url": "https://example.com/"}]"#,
            "unknown_column (\"kk\")",
        ),
        (
            "",
            "INSERT INTO yourls_url VALUES ('a','https://example.com/'),\n'b'),('c','https://example.com/');",
            "not_a_row_of_values (line 2)",
        ),
    ] {
        app.try_import(query, file).await.expect_problem(422, cause);
    }
}

#[tokio::test]
async fn each_way_of_saying_that_a_link_is_closed_holds() {
    let app = TestApp::new().await;
    let table = "code,url,Is Private,banned,is_disabled,status\nopen,example.com,FALSCH,f,0,Active\n\
        private,example.com,yes,,,\ndisabled,example.com,,f,1,\nguarded,example.com,,,,Password protected";
    let link = json!({"shortUrl": "s.example.com/spent", "longUrl": "example.com", "meta": {"maxVisits": 5}, "visitsSummary": {"total": 9}});
    app.import("", table).await;
    let page = json!({"shortUrls": {"data": [link], "pagination": {"totalItems": 30}}});
    assert!(
        app.try_import("", page.to_string())
            .await
            .shows("1 of 30 links")
    );
    for (code, status) in [
        ("open", 302),
        ("private", 401),
        ("disabled", 410),
        ("guarded", 401),
        ("spent", 410),
    ] {
        assert_eq!(
            app.visit(&format!("/{code}")).await.status,
            status,
            "{code}"
        );
    }
}
