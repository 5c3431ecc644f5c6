//! What a load balancer or a CDN in front needs: lasting connections, and its way to name the visitor.

use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{CHROME, TestApp, URL};

const IN_GERMANY: [u8; 4] = [79, 200, 1, 1];
const GERMAN_URL: &str = "https://example.com/de";

async fn create_link_for_germans(app: &TestApp) {
    let rules = json!([{"when": {"country": ["DE"]}, "url": GERMAN_URL}]);
    app.create(json!({"alias": "x", "url": URL, "rules": rules}))
        .await;
}

async fn ask(stream: &mut TcpStream, path: &str) -> String {
    let request = format!("HEAD {path} HTTP/1.1\r\nHost: x\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(stream.read_u8().await.unwrap());
    }
    String::from_utf8(head).unwrap()
}

async fn wait_until_closed(mut stream: TcpStream) {
    let mut rest = Vec::new();
    let closed = tokio::time::timeout(Duration::from_mins(1), stream.read_to_end(&mut rest));
    assert_eq!(closed.await.unwrap().unwrap(), 0);
}

#[tokio::test]
async fn a_pause_between_requests_may_be_longer_than_a_request() {
    let app =
        TestApp::with(|settings| settings.web.client_timeout = Duration::from_millis(500)).await;
    app.create_alias("x", URL).await;
    // After a redirect the plain path waits, and after any other answer hyper does.
    for path in ["/x", "/healthz"] {
        let mut idle = app.connect(b"").await;
        let first = ask(&mut idle, path).await;

        let mut slow = app.connect(b"").await;
        ask(&mut slow, path).await;
        slow.write_all(b"GET /x HTTP/1.1\r\nHo").await.unwrap();
        wait_until_closed(slow).await;

        assert_eq!(ask(&mut idle, path).await[..12], first[..12]);
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed_in_the_end() {
    let app =
        TestApp::with(|settings| settings.web.idle_timeout = Duration::from_millis(300)).await;
    app.create_alias("x", URL).await;
    for path in ["/x", "/healthz"] {
        let mut stream = app.connect(b"").await;
        ask(&mut stream, path).await;
        wait_until_closed(stream).await;
    }
}

#[tokio::test]
async fn only_the_named_header_gives_the_address() {
    let app =
        TestApp::with(|settings| settings.web.proxy_header = Some("cf-connecting-ip".into())).await;
    create_link_for_germans(&app).await;
    for cookie in ["a=b", "hoplet_session=ended"] {
        let named = [
            ("CF-Connecting-IP", "79.200.1.1"),
            ("X-Forwarded-For", "126.20.1.1"),
            ("Cookie", cookie),
        ];
        assert_eq!(app.visit_with("/x", &named).await.location(), GERMAN_URL);
        let others = [
            ("X-Forwarded-For", "79.200.1.1"),
            ("X-Real-IP", "79.200.1.1"),
            ("Cookie", cookie),
        ];
        assert_eq!(app.visit_with("/x", &others).await.location(), URL);
    }
}

#[tokio::test]
async fn the_proxy_protocol_gives_the_address_only_from_a_trusted_proxy() {
    let app = TestApp::new().await;
    create_link_for_germans(&app).await;
    let behind = async |proxies: &str| {
        app.second_node_with(|settings| {
            settings.web.proxy_protocol = true;
            settings.web.trusted_proxies = proxies.parse().unwrap();
        })
        .await
    };
    let visit = format!(
        "GET /x HTTP/1.1\r\nHost: x\r\nUser-Agent: {CHROME}\r\nX-Forwarded-For: 126.20.1.1\r\nConnection: close\r\n\r\n"
    );
    let after = |header: &[u8]| [header, visit.as_bytes()].concat();
    let signature = b"\r\n\r\n\0\r\nQUIT\n";
    let version_1 = b"PROXY TCP4 79.200.1.1 192.0.2.1 4711 443\r\n";
    let version_2 = [
        &signature[..],
        &[0x21, 0x11, 0, 12],
        &IN_GERMANY,
        &[192, 0, 2, 1, 18, 103, 1, 187],
    ]
    .concat();
    let health_check = [&signature[..], &[0x20, 0, 0, 0]].concat();

    let node = behind("127.0.0.1").await;
    assert!(node.exchange(&after(version_1)).await.contains(GERMAN_URL));
    assert!(node.exchange(&after(&version_2)).await.contains(GERMAN_URL));
    assert!(node.exchange(&after(&health_check)).await.contains(URL));
    assert_eq!(node.exchange(b"GET /x HTTP/").await, "");

    let node = behind("10.0.0.1").await;
    assert!(
        node.exchange(&after(version_1))
            .await
            .starts_with("HTTP/1.1 400")
    );
    assert!(node.exchange(&after(b"")).await.starts_with("HTTP/1.1 302"));
}
