//! The sample configuration in `deploy/`, on a real nginx.

use std::fs;
use std::process::{Child, Command};

use serde_json::json;

use crate::support::{Client, TestApp, URL, eventually, free_port};

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn the_nginx_sample_passes_the_longest_destination_query_and_batch() {
    let (app, folder, port) = (TestApp::new().await, tempfile::tempdir().unwrap(), free_port());
    let sample = include_str!("../../../../deploy/nginx.conf")
        .replace("127.0.0.1:8080", app.base.trim_start_matches("http://"))
        .replace("listen 80;", &format!("listen 127.0.0.1:{port};"));
    let temporary =
        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
    let main = "daemon off; master_process off; pid pid; error_log stderr; events {}";
    let config = folder.path().join("nginx.conf");
    fs::write(&config, format!("{main} http {{ access_log off; {} {sample} }}", temporary.concat())).unwrap();
    let _nginx =
        Nginx(Command::new("nginx").arg("-p").arg(folder.path()).arg("-c").arg(config).spawn().unwrap());
    eventually("nginx listens", async || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()).await;
    let proxied = Client::new(format!("http://127.0.0.1:{port}"), app.key.clone());

    let (url, query) = (format!("{URL}/{}", "a".repeat(8_191 - URL.len())), "q".repeat(8_192));
    proxied.create_alias("docs/long", &url).await;
    assert_eq!(proxied.visit(&format!("/docs/long?{query}")).await.location(), format!("{url}?{query}"));
    proxied.get("/api/links/docs%2Flong").await.expect(200);
    proxied.post("/api/batch/links", json!({"links": vec![json!({"url": url}); 1_000]})).await.expect(200);
}
