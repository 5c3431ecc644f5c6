//! Which code answers a request.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::http::{Request, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use futures_util::future::BoxFuture;
use hoplet_domain::{DomainId, TrustedProxies, is_reserved, limits};
use hoplet_service::{Error, Node, Service};
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;
use tower_http::timeout::TimeoutBody;

use crate::pages::{Brand, FormAnswers, Notice};
use crate::visit::{Arrival, Decided, Visits};
use crate::visitor::{Described, SentBy};
use crate::{Tls, api, compatible, engagement, operations, pages, visitor};

/// Probes, proxies, crawlers and phones do not know the base path, so what starts like these also answers outside it.
const AT_THE_ROOT: [&str; 6] =
    ["/healthz", "/readyz", "/metrics", "/-/certificate", "/robots.txt", "/.well-known/"];
const FOR_THE_API_ROLE: [&str; 7] =
    ["/api/{*any}", "/app", "/app/{*any}", "/-/{*any}", "/rest/{*any}", "/v4/{*any}", "/yourls-api.php"];
const PROXY_WARNING_SECONDS: i64 = 3_600;

#[derive(Clone)]
pub struct AppConfig {
    /// How long a client may take to send a request or to read an answer.
    pub client_timeout: Duration,
    pub trusted_proxies: TrustedProxies,
    pub brand: Brand,
    pub tls: Option<Tls>,
}

/// Everything that one listener serves.
pub struct App {
    pub(crate) state: AppState,
    router: Router,
    /// For the domains other than the default one, which have neither the API nor signing in.
    visitors_router: Router,
    /// In seconds since 1970.
    next_proxy_warning: AtomicI64,
    /// `None` on the listener for metrics.
    pub(crate) visits: Option<Visits>,
}

