//! The import's preview, and the menus over its columns.

use reqwest::Method;

use crate::support::{Client, Reply, TestApp};

const FILE: &str = "Name,Old page,New page\ncv,https://old.example.com/cv,https://example.com/cv\n";

async fn upload(client: &Client, file: &str, fields: &[(&str, &str)]) -> Reply {
    let mut body = String::new();
    for (name, value) in [("file", file)].iter().chain(fields) {
        body += &format!(
            "--part\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"
        );
    }
    let request = client
        .anonymous(Method::POST, "/app/1/settings/import")
        .header("Cookie", client.cookie());
    Reply::to(
        request
            .header("Content-Type", "multipart/form-data; boundary=part")
            .body(body + "--part--\r\n"),
    )
    .await
}

#[tokio::test]
async fn the_menus_settle_what_a_file_leaves_open() {
    let app = TestApp::new().await;
    let preview = upload(&app, FILE, &[("do", "preview")]).await.expect(422);
    assert!(
        preview.shows("Choose it in the menu")
            && preview.shows("<td>https://example.com/cv</td>")
            && !preview.shows("--map")
    );

    let menus = |action, old_page| {
        let columns = [
            ["Name", "title", "code"],
            ["Old page", "", old_page],
            ["New page", "", "url"],
        ];
        let fields = columns
            .into_iter()
            .flat_map(|values| ["column", "held", "holds"].into_iter().zip(values));
        fields.chain([("do", action)]).collect::<Vec<_>>()
    };
    assert!(
        upload(&app, FILE, &menus("import", "url"))
            .await
            .expect(422)
            .shows("cannot hold the same thing")
    );
    let dry_run = upload(&app, FILE, &menus("dry-run", "")).await.expect(200);
    assert!(dry_run.shows("Would be imported") && !dry_run.shows("Imported"));
    app.visit("/cv").await.expect(404);

    upload(&app, FILE, &menus("import", "")).await.expect(200);
    assert_eq!(app.visit("/cv").await.location(), "https://example.com/cv");
    assert!(
        app.open("settings/audit")
            .await
            .shows("https://s.example.com/cv")
    );
}

#[tokio::test]
async fn an_empty_file_is_named_as_the_cause() {
    let app = TestApp::new().await;
    assert!(
        upload(&app, "", &[("do", "import")])
            .await
            .expect(422)
            .shows("The file is empty.")
    );
}
