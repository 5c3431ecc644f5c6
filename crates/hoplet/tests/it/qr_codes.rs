//! QR codes. `servers::scanner` reads them.

use crate::support::TestApp;

#[tokio::test]
async fn a_code_has_the_size_and_colours_asked_for_and_a_wrong_option_is_named() {
    let app = TestApp::with_link().await;
    let svg = app
        .get("/api/links/x/qr?size=300&color=%23036&background=transparent&margin=0")
        .await
        .expect(200);
    assert_eq!(svg.header("content-type"), "image/svg+xml");
    assert!(
        [
            "width=\"300\"",
            "fill=\"#003366\"",
            "fill=\"none\"",
            "d=\"M0 0h7"
        ]
        .iter()
        .all(|part| svg.text.contains(part))
    );

    for (query, cause) in [
        ("format=gif", "format: unknown_choice"),
        ("size=20", "size: out_of_range_for_code (66 to 4096)"),
        ("size=5000", "size: out_of_range_for_code"),
        ("margin=-1", "margin: out_of_range_for_code (0 to 32)"),
        ("color=%22%3E%3Cscript", "color: not_a_color"),
        ("color=eee", "color: low_contrast"),
        ("errorCorrection=X", "errorCorrection: unknown_choice"),
    ] {
        app.get(&format!("/api/links/x/qr?{query}"))
            .await
            .expect_problem(422, cause);
    }
}
