//! QR codes, read by `zbarimg`.

use std::fs;
use std::path::Path;
use std::process::Command;

use reqwest::Method;
use serde_json::json;

use crate::support::{Client, Installation, TestApp, URL};

fn scan(file: &Path) -> String {
    let mut picture = file.to_owned();
    if file.extension().unwrap() == "svg" {
        picture.set_extension("drawn.png");
        assert!(
            Command::new("rsvg-convert")
                .arg(file)
                .arg("-o")
                .arg(&picture)
                .status()
                .unwrap()
                .success()
        );
    }
    let output = Command::new("zbarimg")
        .args(["--quiet", "--raw", "--nodbus"])
        .arg(picture)
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[tokio::test]
#[ignore = "needs zbarimg and rsvg-convert"]
async fn every_style_scans_as_its_name_and_counts_as_a_scan() {
    let app = TestApp::with(|settings| {
        settings.app.kernel.policy.public_url = "https://s.example.com/go".parse().unwrap()
    })
    .await;
    let client = Client::new(format!("{}/go", app.base), app.key.clone());
    client
        .create(json!({"alias": "x", "url": URL, "aliases": ["größe/🎉", "é".repeat(128)]}))
        .await;
    let long = "%C3%A9".repeat(128);
    for (code, style) in [
        ("x", ""),
        ("x", "size=101&errorCorrection=L"),
        ("x", "size=4096&margin=1&errorCorrection=h"),
        (
            "gr%C3%B6%C3%9Fe%2F%F0%9F%8E%89",
            "color=1a73e8&background=ffe&errorCorrection=Q",
        ),
        (&long, "size=1000"),
    ] {
        for format in ["svg", "png"] {
            let image = client
                .signed(
                    Method::GET,
                    &format!("/api/links/{code}/qr?format={format}&{style}"),
                )
                .send()
                .await
                .unwrap();
            let file = app.database.folder().join("code").with_extension(format);
            fs::write(&file, image.bytes().await.unwrap()).unwrap();
            assert_eq!(
                scan(&file),
                format!("https://s.example.com/go/{}?qr", code.replace("%2F", "/")),
                "{format} {style}"
            );
        }
    }
    assert_eq!(client.visit("/x?qr").await.location(), URL);
    app.node.pipeline.flush().await.unwrap();
    assert_eq!(
        client.get("/api/links/x/stats").await.json["breakdowns"]["source"],
        json!([{"value": "qr", "clicks": 1}])
    );
}

#[tokio::test]
#[ignore = "needs zbarimg"]
async fn the_command_line_draws_one_in_a_file_and_in_the_terminal() {
    let installation = Installation::migrated().await;
    let expected = format!(
        "{}?qr",
        installation
            .output(&["shorten", URL, "--alias", "x"])
            .trim()
    );
    let [png, drawn] =
        ["code.PNG", "terminal.pbm"].map(|name| installation.database.folder().join(name));
    installation.output(&["qr", "x", "--output", png.to_str().unwrap()]);

    let text = installation.output(&["qr", "x"]);
    let half = |line: &str, dark| -> String {
        let cells = line.chars().filter(|cell| " ▀▄█".contains(*cell));
        cells
            .map(|cell| {
                if cell == dark || cell == '█' {
                    "1111"
                } else {
                    "0000"
                }
            })
            .collect()
    };
    let rows: Vec<_> = text
        .lines()
        .flat_map(|line| ['▀', '▄'].map(|dark| vec![half(line, dark); 4]))
        .flatten()
        .collect();
    fs::write(
        &drawn,
        format!("P1 {} {}\n{}\n", rows[0].len(), rows.len(), rows.join("\n")),
    )
    .unwrap();
    assert_eq!([scan(&png), scan(&drawn)], [expected.clone(), expected]);
}
