//! A link's versions.

use askama::Template;
use axum::response::Response;
use hoplet_service::{HistoryEntry, Paged, Result};

use super::Card;
use crate::changes::describe_changes;
use crate::context::Context;

#[derive(Template)]
#[template(path = "links/history.html")]
struct History<'a> {
    cx: &'a Context,
    card: Card,
    versions: Paged<HistoryEntry>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let card = Card::asked_for(cx).await?;
    let versions = cx
        .app()
        .links
        .history(cx.actor(), &card.address, &cx.paging())
        .await?;
    cx.show(&History { cx, card, versions })
}
