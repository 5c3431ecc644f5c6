//! Which code answers a request.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use axum::Router;
use axum::body::Body;
use axum::http::header::STRICT_TRANSPORT_SECURITY;
use axum::http::{Request, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use futures_util::future::BoxFuture;
use hoplet_domain::{DomainId, is_reserved};
use hoplet_web::{AppState, SentBy, draw_page};
use metrics_exporter_prometheus::PrometheusHandle;
use tower::ServiceExt;

use crate::operations::Operations;
use crate::pages::Notice;
use crate::tls::Tls;
use crate::visit::{EarlyVerdict, VisitRequest, Visits};
use crate::visitor::VisitorDescription;
use crate::{address_bar, engagement, https, images, pages, shlink_health, visitor};

/// Probes, proxies, crawlers and phones do not know the base path, so what starts like these also
/// answers outside it.
const AT_THE_ROOT: [&str; 6] = [
    "/healthz",
    "/readyz",
    "/metrics",
    "/-/certificate",
    "/robots.txt",
    "/.well-known/",
];
const FOR_THE_API_ROLE: [&str; 7] = [
    "/api/{*any}",
    "/app",
    "/app/{*any}",
    "/-/{*any}",
    "/rest/{*any}",
    "/v4/{*any}",
    "/yourls-api.php",
];
const PROXY_WARNING_SECONDS: i64 = 3_600;

/// Everything that one listener serves.
pub struct Server {
    pub(crate) state: AppState,
    operations: Operations,
    /// The listener for metrics is always plain.
    pub(crate) tls: Option<Tls>,
    /// This is the plain port beside the one with TLS.
    redirects_to_https: bool,
    router: Router,
    /// This router serves the domains other than the default one, which have neither the API nor
    /// signing in.
    visitors_router: Router,
    /// In seconds since 1970.
    next_proxy_warning: AtomicI64,
    /// `None` on the listener for metrics.
    pub(crate) visits: Option<Visits>,
}

/// What a request is for. A path here lacks the base path and the leading slash.
pub(crate) enum RequestTarget<'a> {
    Link(&'a str),
    /// It has no path if the request is outside the base path.
    Route(Option<&'a str>),
    Notice(Notice),
    RedirectToHttps,
}

impl Server {
    /// `api_role_routes` are those of the API and the dashboard. A node without that role refuses
    /// them.
    pub fn new(
        state: AppState,
        api_role_routes: Router<AppState>,
        metrics: PrometheusHandle,
        tls: Option<Tls>,
    ) -> Self {
        let operations = Operations {
            metrics,
            is_draining: Arc::default(),
        };
        let mut for_visitors = operations
            .public_routes()
            .merge(engagement::routes())
            .merge(pages::routes())
            .merge(https::routes())
            .merge(images::routes())
            .merge(address_bar::routes());
        if state.node.roles.api {
            for_visitors = for_visitors.merge(engagement::writing_routes());
        }
        let mut for_all = for_visitors.clone().merge(operations.keyed_routes());
        if state.node.roles.api {
            for_all = for_all.merge(api_role_routes);
        } else {
            for path in FOR_THE_API_ROLE {
                for_all = for_all.route(path, any(async || Notice::WrongNode));
            }
        }
        let finish = |routes: Router<AppState>| {
            routes
                .fallback(async || Notice::NotFound)
                .with_state(state.clone())
        };
        Self {
            router: finish(for_all),
            visitors_router: finish(for_visitors),
            state,
            operations,
            tls,
            redirects_to_https: false,
            next_proxy_warning: 0.into(),
            visits: Some(Visits::new()),
        }
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.operations.is_draining.load(Ordering::Relaxed)
    }

    /// Once it is set, the node is not ready, and asks clients to take their connections elsewhere.
    pub fn draining_flag(&self) -> Arc<AtomicBool> {
        self.operations.is_draining.clone()
    }

    /// Health and metrics without a key, for a listener that only operators can reach.
    pub fn for_operators(&self) -> Self {
        let router = self.operations.private_routes();
        Self {
            router: router.with_state(self.state.clone()),
            visits: None,
            ..self.for_plain_port()
        }
    }

    /// It serves challenges and the domains whose URL starts with http, and sends all else to https.
    pub fn for_plain_port(&self) -> Self {
        Self {
            state: self.state.clone(),
            operations: self.operations.clone(),
            tls: None,
            redirects_to_https: true,
            router: self.router.clone(),
            visitors_router: self.visitors_router.clone(),
            next_proxy_warning: 0.into(),
            visits: Some(Visits::new()),
        }
    }

    pub(crate) async fn answer(
        &self,
        request: Request<Body>,
        peer: IpAddr,
        early_verdict: Option<EarlyVerdict>,
    ) -> Response {
        let Some(visits) = &self.visits else {
            return route(&self.router, request).await;
        };
        let (request, body) = request.into_parts();
        let described = visitor::describe(&request, peer, &self.state.config);
        let (domain, target) = self.target(&described, request.uri.path(), peer);
        let response = match target {
            RequestTarget::Link(shlink_health::PATH) if shlink_health::is_asked_by(&request) => {
                shlink_health::answer(&request)
            }
            // Visits are nearly all of the traffic, so they bypass the router.
            RequestTarget::Link(path) => {
                visits
                    .answer(
                        &self.state,
                        VisitRequest {
                            domain,
                            path,
                            request: &request,
                            peer,
                            described,
                            early_verdict,
                        },
                        body,
                    )
                    .await
            }
            RequestTarget::Notice(notice) => {
                if matches!(notice, Notice::Denied) {
                    metrics::counter!("hoplet_requests_denied_total").increment(1);
                }
                notice.into_response()
            }
            RequestTarget::RedirectToHttps => {
                https::redirect(&self.state.app().policy().domains.get(domain).url, &request)
            }
            RequestTarget::Route(relative_path) => {
                let mut request = request.clone();
                if let Some(path) = relative_path {
                    request.uri = with_path(&request.uri, path);
                }
                request.extensions.insert(SentBy(described.requester()));
                request.extensions.insert(domain);
                let router = if domain == DomainId::DEFAULT {
                    &self.router
                } else {
                    &self.visitors_router
                };
                let mut response = route(router, Request::from_parts(request, body)).await;
                if self.tls.is_some() && domain == DomainId::DEFAULT {
                    let headers = response.headers_mut();
                    headers.insert(STRICT_TRANSPORT_SECURITY, https::STRICT_TRANSPORT_SECURITY);
                }
                response
            }
        };
        draw_page(response, &self.state, &request.headers, domain)
    }

    pub(crate) fn target<'a>(
        &self,
        described: &VisitorDescription<'_>,
        path: &'a str,
        peer: IpAddr,
    ) -> (DomainId, RequestTarget<'a>) {
        if described.is_forwarded && !self.state.config.trusted_proxies.contains(peer) {
            self.warn_of_untrusted_proxy(peer);
        }
        let policy = self.state.app().policy();
        let domain = policy.domains.serving(described.host);
        let target = match domain.url.relative_path(path) {
            _ if policy.denies(described.address) && !matches!(path, "/healthz" | "/readyz") => {
                RequestTarget::Notice(Notice::Denied)
            }
            _ if self.redirects_to_https
                && domain.url.is_https()
                && !https::stays_on_plain_port(path) =>
            {
                RequestTarget::RedirectToHttps
            }
            Some(path) if !path.is_empty() && !is_reserved(path, domain.id) => {
                if self.state.node.roles.redirect {
                    RequestTarget::Link(path)
                } else {
                    RequestTarget::Notice(Notice::WrongNode)
                }
            }
            None if path != "/" && !AT_THE_ROOT.iter().any(|start| path.starts_with(start)) => {
                RequestTarget::Notice(Notice::NotFound)
            }
            relative_path => RequestTarget::Route(relative_path),
        };
        (domain.id, target)
    }

    fn warn_of_untrusted_proxy(&self, peer: IpAddr) {
        let now = self.state.app().now().as_second();
        let postpone = |due| (due <= now).then_some(now + PROXY_WARNING_SECONDS);
        if self
            .next_proxy_warning
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, postpone)
            .is_ok()
        {
            tracing::warn!(
                %peer,
                "ignoring forwarded headers; if this is your proxy, add it to HOPLET_TRUSTED_PROXIES, or all \
                 visitors share its address in statistics and rate limits"
            );
        }
    }
}

/// The future is boxed, or every visit would carry this much larger one around.
fn route(router: &Router, request: Request<Body>) -> BoxFuture<'static, Response> {
    let answer = router.clone().oneshot(request);
    Box::pin(async { answer.await.into_response() })
}

fn with_path(uri: &Uri, relative_path: &str) -> Uri {
    let query = uri
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    format!("/{relative_path}{query}")
        .parse()
        .unwrap_or_default()
}
