//! The back ends, as the node that answers sees them.

use askama::Template;
use axum::response::Response;
use hoplet_domain::limits;
use hoplet_service::{BackEnd, Health, Result};

use crate::context::Context;

#[derive(Template)]
#[template(path = "administration/health.html")]
struct HealthPage<'a> {
    cx: &'a Context,
    health: Health,
    unused: Vec<BackEnd>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let node = &cx.state.node;
    let health = node
        .app
        .operations
        .health(cx.actor(), &node.resolver, &node.pipeline)
        .await?;
    let is_unused = |back_end: &BackEnd| {
        health
            .checks
            .iter()
            .all(|check| check.back_end != *back_end)
    };
    let unused = BackEnd::ALL.iter().copied().filter(is_unused).collect();
    cx.show(&HealthPage { cx, health, unused })
}
