//! A node in the test's own process. Its clock stands still and its jobs run only when called.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use hoplet_server::App;
use hoplet_service::{
    Actor, Clock, Config, KeyDraft, Node, NodeConfig, RateLimits, ScreeningConfig, Service,
};
use hoplet_web::{Brand, SharedState, WebConfig};
use jiff::Timestamp;
use metrics_exporter_prometheus::PrometheusBuilder;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{Client, PASSWORD, TestDatabase, URL};

const START: &str = "2026-01-10T12:00:00Z";
const DAY: Duration = Duration::from_hours(24);

/// It derefs to a client with the administrator's key.
pub(crate) struct TestApp {
    pub node: Arc<Node>,
    pub database: Arc<TestDatabase>,
    client: Client,
    settings: Settings,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub service: Config,
    pub node: NodeConfig,
    pub web: WebConfig,
    pub makes_key: bool,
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

    pub(crate) async fn with(adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::on(Arc::new(TestDatabase::new().await), adjust).await
    }

    pub(crate) async fn on(
        database: Arc<TestDatabase>,
        adjust: impl FnOnce(&mut Settings),
    ) -> Self {
        let mut settings = Settings {
            service: Config {
                screening: ScreeningConfig {
                    warn_of_untrusted: true,
                    ..Default::default()
                },
                rate_limits: RateLimits {
                    password_attempts: 10,
                    ..Default::default()
                },
                clickhouse: database.clickhouse.clone(),
                clock: Clock::stopped(START.parse().unwrap()),
                ..Config::new(
                    database.location(),
                    "https://s.example.com".parse().unwrap(),
                )
            },
            node: NodeConfig {
                max_stale: DAY,
                keep_expired: 365 * DAY,
                keep_deleted: 30 * DAY,
                keep_clicks: 396 * DAY,
                keep_audit: 730 * DAY,
                ..NodeConfig::new(database.folder().join("spool"))
            },
            web: WebConfig {
                client_timeout: Duration::from_mins(5),
                trusted_proxies: "127.0.0.1".parse().unwrap(),
                brand: Brand::named("Hoplet".into()),
            },
            makes_key: true,
        };
        adjust(&mut settings);
        let service = Service::open(settings.service.clone()).await.unwrap();
        let draft = KeyDraft {
            name: "tests".into(),
            ..KeyDraft::default()
        };
        let key = match settings.makes_key && settings.service.may_migrate {
            true => {
                service
                    .create_key(&Actor::ADMINISTRATOR, draft)
                    .await
                    .unwrap()
                    .token
            }
            false => String::new(),
        };
        let node = Arc::new(Node::open(service, settings.node.clone()).await.unwrap());

        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        let state = SharedState::new(node.clone(), settings.web.clone());
        let dashboard = hoplet_dashboard::routes(&state, hoplet_api::openapi_document);
        let routes = hoplet_api::routes(&state).merge(dashboard);
        let app = App::new(
            state,
            routes,
            PrometheusBuilder::new().build_recorder().handle(),
            None,
        );
        tokio::spawn(hoplet_server::serve(
            listener,
            app,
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
        self.node.service.now()
    }

    /// Moves the clock, with the node following the change feed as it would have meanwhile.
    pub(crate) async fn travel_to(&self, time: &str) {
        self.set_clock(time.parse().unwrap());
        self.node.follow_changes().await.unwrap();
    }

    /// Moves the clock and nothing else.
    pub(crate) fn pass(&self, time: Duration) {
        self.set_clock(self.now() + time);
    }

    pub(crate) fn set_clock(&self, time: Timestamp) {
        self.settings.service.clock.set(time);
    }

    pub(crate) async fn roll_up(&self) {
        self.node.flush_clicks().await.unwrap();
        self.node.roll_up_clicks(0).await.unwrap();
    }

    /// Every click of the workspace so far.
    pub(crate) async fn raw_clicks(&self) -> Vec<Value> {
        self.node.flush_clicks().await.unwrap();
        let download = self.get("/api/clicks?format=jsonl").await.expect(200);
        download
            .text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The link's statistics, with every visit so far in them.
    pub(crate) async fn stats(&self, code: &str, query: &str) -> Value {
        self.node.flush_clicks().await.unwrap();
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
        let (user, invitation) = (
            self.user(email).await,
            self.post("/api/invitations", json!({"role": role})).await,
        );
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
