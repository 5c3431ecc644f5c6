//! What going back to a version would change, and the button that does it.

use askama::Template;
use axum::response::Response;
use hoplet_domain::RevertChoices;
use hoplet_service::{Result, RevertPreview};
use hoplet_web::Form;

use super::{Card, asked_address};
use crate::changes::describe_changes;
use crate::context::{Context, FormOutcome};

#[derive(Template)]
#[template(path = "links/revert.html")]
struct Revert<'a> {
    cx: &'a Context,
    card: Card,
    form: Form<'a>,
    version: u64,
    preview: RevertPreview,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let card = Card::asked_for(cx).await?;
    let version = asked_version(cx);
    let preview = cx
        .app()
        .links
        .preview_revert(cx.actor(), &card.link, version, RevertChoices::default())
        .await?;
    cx.show(&Revert {
        cx,
        card,
        form: cx.blank_form("choices"),
        version,
        preview,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let choices = RevertChoices {
        drop_guards: cx.sent.has("dropGuards"),
        drop_aliases: cx.sent.has("dropAliases"),
    };
    // What the page showed holds only for the version from which it was drawn.
    let seen = [cx.sent.get("seen").parse().unwrap_or_default()];
    let link = cx
        .app()
        .links
        .revert(
            cx.actor(),
            &asked_address(cx),
            asked_version(cx),
            choices,
            Some(&seen),
        )
        .await?;
    Ok(FormOutcome::Go(
        Card::new(cx, link)
            .page(cx, "links/history")
            .with("done", "reverted"),
    ))
}

fn asked_version(cx: &Context) -> u64 {
    cx.query.get("version").parse().unwrap_or_default()
}
