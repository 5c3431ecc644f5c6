//! Deleting a user: what they own, and who gets it.

use askama::Template;
use axum::response::Response;
use hoplet_domain::UserId;
use hoplet_service::{Account, Membership, Result, UserDeletion};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome};

#[derive(Template)]
#[template(path = "administration/user_deletion.html")]
struct Deletion<'a> {
    cx: &'a Context,
    form: Form<'a>,
    deletion: UserDeletion,
}

async fn plan(cx: &Context, heir: Option<&str>) -> Result<UserDeletion> {
    let user = Account::Id(UserId(cx.query.get("id").parse().unwrap_or_default()));
    cx.app()
        .erasure
        .plan_user_deletion(cx.actor(), user, heir.map(Account::Email))
        .await
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Deletion {
        cx,
        form: cx.blank_form("delete"),
        deletion: plan(cx, None).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let deletion = plan(cx, cx.sent.filled("handOverTo").as_deref()).await?;
    cx.app().erasure.delete_user(cx.actor(), deletion).await?;
    Ok(FormOutcome::Go(
        cx.to("admin/users").with("done", "user-deleted"),
    ))
}
