//! The installation's workspaces.

use askama::Template;
use axum::response::Response;
use hoplet_service::{OwnedWorkspace, Paged, Result};

use crate::context::Context;

#[derive(Template)]
#[template(path = "administration/workspaces.html")]
struct Workspaces<'a> {
    cx: &'a Context,
    workspaces: Paged<OwnedWorkspace>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let workspaces = cx
        .app()
        .accounts
        .all_workspaces(cx.actor(), &cx.paging())
        .await?;
    cx.show(&Workspaces { cx, workspaces })
}
