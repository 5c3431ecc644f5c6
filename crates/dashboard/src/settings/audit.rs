//! The audit log, of the workspace or of the whole installation.

use askama::Template;
use axum::response::Response;
use hoplet_service::{AuditLine, Paged, Result};

use crate::changes::describe_changes;
use crate::context::Context;

#[derive(Template)]
#[template(path = "settings/audit.html")]
struct Log<'a> {
    cx: &'a Context,
    lines: Paged<AuditLine>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Log {
        cx,
        lines: cx
            .app()
            .accounts
            .audit_log(cx.actor(), &cx.paging())
            .await?,
    })
}

pub(crate) async fn show_whole(cx: &Context) -> Result<Response> {
    cx.show(&Log {
        cx,
        lines: cx
            .app()
            .accounts
            .whole_audit_log(cx.actor(), &cx.paging())
            .await?,
    })
}
