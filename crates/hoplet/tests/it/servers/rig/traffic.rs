//! Steady creates, edits and visits, and a record of all that was acknowledged.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde_json::json;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use crate::support::{Client, Reply, URL, eventually};

const PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// By code: the destination, and the redirects that people got.
    pub links: BTreeMap<String, (String, u64)>,
    pub failed_cached_visits: u64,
    pub failed_first_visits: u64,
    /// Each was sent again.
    pub failed_writes: u64,
}

#[derive(Clone)]
pub(crate) struct Traffic {
    pub client: Client,
    ledger: Arc<Mutex<Ledger>>,
    /// Whoever holds this keeps the creates waiting.
    pub creating: Arc<tokio::sync::Mutex<()>>,
    stop: CancellationToken,
}

impl Ledger {
    pub(crate) fn redirects(&self) -> u64 {
        self.links.values().map(|(_, redirects)| redirects).sum()
    }

    pub(crate) fn failures(&self) -> [u64; 3] {
        [
            self.failed_cached_visits,
            self.failed_first_visits,
            self.failed_writes,
        ]
    }
}

impl Traffic {
    pub(crate) fn new(client: Client) -> Self {
        Self {
            client,
            ledger: Arc::default(),
            creating: Arc::default(),
            stop: CancellationToken::new(),
        }
    }

    /// `cached` are the codes that are visited again and again.
    pub(crate) fn start(&self, cached: Vec<String>) -> JoinHandle<()> {
        let traffic = self.clone();
        tokio::spawn(async move {
            let visit = async || {
                for code in cached
                    .iter()
                    .cycle()
                    .take_while(|_| !traffic.stop.is_cancelled())
                {
                    let has_failed = !traffic.visit(code).await;
                    traffic.ledger.lock().unwrap().failed_cached_visits += u64::from(has_failed);
                    sleep(PAUSE).await;
                }
            };
            tokio::join!(visit(), visit(), traffic.keep_writing());
        })
    }

    pub(crate) fn stop(&self) {
        self.stop.cancel();
    }

    pub(crate) fn ledger(&self) -> Ledger {
        self.ledger.lock().unwrap().clone()
    }

    /// Waits for so many more of each.
    pub(crate) async fn flow(&self, links: usize, redirects: u64) {
        let before = self.ledger();
        eventually("traffic flows", async || {
            let now = self.ledger();
            now.links.len() >= before.links.len() + links
                && now.redirects() >= before.redirects() + redirects
        })
        .await;
    }

    /// Returns the code of the link to `URL/name`.
    pub(crate) async fn create(&self, name: &str) -> String {
        let url = format!("{URL}/{name}");
        let request = self
            .client
            .signed(Method::POST, "/api/links")
            .header("Idempotency-Key", name);
        let code = self
            .write(request.body(json!({"url": url}).to_string()))
            .await
            .expect(201)
            .code();
        assert_eq!(
            self.ledger
                .lock()
                .unwrap()
                .links
                .insert(code.clone(), (url, 0)),
            None,
            "a code came twice"
        );
        code
    }

    /// Whether it was answered. A wrong answer is a panic.
    pub(crate) async fn visit(&self, code: &str) -> bool {
        let reply = Reply::try_to(self.client.anonymous(Method::GET, &format!("/{code}"))).await;
        let Some(reply) = reply.ok().filter(|reply| reply.status < 500) else {
            return false;
        };
        let mut ledger = self.ledger.lock().unwrap();
        let (url, redirects) = ledger.links.get_mut(code).unwrap();
        assert_eq!((reply.status, reply.location()), (302, url.as_str()));
        *redirects += 1;
        true
    }

    async fn keep_writing(&self) {
        for number in (0..).take_while(|_| !self.stop.is_cancelled()) {
            let _turn = self.creating.lock().await;
            let code = self.create(&number.to_string()).await;
            let has_failed = !self.visit(&code).await;
            self.ledger.lock().unwrap().failed_first_visits += u64::from(has_failed);
            if number % 3 == 0 {
                let url = format!("{URL}/edited/{number}");
                let edit = self
                    .client
                    .signed(Method::PATCH, &format!("/api/links/{code}"));
                self.write(edit.body(json!({"url": url}).to_string()))
                    .await
                    .expect(200);
                self.ledger.lock().unwrap().links.get_mut(&code).unwrap().0 = url;
            }
            sleep(PAUSE).await;
        }
    }

    async fn write(&self, request: RequestBuilder) -> Reply {
        loop {
            match Reply::try_to(request.try_clone().unwrap()).await {
                Ok(reply) if reply.status < 500 => return reply,
                _ => self.ledger.lock().unwrap().failed_writes += 1,
            }
            sleep(10 * PAUSE).await;
        }
    }
}
