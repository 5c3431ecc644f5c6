//! Putting the API, the dashboard and the server together.

use std::sync::Arc;

use hoplet_server::{Server, Tls};
use hoplet_service::Node;
use hoplet_web::{SharedState, WebConfig};
use metrics_exporter_prometheus::PrometheusHandle;

pub fn new_server(
    node: Arc<Node>,
    config: WebConfig,
    metrics: PrometheusHandle,
    tls: Option<Tls>,
) -> Server {
    let state = SharedState::new(node, config);
    let dashboard = hoplet_dashboard::routes(&state, hoplet_api::openapi_document);
    let routes = hoplet_api::routes(&state).merge(dashboard);
    Server::new(state, routes, metrics, tls)
}
