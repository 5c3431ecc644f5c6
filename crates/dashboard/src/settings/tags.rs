//! Renaming, merging and removing tags.

use askama::Template;
use axum::response::Response;
use hoplet_service::{Paged, Result, Tag};

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "settings/tags.html")]
struct Tags<'a> {
    cx: &'a Context,
    tags: Paged<Tag>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Tags {
        cx,
        tags: cx.app().links.tags(cx.actor(), &cx.paging()).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let (name, message) = match cx.action() {
        "rename" => (Some(cx.sent.get("name")), "saved"),
        "remove" => (None, "removed"),
        _ => return unknown_action(),
    };
    cx.app()
        .links
        .replace_tag(cx.actor(), cx.sent.get("id"), name)
        .await
        .map(|_| cx.back(message))
}

impl Tags<'_> {
    /// Tells why the tag could not be renamed, if that was tried.
    fn error(&self, tag: &Tag) -> Option<String> {
        (self.cx.sent.get("id") == tag.name)
            .then(|| self.cx.blank_form("rename").error("name"))
            .flatten()
    }
}
