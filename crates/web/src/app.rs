//! Which code answers a request.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::{Request, Uri};
use axum::response::Response;
use futures_util::future::BoxFuture;
use hoplet_domain::{DomainId, TrustedProxies, is_reserved, limits};
use hoplet_service::{Error, Node, Service};
use hyper::body::Incoming;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::pages::Page;
use crate::visit::Visits;
use crate::{api, engagement, operations, visitor};

/// Probes and crawlers do not know the base path, so these also answer outside it.
const AT_THE_ROOT: [&str; 4] = ["/healthz", "/readyz", "/metrics", "/robots.txt"];

#[derive(Clone)]
pub struct AppConfig {
    /// How long a client may take to send a request or to read an answer.
    pub client_timeout: Duration,
    pub trusted_proxies: TrustedProxies,
}

/// Everything that one listener serves.
pub struct App {
    pub(crate) state: AppState,
    router: Router,
    /// `None` on the listener for metrics.
    visits: Option<Visits>,
}

pub(crate) type AppState = Arc<Shared>;

pub(crate) struct Shared {
    pub node: Arc<Node>,
    pub metrics: PrometheusHandle,
    pub config: AppConfig,
    /// Ends the live streams, which would otherwise hold up a shutdown.
    pub stopping: CancellationToken,
    streams: Arc<Semaphore>,
    /// One permit for each byte of a request body in memory.
    pub body_bytes: Arc<Semaphore>,
}

impl Shared {
    pub(crate) fn service(&self) -> &Service {
        &self.node.service
    }

    /// The right to keep a download or a live stream open.
    pub(crate) fn stream_slot(&self) -> Result<OwnedSemaphorePermit, Error> {
        self.streams.clone().try_acquire_owned().map_err(|_| Error::Overloaded)
    }
}

impl App {
    pub fn new(node: Arc<Node>, metrics: PrometheusHandle, config: AppConfig) -> Self {
        let body_bytes = Arc::new(Semaphore::new(limits::BODIES_IN_MEMORY_BYTES));
        let (stopping, streams) = (CancellationToken::new(), Arc::new(Semaphore::new(limits::STREAMS)));
        let state = Arc::new(Shared { node, metrics, config, stopping, streams, body_bytes });
        let router = operations::public_routes()
            .merge(api::routes(state.service().public_url()))
            .merge(engagement::routes())
            .fallback(async || Page::NotFound.response())
            .with_state(state.clone());
        Self { state, router, visits: Some(Visits::new()) }
    }

    /// Health and metrics without a key, for a listener that only operators can reach.
    pub fn for_operators(&self) -> Self {
        let router = operations::private_routes().with_state(self.state.clone());
        Self { state: self.state.clone(), router, visits: None }
    }

    pub(crate) async fn answer(&self, mut request: Request<Incoming>, peer: IpAddr) -> Response {
        if let Some(visits) = &self.visits {
            let public_url = self.state.service().public_url();
            match public_url.relative_path(request.uri().path()) {
                // Visits are nearly all of the traffic, so they bypass the router.
                Some(path) if !path.is_empty() && !is_reserved(path, DomainId::DEFAULT) => {
                    let visitor = visitor::describe(&request, peer, &self.state.config.trusted_proxies);
                    return visits
                        .answer(&self.state.node, path, request.method(), request.uri(), &visitor)
                        .await;
                }
                Some(path) => *request.uri_mut() = with_path(request.uri(), path),
                None if AT_THE_ROOT.contains(&request.uri().path()) => {}
                None => return Page::NotFound.response(),
            }
        }
        let Ok(response) = self.route(request).await;
        response
    }

    /// Boxed, or every visit would carry this much larger future around.
    fn route(&self, request: Request<Incoming>) -> BoxFuture<'static, Result<Response, Infallible>> {
        Box::pin(self.router.clone().oneshot(request.map(Body::new)))
    }
}

fn with_path(uri: &Uri, relative_path: &str) -> Uri {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("/{relative_path}{query}").parse().unwrap_or_default()
}
