//! What all handlers share.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use hoplet_domain::{TrustedProxies, limits};
use hoplet_service::{App, Error, Node};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tower_http::timeout::TimeoutBody;

use crate::brand::Brand;
use crate::form_answers::FormAnswers;

pub type AppState = Arc<SharedState>;

#[derive(Clone)]
pub struct WebConfig {
    /// How long a client may take to send a request or to read an answer.
    pub client_timeout: Duration,
    /// How long a connection stays open between two requests.
    pub idle_timeout: Duration,
    pub trusted_proxies: TrustedProxies,
    /// The only header from which a visitor's address is read, in lower case.
    pub proxy_header: Option<String>,
    /// Each connection of a trusted proxy starts with the PROXY protocol.
    pub proxy_protocol: bool,
    pub brand: Brand,
}

pub struct SharedState {
    pub node: Arc<Node>,
    pub config: WebConfig,
    /// This ends the live streams, which would otherwise hold up a shutdown.
    pub stopping: CancellationToken,
    pub(crate) form_answers: FormAnswers,
    streams: Arc<Semaphore>,
    /// It has one permit for each byte of a request body in memory.
    pub(crate) body_bytes: Arc<Semaphore>,
}

impl SharedState {
    pub fn new(node: Arc<Node>, config: WebConfig) -> AppState {
        Arc::new(Self {
            node,
            config,
            stopping: CancellationToken::new(),
            form_answers: FormAnswers::new(),
            streams: Arc::new(Semaphore::new(limits::STREAMS)),
            body_bytes: Arc::new(Semaphore::new(limits::BODIES_IN_MEMORY_BYTES)),
        })
    }

    pub fn app(&self) -> &App {
        &self.node.app
    }

    /// An upload may take long as a whole, so it fails only if the client falls silent.
    pub fn with_idle_timeout(&self, body: Body) -> Body {
        Body::new(TimeoutBody::new(self.config.client_timeout, body))
    }

    /// Takes the right to keep a download or a live stream open.
    pub fn stream_slot(&self) -> Result<OwnedSemaphorePermit, Error> {
        self.streams
            .clone()
            .try_acquire_owned()
            .map_err(|_| Error::Overloaded)
    }
}
