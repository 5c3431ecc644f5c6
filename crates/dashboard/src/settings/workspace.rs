//! Renaming or deleting the workspace, and making another.

use askama::Template;
use axum::response::Response;
use hoplet_service::Result;
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};
use crate::href::Href;

#[derive(Template)]
#[template(path = "settings/workspace.html")]
struct Settings<'a> {
    cx: &'a Context,
    rename: Form<'a>,
    create: Form<'a>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let rename = cx.form(
        "rename",
        [("name", cx.workspace_name(&cx.me.workspace))]
            .into_iter()
            .collect(),
    );
    cx.show(&Settings {
        cx,
        rename,
        create: cx.blank_form("create"),
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let app = cx.app();
    let name = cx.sent.get("name");
    match cx.action() {
        // It may be a translation, which must not become everyone's.
        "rename" if name == cx.workspace_name(&cx.me.workspace) => Ok(cx.back("saved")),
        "rename" => app
            .accounts
            .rename_workspace(cx.actor(), name)
            .await
            .map(|_| cx.back("saved")),
        "create" => {
            let workspace = app.accounts.create_workspace(cx.actor(), name).await?;
            Ok(FormOutcome::Go(Href::new(format!(
                "{}/app/{}/links",
                cx.frame.base, workspace.id.0
            ))))
        }
        "delete" => {
            app.erasure.delete_workspace(cx.actor()).await?;
            Ok(FormOutcome::Go(Href::new(format!("{}/app", cx.frame.base))))
        }
        _ => unknown_action(),
    }
}
