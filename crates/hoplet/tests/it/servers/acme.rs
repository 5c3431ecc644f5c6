//! Certificates from Pebble, which is Let's Encrypt's authority for tests. It really sends its challenges.

use std::fs;
use std::net::SocketAddr;
use std::process::Command;

use reqwest::redirect::Policy;
use reqwest::tls::TlsInfo;
use reqwest::{Certificate, Response};
use rustix::process::Signal;
use serde_json::json;

use super::rig::Authority;
use crate::support::{
    Client, Fault, FaultProxy, Installation, Program, TestDatabase, URL, eventually, free_port,
};

const HOST: &str = "s.localhost";

struct Pebble {
    authority: Authority,
    /// Hoplet reaches Pebble through it.
    proxy: FaultProxy,
    /// Pebble sends its challenges here.
    http_port: u16,
    root: Certificate,
    server: Program,
    _dns: Program,
}

impl Pebble {
    async fn start(validity_seconds: u64) -> Self {
        let [port, management, http_port, dns_port, dns_management] = [(); 5].map(|()| free_port());
        let local = |port| format!("127.0.0.1:{port}");
        let mut dns = Command::new("pebble-challtestsrv");
        dns.args([
            "-dns01",
            &local(dns_port),
            "-management",
            &local(dns_management),
        ]);
        dns.args(["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6="]);
        let dns = Program::start(dns, dns_management, Signal::KILL).await;

        let authority = Authority::new();
        let config = json!({"pebble": {
            "listenAddress": local(port), "managementListenAddress": local(management),
            "certificate": authority.certificate, "privateKey": authority.key,
            "httpPort": http_port, "tlsPort": free_port(), "certificateValidityPeriod": validity_seconds,
        }});
        let file = authority.folder.path().join("pebble.json");
        fs::write(&file, config.to_string()).unwrap();
        let mut command = Command::new("pebble");
        command
            .args(["-strict", "-dnsserver", &local(dns_port), "-config"])
            .arg(file);
        command.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_AUTHZREUSE", "0")]);
        let server = Program::start(command, management, Signal::KILL).await;

        let client =
            client_for(Certificate::from_pem(&fs::read(&authority.root).unwrap()).unwrap());
        let root = client
            .get(format!("https://{}/roots/0", local(management)))
            .send()
            .await;
        Self {
            root: Certificate::from_pem(&root.unwrap().bytes().await.unwrap()).unwrap(),
            proxy: FaultProxy::before(&format!("https://{}/dir", local(port))).await,
            authority,
            http_port,
            server,
            _dns: dns,
        }
    }

    fn command(&self, installation: &Installation, arguments: &[&str]) -> Command {
        let mut command = installation.command(arguments);
        command.env("SSL_CERT_FILE", &self.authority.root).envs([
            ("HOPLET_TLS", "auto"),
            ("HOPLET_PUBLIC_URL", &format!("https://{HOST}")),
            ("HOPLET_ACME_DIRECTORY", &self.proxy.url),
            ("HOPLET_ACME_EMAIL", "ops@example.com"),
            ("HOPLET_LISTEN", "127.0.0.1:0"),
            ("HOPLET_HTTP_LISTEN", "127.0.0.1:0"),
        ]);
        command
    }

    async fn node(&self, installation: &Installation, role: &str, http_port: u16) -> Program {
        let port = free_port();
        let [listen, http_listen] = [port, http_port].map(|port| format!("127.0.0.1:{port}"));
        let arguments = [
            "--role",
            role,
            "--listen",
            &listen,
            "--http-listen",
            &http_listen,
        ];
        Program::start(self.command(installation, &arguments), port, Signal::KILL).await
    }

    /// It is `None` unless the node shows a valid certificate for the host.
    async fn get(&self, node: &Program, host: &str, path: &str) -> Option<Response> {
        let url = format!("https://{host}:{}{path}", node.port);
        client_for(self.root.clone()).get(url).send().await.ok()
    }

    async fn certificate(&self, node: &Program, host: &str) -> Option<Vec<u8>> {
        let answer = self.get(node, host, "/healthz").await?;
        Some(
            answer
                .extensions()
                .get::<TlsInfo>()?
                .peer_certificate()?
                .to_vec(),
        )
    }

    async fn wait_for_certificate(&self, node: &Program, host: &str) -> Vec<u8> {
        eventually("there is a certificate", async || {
            self.certificate(node, host).await.is_some()
        })
        .await;
        self.certificate(node, host).await.unwrap()
    }

    fn orders(&self) -> usize {
        self.server.log().matches("Added order").count()
    }

