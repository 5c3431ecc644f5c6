//! A node in the test's own process. Its clock stands still and its jobs run only when called.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use hoplet_service::{Actor, App, Clock, Config, KeyDraft, Node, NodeConfig};
use hoplet_web::WebConfig;
use jiff::Timestamp;
use metrics_exporter_prometheus::PrometheusBuilder;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{Client, PASSWORD, TestDatabase, URL};

const START: &str = "2026-01-10T12:00:00Z";

/// It derefs to a client with the administrator's key.
pub(crate) struct TestApp {
    pub node: Arc<Node>,
    pub database: Arc<TestDatabase>,
    client: Client,
    pub settings: Settings,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub app: Config,
    pub node: NodeConfig,
    pub web: WebConfig,
    pub makes_key: bool,
}

impl Settings {
    /// These are the binary's defaults, but for what a test cannot use.
    fn on(database: &TestDatabase) -> Self {
        let folder = database.folder().to_str().unwrap();
        let flags = [
            ["--data-dir", folder],
            ["--database-url", &database.url],
            ["--public-url", "https://s.example.com"],
            ["--trusted-proxies", "127.0.0.1"],
            // Many tests run at once, on a machine that may be busy.
            ["--database-connections", "2"],
            ["--cache-size", "8MiB"],
            ["--client-timeout", "5m"],
            // No allowance would come back, as the clock stands still.
            ["--rate-limits", "off"],
        ];
        let defaults = hoplet::Settings::from_flags(flags.as_flattened()).unwrap();
        let clock = Clock::stopped(START.parse().unwrap());
        let mut app = defaults
            .config("127.0.0.1:0".parse().unwrap(), clock)
            .unwrap();
        app.kernel.databases.clickhouse = database.clickhouse.clone();
        Self {
            app,
            node: defaults.node_config().unwrap(),
            web: defaults.web_config().unwrap(),
            makes_key: true,
        }
    }
}

impl TestApp {
    pub(crate) async fn new() -> Self {
        Self::with(|_| {}).await
    }

    /// With a link at `/x`.
    pub(crate) async fn with_link() -> Self {
        let app = Self::new().await;
        app.create_alias("x", URL).await;
        app
    }

    /// With a link at `/x` that gives out click ids.
    pub(crate) async fn with_tracked_link() -> Self {
        let app = Self::new().await;
        app.create(json!({"alias": "x", "url": URL, "tracking": "engagement"}))
            .await;
        app
    }

    pub(crate) async fn with(adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::on(Arc::new(TestDatabase::new().await), adjust).await
    }

    pub(crate) async fn on(
        database: Arc<TestDatabase>,
        adjust: impl FnOnce(&mut Settings),
    ) -> Self {
        let mut settings = Settings::on(&database);
        adjust(&mut settings);
        let app = App::open(settings.app.clone()).await.unwrap();
        let draft = KeyDraft {
            name: "tests".into(),
            ..KeyDraft::default()
        };
        let mut key = String::new();
        if settings.makes_key && settings.app.kernel.databases.may_migrate {
            key = app
                .accounts
                .create_key(&Actor::ADMINISTRATOR, draft)
                .await
                .unwrap()
                .token;
        }
        let node = Arc::new(Node::open(app, settings.node.clone()).await.unwrap());

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        let metrics = PrometheusBuilder::new().build_recorder().handle();
        let server = hoplet::new_server(node.clone(), settings.web.clone(), metrics, None);
        tokio::spawn(hoplet_server::serve(
            listener,
            server,
            2_000,
            CancellationToken::new(),
        ));
        Self {
            node,
            database,
            client: Client::new(base, key),
            settings,
        }
    }

    /// Another node on the same database and clock, which takes the same key.
    pub(crate) async fn second_node(&self) -> Self {
        self.second_node_with(|_| {}).await
    }

    pub(crate) async fn second_node_with(&self, adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.settings.clone();
        adjust(&mut settings);
        let mut second = Self::on(self.database.clone(), |defaults| *defaults = settings).await;
        second.client.key.clone_from(&self.key);
        second
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.node.app.now()
    }

    /// Moves the clock, with the node following the change feed as it would have meanwhile.
    pub(crate) async fn travel_to(&self, time: &str) {
        self.set_clock(time.parse().unwrap());
        self.node.resolver.follow_changes().await.unwrap();
    }

    /// Moves the clock and nothing else.
    pub(crate) fn pass(&self, time: Duration) {
        self.set_clock(self.now() + time);
    }

    pub(crate) fn set_clock(&self, time: Timestamp) {
        self.settings.app.kernel.clock.set(time);
    }

    pub(crate) async fn run_job(&self, name: &str) {
        self.node.jobs.run_once(name).await.unwrap();
    }

    pub(crate) async fn sweep(&self) {
        self.run_job("sweep").await;
        self.run_job("sweep records").await;
    }

    pub(crate) async fn roll_up(&self) {
        self.node.pipeline.flush().await.unwrap();
        self.node.app.statistics.roll_up_clicks(0).await.unwrap();
    }

    /// Takes every visit and every conversion so far to the reports.
    pub(crate) async fn report_conversions(&self) {
        self.node.pipeline.flush().await.unwrap();
        self.run_job("report conversions").await;
    }

    /// Every click of the workspace so far.
    pub(crate) async fn raw_clicks(&self) -> Vec<Value> {
        self.node.pipeline.flush().await.unwrap();
        let download = self.get("/api/clicks?format=jsonl").await.expect(200);
        download
            .text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The link's statistics, with every visit so far in them.
    pub(crate) async fn stats(&self, code: &str, query: &str) -> Value {
        self.node.pipeline.flush().await.unwrap();
        self.get(&format!("/api/links/{code}/stats?{query}"))
            .await
            .expect(200)
            .json
    }

    pub(crate) async fn clicks_and_bots(&self, code: &str) -> (u64, u64) {
        let stats = self.stats(code, "").await;
        (
            stats["clicks"].as_u64().unwrap(),
            stats["bots"].as_u64().unwrap(),
        )
    }

    /// A client for a second workspace.
    pub(crate) async fn stranger(&self) -> Client {
        self.user("stranger@example.com")
            .await
            .new_key(json!({}))
            .await
    }

    /// Makes a user, and gives their session.
    pub(crate) async fn user(&self, email: &str) -> Client {
        let user = self
            .post("/api/admin/users", json!({"email": email}))
            .await
            .expect(201);
        let reset = self
            .post(&format!("/api/admin/users/{}/reset", user.id()), "")
            .await
            .expect(201);
        let session = self
            .post(
                "/api/password-resets",
                json!({"token": reset.json["token"], "password": PASSWORD}),
            )
            .await;
        self.with_key(&session.expect(201).token())
    }

    /// Makes a member of the default workspace, and gives their session in it.
    pub(crate) async fn member(&self, email: &str, role: &str) -> Client {
        let user = self.user(email).await;
        let invitation = self.post("/api/invitations", json!({"role": role})).await;
        let joined = user
            .post(
                "/api/invitations/accept",
                json!({"token": invitation.token()}),
            )
            .await
            .expect(200);
        user.in_workspace(&joined.id())
    }

    /// For the default workspace.
    pub(crate) async fn add_domain(&self, domain: &str) {
        self.post("/api/admin/domains", json!({"domain": domain}))
            .await
            .expect(201);
    }

    /// Returns the block's id.
    pub(crate) async fn block(&self, kind: &str, target: &str) -> String {
        self.post("/api/admin/blocks", json!({"kind": kind, "target": target}))
            .await
            .expect(201)
            .id()
    }
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
