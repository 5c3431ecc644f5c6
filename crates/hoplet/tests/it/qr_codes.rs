//! QR codes. `servers::scanner` reads them.

use crate::support::TestApp;

#[tokio::test]
async fn a_code_has_the_size_and_colours_asked_for_and_a_wrong_option_is_named() {
    let app = TestApp::with_link().await;
    let svg =
        app.get("/api/links/x/qr?size=300&color=%23036&background=transparent&margin=0").await.expect(200);
    assert_eq!(svg.header("content-type"), "image/svg+xml");
    assert!(
        ["width=\"300\"", "fill=\"#003366\"", "fill=\"none\"", "d=\"M0 0h7"]
            .iter()
            .all(|part| svg.text.contains(part))
    );

    for (query, cause) in [
        ("format=gif", "format: must be svg or png"),
        ("size=20", "size: must be from 66 to 4096"),
        ("size=5000", "size: must be from"),
        ("margin=-1", "margin: must be from 0 to 32"),
        ("color=%22%3E%3Cscript", "color: must be three or six"),
        ("color=eee", "color: is too close"),
        ("errorCorrection=X", "errorCorrection: must be L, M, Q or H"),
    ] {
        app.get(&format!("/api/links/x/qr?{query}")).await.expect_problem(422, cause);
    }
}
