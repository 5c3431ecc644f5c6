//! The sample configurations in `deploy/`, on the real programs. The drills use that of HAProxy.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use super::rig::{Nginx, haproxy};
use crate::support::{Client, Installation, Program, TestApp, URL, eventually, free_port};

async fn expect_the_largest_to_pass(port: u16, key: &str) {
    let proxied = Client::new(format!("http://127.0.0.1:{port}"), key.into());
    let url = format!("{URL}/{}", "a".repeat(8_191 - URL.len()));
    let query = "q".repeat(8_192);
    proxied.create_alias("docs/long", &url).await;
    assert_eq!(
        proxied
            .visit(&format!("/docs/long?{query}"))
            .await
            .location(),
        format!("{url}?{query}")
    );
    proxied.get("/api/links/docs%2Flong").await.expect(200);
    proxied
        .post(
            "/api/batch/links",
            json!({"links": vec![json!({"url": url}); 1_000]}),
        )
        .await
        .expect(200);
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn the_nginx_sample_passes_the_longest_destination_query_and_batch() {
    let app = TestApp::new().await;
    let nginx = Nginx::with_sample(&app).await;
    let port = nginx.program.port;
    expect_the_largest_to_pass(port, &app.key).await;
}

#[tokio::test]
#[ignore = "needs HAProxy"]
async fn the_haproxy_sample_passes_them_too() {
    let app = TestApp::new().await;
    let port = free_port();
    let sample = include_str!("../../../../../deploy/haproxy.cfg")
        .replace("bind :80", &format!("bind 127.0.0.1:{port}"));
    let sample = ["api1", "api2", "redirect1", "redirect2"]
        .iter()
        .fold(sample, |sample, name| {
            sample.replace(
                &format!("{name}:8080"),
                app.base.trim_start_matches("http://"),
            )
        });
    let _haproxy = haproxy(&sample, port).await;
    expect_the_largest_to_pass(port, &app.key).await;
}

#[tokio::test]
#[ignore = "needs Varnish"]
async fn varnish_keeps_only_what_may_be_cached_and_forgets_it_after_a_change() {
    let installation = Installation::new().await;
    let port = free_port();
    let purge_url = format!("http://127.0.0.1:{port}/");
    let server = installation
        .serve(&[
            "--purge-url",
            &purge_url,
            "--purge-method=PURGE",
            "--trusted-proxies=127.0.0.1",
        ])
        .await;
    let folder = tempfile::tempdir().unwrap();
    let sample = include_str!("../../../../../deploy/varnish.vcl");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    let config = folder.path().join("hoplet.vcl");
    fs::write(
        &config,
        sample.replace("127.0.0.1:8080", server.base.trim_start_matches("http://")),
    )
    .unwrap();
    let mut command = Command::new("varnishd");
    command
        .args([
            "-F",
            "-j",
            "none",
            "-T",
            "none",
            "-a",
            &format!("127.0.0.1:{port}"),
        ])
        .arg("-f")
        .arg(config);
    command
        .args(["-p", "http_req_hdr_len=32k", "-p", "http_resp_hdr_len=32k"])
        .arg("-n")
        .arg(folder.path().join("work"));
    let _varnish = Program::start(command, port, Signal::TERM).await;
    let cdn = Client::new(purge_url.trim_end_matches('/').into(), server.key.clone());
    for alias in ["edited", "deleted", "kept"] {
        cdn.create(json!({"alias": alias, "url": URL, "cacheSeconds": 3_600}))
            .await;
    }
    cdn.create_alias("plain", URL).await;
    let served = async || {
        server
            .metric(r#"hoplet_visits_total{outcome="redirected"}"#)
            .await
    };

    for path in ["/edited", "/deleted", "/kept", "/plain"].repeat(3) {
        assert_eq!(cdn.visit(path).await.location(), URL);
    }
    assert_eq!(served().await, 6.0);
    cdn.visit("/soon").await.expect(404);
    cdn.create_alias("soon", URL).await;
    cdn.visit("/soon").await.expect(302);

    cdn.edit("edited", json!({"url": "https://example.com/new"}))
        .await
        .expect(200);
    cdn.delete("deleted").await.expect(204);
    eventually("the edit shows", async || {
        cdn.visit("/edited").await.location() == "https://example.com/new"
    })
    .await;
    eventually("the deletion shows", async || {
        cdn.visit("/deleted").await.status == 410
    })
    .await;
    cdn.visit("/kept").await.expect(302);
    assert_eq!(served().await, 8.0);
    expect_the_largest_to_pass(port, &server.key).await;
}
