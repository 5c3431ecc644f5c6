//! Two API nodes and two redirect nodes behind the HAProxy sample, under traffic.

use std::ops::Deref;
use std::process::Command;

use futures_util::future::join_all;
use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;
use tokio::task::JoinHandle;

use super::traffic::{Ledger, Traffic};
use crate::support::{
    Client, Installation, Program, Reply, Server, TestDatabase, eventually, free_port,
};

/// As the sample names them.
const NODES: [(&str, &str); 4] = [
    ("api1", "api,worker"),
    ("api2", "api,worker"),
    ("redirect1", "redirect"),
    ("redirect2", "redirect"),
];

/// It derefs to its traffic.
pub(crate) struct Drill {
    pub nodes: Vec<Server>,
    pub installation: Installation,
    settings: Vec<String>,
    ports: [u16; 4],
    /// The code of a link that no traffic touches.
    marker: String,
    traffic: Traffic,
    running: Option<JoinHandle<()>>,
    balancer: Program,
}

impl Drill {
    pub(crate) async fn start(database: TestDatabase, settings: &[&str]) -> Self {
        let installation = Installation { database };
        let ports = NODES.map(|_| free_port());
        let port = free_port();
        let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
        let mut sample = include_str!("../../../../../../deploy/haproxy.cfg")
            .replace("bind :80", &format!("bind 127.0.0.1:{port}"))
            .replace(r#""${PUBLIC_HOST-localhost}""#, "127.0.0.1");
        let mut nodes = Vec::new();
        for (index, (name, _)) in NODES.iter().enumerate() {
            sample = sample.replace(
                &format!("{name}:8080"),
                &format!("127.0.0.1:{}", ports[index]),
            );
            nodes.push(start_node(&installation, index, ports[index], &settings).await);
        }
        let balancer = haproxy(&sample, port).await;
        let traffic = Traffic::new(Client::new(
            format!("http://127.0.0.1:{port}"),
            nodes[0].key.clone(),
        ));

        let mut cached = Vec::new();
        for number in 0..5 {
            cached.push(traffic.create(&format!("cached-{number}")).await);
        }
        let marker = traffic.create("marker").await;
        let mut drill = Self {
            nodes,
            installation,
            settings,
            ports,
            marker,
            traffic,
            running: None,
            balancer,
        };
        drill.wait_until_nodes_follow().await;
        for code in &cached {
            join_all(drill.nodes[2..].iter().map(|node| head(node, code))).await;
        }
        drill.running = Some(drill.traffic.start(cached));
        drill.flow(10, 50).await;
        drill
    }

    /// A node evicts a code when it reads of its creation, which must not happen in the middle of a
    /// count.
    pub(crate) async fn wait_until_nodes_follow(&self) {
        let nodes = &self.nodes[2..];
        let status = async |node: &Server| head(node, &self.marker).await.status;
        let before = join_all(nodes.iter().map(status)).await[0];
        let after = if before == 302 { 307 } else { 302 };
        self.client
            .edit(&self.marker, json!({"redirectStatus": after}))
            .await
            .expect(200);
        eventually("the nodes follow", async || {
            join_all(nodes.iter().map(status)).await == [after; 2]
        })
        .await;
    }

    /// Returns once HAProxy sends it traffic again.
    pub(crate) async fn restart(&mut self, node: usize, signal: Signal) {
        let events = |drill: &Self, event| {
            drill
                .balancer
                .log()
                .matches(&format!("{} is {event}", NODES[node].0))
                .count()
        };
        let downs = events(self, "DOWN");
        let ups = events(self, "UP");
        self.nodes[node].stop(signal).await;
        eventually("HAProxy has noticed", async || events(self, "DOWN") > downs).await;
        self.nodes[node] =
            start_node(&self.installation, node, self.ports[node], &self.settings).await;
        eventually("HAProxy has it back", async || events(self, "UP") > ups).await;
    }

    /// Of the redirect nodes together.
    pub(crate) async fn metric(&self, series: &str) -> f64 {
        self.nodes[2].metric(series).await + self.nodes[3].metric(series).await
    }

    pub(crate) async fn stored_clicks(&self) -> u64 {
        self.client.get("/api/stats").await.json["clicks"]
            .as_u64()
            .unwrap_or(0)
    }

    /// Stops the traffic, and checks every link and click. No more than `may_lose` clicks may be
    /// missing.
    pub(crate) async fn finish(mut self, name: &str, may_lose: u64) -> Ledger {
        self.flow(10, 50).await;
        self.traffic.stop();
        self.running.take().unwrap().await.unwrap();
        let ledger = self.ledger();
        assert_eq!(
            self.installation.database.count("links").await,
            ledger.links.len() as u64
        );

        let newcomer = start_node(&self.installation, 2, 0, &self.settings).await;
        for (code, (url, _)) in &ledger.links {
            assert_eq!(head(&newcomer, code).await.location(), url);
            for node in &self.nodes[2..] {
                eventually("the edit arrives", async || {
                    head(node, code).await.location() == url
                })
                .await;
            }
        }
        // Each node's clicks arrive in order, so once a last one is there, all are, with any
        // doubles.
        let last = self.create("last").await;
        for node in &self.nodes[2..] {
            head(node, &last).await;
        }
        let path = format!("/api/links/{last}");
        eventually("all clicks are stored", async || {
            self.client.get(&path).await.json["bots"] == 2
        })
        .await;

        let mut lost = 0;
        for (code, (_, redirects)) in &ledger.links {
            let clicks = self.client.get(&format!("/api/links/{code}")).await.json["clicks"]
                .as_u64()
                .unwrap();
            lost += redirects
                .checked_sub(clicks)
                .expect("no click is counted twice");
        }
        assert!(lost <= may_lose, "{lost} clicks are lost");
        assert_eq!(self.stored_clicks().await, ledger.redirects() - lost);
        let links = ledger.links.len();
        let redirects = ledger.redirects();
        let failures = ledger.failures();
        println!(
            "{name}: {links} links, {redirects} redirects, {lost} clicks lost; failed cached visits, first visits, writes: {failures:?}"
        );
        ledger
    }
}

impl Deref for Drill {
    type Target = Traffic;

    fn deref(&self) -> &Traffic {
        &self.traffic
    }
}

pub(crate) async fn haproxy(config: &str, port: u16) -> Program {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, config).unwrap();
    let mut command = Command::new("haproxy");
    command.arg("-db").arg("-f").arg(file.path());
    Program::start(command, port, Signal::KILL).await
}

async fn start_node(
    installation: &Installation,
    index: usize,
    port: u16,
    settings: &[String],
) -> Server {
    let listen = format!("127.0.0.1:{port}");
    let own = [
        "--listen",
        &listen,
        "--role",
        NODES[index].1,
        "--rate-limits=off",
        "--trusted-proxies=127.0.0.1",
        "--drain-time=3s",
    ];
    installation
        .serve(
            &own.into_iter()
                .chain(settings.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
        .await
}

/// It counts as a bot, and so leaves the clicks alone.
async fn head(node: &Client, code: &str) -> Reply {
    Reply::to(node.anonymous(Method::HEAD, &format!("/{code}"))).await
}