/// What a request is for. A path here lacks the base path and the leading slash.
pub(crate) enum Aim<'a> {
    Link(&'a str),
    /// Without a path if it is outside the base path.
    Route(Option<&'a str>),
    Notice(Notice),
}

pub type AppState = Arc<Shared>;

pub struct Shared {
    pub node: Arc<Node>,
    pub(crate) metrics: PrometheusHandle,
    pub(crate) config: AppConfig,
    /// Ends the live streams, which would otherwise hold up a shutdown.
    pub(crate) stopping: CancellationToken,
    pub(crate) is_draining: Arc<AtomicBool>,
    pub(crate) form_answers: FormAnswers,
    streams: Arc<Semaphore>,
    /// One permit for each byte of a request body in memory.
    pub(crate) body_bytes: Arc<Semaphore>,
}

impl Shared {
    pub fn service(&self) -> &Service {
        &self.node.service
    }

    /// For an upload, which may take long as a whole: it fails if the client falls silent.
    pub fn ended_by_silence(&self, body: Body) -> Body {
        Body::new(TimeoutBody::new(self.config.client_timeout, body))
    }

    /// The right to keep a download or a live stream open.
    pub(crate) fn stream_slot(&self) -> Result<OwnedSemaphorePermit, Error> {
        self.streams.clone().try_acquire_owned().map_err(|_| Error::Overloaded)
    }
}

impl App {
    pub fn new(
        node: Arc<Node>,
        metrics: PrometheusHandle,
        config: AppConfig,
        dashboard: Router<AppState>,
    ) -> Self {
        let body_bytes = Arc::new(Semaphore::new(limits::BODIES_IN_MEMORY_BYTES));
        let (stopping, streams) = (CancellationToken::new(), Arc::new(Semaphore::new(limits::STREAMS)));
        let state = Arc::new(Shared {
            node,
            metrics,
            config,
            stopping,
            is_draining: Arc::default(),
            form_answers: FormAnswers::new(),
            streams,
            body_bytes,
        });
        let roles = state.node.roles();
        let for_visitors =
            operations::public_routes().merge(engagement::routes()).merge(pages::visitor_routes());
        let for_all = for_visitors.clone().merge(operations::keyed_routes());
        let with_forms = pages::account_routes()
            .merge(dashboard)
            .route_layer(from_fn_with_state(state.clone(), pages::answer_once));
        let for_all = match roles.api {
            true => for_all
                .merge(with_forms)
                .merge(api::routes(state.service().public_url()))
                .merge(compatible::routes()),
            false => FOR_THE_API_ROLE
                .iter()
                .fold(for_all, |routes, path| routes.route(path, any(async || Notice::WrongNode))),
        };
        let [router, visitors_router] = [for_all, for_visitors]
            .map(|routes| routes.fallback(async || Notice::NotFound).with_state(state.clone()));
        Self { state, router, visitors_router, next_proxy_warning: 0.into(), visits: Some(Visits::new()) }
    }

    /// Once it is set, the node is not ready, and asks clients to take their connections elsewhere.
    pub fn draining_flag(&self) -> Arc<AtomicBool> {
        self.state.is_draining.clone()
    }

    /// Health and metrics without a key, for a listener that only operators can reach.
    pub fn for_operators(&self) -> Self {
        let router = operations::private_routes().with_state(self.state.clone());
        let visitors_router = Router::new();
        Self {
            state: self.state.clone(),
            router,
            visitors_router,
            next_proxy_warning: 0.into(),
            visits: None,
        }
    }

    /// The listener for metrics is always plain.
    pub(crate) fn tls(&self) -> Option<&Tls> {
        self.visits.as_ref().and(self.state.config.tls.as_ref())
    }

    pub(crate) async fn answer(
        &self,
        request: Request<Body>,
        peer: IpAddr,
        decided: Option<Decided>,
    ) -> Response {
        let Some(visits) = &self.visits else { return route(&self.router, request).await };
        let (request, body) = request.into_parts();
        let described = visitor::describe(&request, peer, &self.state.config.trusted_proxies);
        let (domain, aim) = self.aim(&described, request.uri.path(), peer);
        let response = match aim {
            // Visits are nearly all of the traffic, so they bypass the router.
            Aim::Link(path) => {
                visits
                    .answer(
                        &self.state,
                        Arrival { domain, path, request: &request, peer, described, decided },
                        body,
                    )
                    .await
            }
            Aim::Notice(notice) => {
                if matches!(notice, Notice::Denied) {
                    metrics::counter!("hoplet_requests_denied_total").increment(1);
                }
                notice.into_response()
            }
            Aim::Route(relative_path) => {
                let mut request = request.clone();
                if let Some(path) = relative_path {
                    request.uri = with_path(&request.uri, path);
                }
                request.extensions.insert(SentBy(described.requester()));
                request.extensions.insert(domain);
                let router = if domain == DomainId::DEFAULT { &self.router } else { &self.visitors_router };
                route(router, Request::from_parts(request, body)).await
            }
        };
        pages::draw(response, &self.state, &request.headers, domain)
    }

    pub(crate) fn aim<'a>(
        &self,
        described: &Described<'_>,
        path: &'a str,
        peer: IpAddr,
    ) -> (DomainId, Aim<'a>) {
        if described.is_forwarded && !self.state.config.trusted_proxies.contains(peer) {
            self.warn_of_untrusted_proxy(peer);
        }
        let policy = self.state.service().policy();
        let domain = policy.domains.serving(described.host);
        let aim = match domain.url.relative_path(path) {
            _ if policy.denies(described.address) && !matches!(path, "/healthz" | "/readyz") => {
                Aim::Notice(Notice::Denied)
            }
            Some(path) if !path.is_empty() && !is_reserved(path, domain.id) => {
                match self.state.node.roles().redirect {
                    true => Aim::Link(path),
                    false => Aim::Notice(Notice::WrongNode),
                }
            }
            None if path != "/" && !AT_THE_ROOT.iter().any(|start| path.starts_with(start)) => {
                Aim::Notice(Notice::NotFound)
            }
            relative_path => Aim::Route(relative_path),
        };
        (domain.id, aim)
    }

    fn warn_of_untrusted_proxy(&self, peer: IpAddr) {
        let now = self.state.service().now().as_second();
        let postpone = |due| (due <= now).then_some(now + PROXY_WARNING_SECONDS);
        if self.next_proxy_warning.fetch_update(Ordering::Relaxed, Ordering::Relaxed, postpone).is_ok() {
            tracing::warn!(
                %peer,
                "ignoring forwarded headers; if this is your proxy, add it to HOPLET_TRUSTED_PROXIES, or all \
                 visitors share its address in statistics and rate limits"
            );
        }
    }
}

/// Boxed, or every visit would carry this much larger future around.
fn route(router: &Router, request: Request<Body>) -> BoxFuture<'static, Response> {
    let answer = router.clone().oneshot(request);
    Box::pin(async { answer.await.into_response() })
}

fn with_path(uri: &Uri, relative_path: &str) -> Uri {
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("/{relative_path}{query}").parse().unwrap_or_default()
}
