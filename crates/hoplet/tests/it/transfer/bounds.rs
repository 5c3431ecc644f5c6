//! Promise 12 for the readers: a small file cannot take the server's memory.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::TestApp;

/// A real workbook, with some of its parts replaced.
fn workbook(parts: &[(&str, String)]) -> Vec<u8> {
    let mut real = ZipArchive::new(Cursor::new(include_bytes!("links.xlsx"))).unwrap();
    let mut changed = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..real.len() {
        let mut part = real.by_index(index).unwrap();
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        if parts
            .iter()
            .all(|(replaced, _)| !replaced.eq_ignore_ascii_case(&name))
        {
            let mut bytes = Vec::new();
            part.read_to_end(&mut bytes).unwrap();
            changed
                .start_file(name, SimpleFileOptions::default())
                .unwrap();
            changed.write_all(&bytes).unwrap();
        }
    }
    for (name, text) in parts {
        changed
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        changed.write_all(text.as_bytes()).unwrap();
    }
    changed.finish().unwrap().into_inner()
}

fn sheet(rows: &str) -> (&'static str, String) {
    (
        "xl/worksheets/sheet1.xml",
        format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
    )
}

#[tokio::test]
async fn a_workbook_that_unpacks_to_too_much_is_refused() {
    let app = TestApp::new().await;
    let long_text = "x".repeat(32_767);
    let shared_text = (
        "xl/sharedStrings.xml",
        format!("<sst><si><t>{long_text}</t></si></sst>"),
    );
    let wide_row = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(1_000));
    let long_cell = format!(
        r#"<row><c t="inlineStr"><is>{}</is></c></row>"#,
        format!("<r><t>{long_text}</t></r></c>").repeat(40)
    );
    let font = format!(r#"<fonts><font><name val="{long_text}"/></font></fonts>"#);
    let styles = format!(
        "<styleSheet>{font}<cellXfs>{}</cellXfs></styleSheet>",
        r#"<xf fontId="0"/>"#.repeat(40_000)
    );
    let sheets = format!(
        "<workbook><sheets>{}</sheets></workbook>",
        r#"<sheet name="s" r:id="a"/>"#.repeat(9_000)
    );
    let long_path =
        format!(r#"<Relationships><Relationship Id="a" Target="{long_text}"/></Relationships>"#);
    for (parts, cause) in [
        (
            vec![
                ("xl/workbook.xml", sheets),
                ("xl/_rels/workbook.xml.rels", long_path),
            ],
            "workbook_text_too_large",
        ),
        (
            vec![shared_text, sheet(&wide_row.repeat(40))],
            "row_too_large",
        ),
        (vec![sheet(&long_cell)], "cell_too_large"),
        (vec![("XL/Styles.xml", styles)], "workbook_text_too_large"),
    ] {
        app.try_import("dryRun=true", workbook(&parts))
            .await
            .expect_problem(422, cause);
    }
}

#[tokio::test]
async fn a_workbook_with_a_large_picture_is_read() {
    let app = TestApp::new().await;
    let picture = (
        "xl/media/image1.bmp",
        format!("BM{}", "\0".repeat(1_500_000)),
    );
    app.try_import("dryRun=true", workbook(&[picture]))
        .await
        .expect(200);
}

#[tokio::test]
async fn a_row_does_not_grow_beyond_its_own_size_in_any_text_format() {
    let app = TestApp::new().await;
    let tables =
        String::from_iter((0..1_001).map(|number| format!("CREATE TABLE t{number} (a);\n")));
    app.try_import("", tables)
        .await
        .expect_problem(422, "too_many_tables (1000)");

    let long = "x".repeat(300_000);
    let aliases = "a|".repeat(200_000);
    let open_quotes = ", \"a".repeat(200_000);
    for file in [
        format!("code,url,domain,aliases\na,https://example.com/,{long}.example,{aliases}\n"),
        format!("code,url\na,https://example.com/{open_quotes}\n"),
        format!(r#"[{{"code": "a", "url": "https://example.com/", "expiresAt": "{long}"}}]"#),
    ] {
        let report = app.try_import("dryRun=true", file).await.expect(200);
        assert_eq!(report.json["rows"][0]["fate"], "refused");
        assert!(report.text.len() < 4_000);
    }
}
