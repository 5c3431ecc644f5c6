//! Renaming, merging and removing tags.

use askama::Template;
use axum::response::Response;
use hoplet_service::{BulkAction, Paged, Result, Tag};

use crate::context::{Context, FormOutcome};
use crate::links::bulk::{self, Progress};

#[derive(Template)]
#[template(path = "settings/tags.html")]
struct Tags<'a> {
    cx: &'a Context,
    tags: Paged<Tag>,
    jobs: Vec<Progress>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Tags {
        cx,
        tags: cx.app().links.tags(cx.actor(), &cx.paging()).await?,
        jobs: bulk::progress(cx).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let from = cx.sent.get("id");
    let to = match cx.action() {
        "rename" => Some(cx.sent.get("name")),
        "remove" => None,
        _ => return bulk::act_on_job(cx).await,
    };
    let outcome = cx
        .app()
        .links
        .replace_tag_in_bulk(cx.actor(), from, to)
        .await?;
    bulk::conclude(
        cx,
        &BulkAction::ReplaceTag {
            from: from.into(),
            to: to.map(String::from),
        },
        outcome,
    )
}

impl Tags<'_> {
    /// Tells why the tag could not be renamed, if that was tried.
    fn error(&self, tag: &Tag) -> Option<String> {
        (self.cx.sent.get("id") == tag.name)
            .then(|| self.cx.blank_form("rename").error("name"))
            .flatten()
    }
}