    fn doctor(&self, installation: &Installation) -> String {
        String::from_utf8(
            self.command(installation, &["doctor"])
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    }
}

fn client_for(root: Certificate) -> reqwest::Client {
    hoplet_service::prepare_tls();
    let builder = reqwest::Client::builder()
        .tls_certs_only([root])
        .tls_info(true);
    let loopback = SocketAddr::from(([127, 0, 0, 1], 0));
    let hosts = [HOST, "new.localhost", "unknown.localhost"];
    let builder = hosts
        .iter()
        .fold(builder, |builder, host| builder.resolve(host, loopback));
    builder.no_proxy().redirect(Policy::none()).build().unwrap()
}

fn installation_with_link() -> Installation {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    installation.output(&["migrate"]);
    installation.output(&["shorten", URL, "--alias", "x"]);
    installation
}

#[tokio::test]
#[ignore = "needs Pebble"]
async fn two_nodes_share_one_certificate_for_each_registered_domain() {
    let pebble = Pebble::start(90 * 86_400).await;
    let installation = installation_with_link();
    // The worker orders, and only the other node hears the challenges.
    let edge = pebble
        .node(&installation, "redirect", pebble.http_port)
        .await;
    let mut worker = pebble.node(&installation, "all", free_port()).await;
    let first = pebble.wait_for_certificate(&edge, HOST).await;
    assert_eq!(pebble.wait_for_certificate(&worker, HOST).await, first);
    assert_eq!(
        pebble.get(&edge, HOST, "/x").await.unwrap().headers()["location"],
        URL
    );
    let dashboard = pebble.get(&worker, HOST, "/-/sign-in").await.unwrap();
    assert_eq!(
        dashboard.headers()["strict-transport-security"],
        "max-age=31536000"
    );

    assert_eq!(pebble.certificate(&edge, "unknown.localhost").await, None);
    assert_eq!(pebble.certificate(&edge, "new.localhost").await, None);
    installation.output(&["domain", "add", "https://new.localhost"]);
    installation.output(&["domain", "add", "http://go"]);
    installation.output(&["shorten", URL, "--alias", "x", "--domain", "go"]);
    pebble.wait_for_certificate(&edge, "new.localhost").await;

    let plain = Client::new(
        format!("http://127.0.0.1:{}", pebble.http_port),
        String::new(),
    );
    for (host, location) in [
        ("new.localhost", "https://new.localhost/x?a=%2F"),
        ("unknown.localhost", "https://s.localhost/x?a=%2F"),
    ] {
        assert_eq!(
            plain
                .visit_with("/x?a=%2F", &[("Host", host)])
                .await
                .expect(301)
                .location(),
            location
        );
    }
    eventually("a domain without https is served", async || {
        plain.visit_with("/x", &[("Host", "go")]).await.location() == URL
    })
    .await;

    worker.restart().await;
    assert_eq!(pebble.certificate(&worker, HOST).await, Some(first));
    assert_eq!(pebble.orders(), 2);
    let findings = pebble.doctor(&installation);
    assert_eq!(
        findings.matches("has a certificate until").count(),
        2,
        "{findings}"
    );
}

#[tokio::test]
#[ignore = "needs Pebble"]
async fn the_old_certificate_serves_while_the_authority_is_down_and_is_then_renewed() {
    let pebble = Pebble::start(24).await;
    let installation = installation_with_link();
    let node = pebble.node(&installation, "all", pebble.http_port).await;
    let first = pebble.wait_for_certificate(&node, HOST).await;

    pebble.proxy.set(Some(Fault::Cut));
    eventually("the renewal fails", async || {
        node.log().contains("cannot get a certificate")
    })
    .await;
    assert_eq!(pebble.certificate(&node, HOST).await.as_ref(), Some(&first));
    assert!(
        pebble
            .doctor(&installation)
            .contains("the last order failed")
    );

    pebble.proxy.set(None);
    eventually("it is renewed", async || {
        pebble
            .certificate(&node, HOST)
            .await
            .is_some_and(|served| served != first)
    })
    .await;
}

#[tokio::test]
#[ignore = "needs Pebble"]
async fn a_failed_challenge_is_explained_and_not_repeated_by_a_restart() {
    let pebble = Pebble::start(90 * 86_400).await;
    let installation = installation_with_link();
    let mut node = pebble.node(&installation, "all", free_port()).await;
    eventually("the order fails", async || {
        node.log().contains("cannot get a certificate")
    })
    .await;
    eventually("the failure is stored", async || {
        pebble.doctor(&installation).contains("connection refused")
    })
    .await;
    node.restart().await;
    installation.output(&["domain", "add", "https://new.localhost"]);
    eventually("the next domain is ordered", async || {
        node.log().contains("host=\"new.localhost\"")
    })
    .await;
    assert_eq!(pebble.orders(), 2);
}

#[tokio::test]
#[ignore = "needs Pebble"]
async fn https_is_served_after_a_start_without_the_database() {
    let pebble = Pebble::start(90 * 86_400).await;
    let mut installation = installation_with_link();
    let mut node = pebble.node(&installation, "all", pebble.http_port).await;
    pebble.wait_for_certificate(&node, HOST).await;
    pebble.get(&node, HOST, "/x").await.unwrap();
    node.signal(Signal::TERM);
    eventually("it stops", async || node.log().contains("stopped")).await;
    node.kill();

    installation.database.url = "sqlite:///dev/null/away.db".into();
    let node = pebble.node(&installation, "all", pebble.http_port).await;
    assert_eq!(
        pebble.get(&node, HOST, "/x").await.unwrap().headers()["location"],
        URL
    );
}
