//! Blocked links, domains, users and networks.

use askama::Template;
use axum::response::Response;
use hoplet_domain::BlockId;
use hoplet_service::{Block, BlockKind, Paged, Result};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "administration/blocks.html")]
struct Blocks<'a> {
    cx: &'a Context,
    form: Form<'a>,
    kinds: Vec<&'static str>,
    blocks: Paged<Block>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let kinds = BlockKind::ALL.iter().map(|kind| kind.as_str());
    let blocks = cx.app().abuse.blocks(cx.actor(), &cx.paging()).await?;
    cx.show(&Blocks {
        cx,
        form: cx.blank_form("block"),
        kinds: kinds.collect(),
        blocks,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let [kind, target, reason] = ["kind", "target", "reason"].map(|name| cx.sent.get(name));
    match cx.action() {
        "block" => cx
            .app()
            .abuse
            .block(cx.actor(), kind, target, Some(reason), Some(cx.requester))
            .await
            .map(|_| cx.back("blocked")),
        "unblock" => cx
            .app()
            .abuse
            .unblock(cx.actor(), BlockId(cx.id()))
            .await
            .map(|()| cx.back("removed")),
        _ => unknown_action(),
    }
}
