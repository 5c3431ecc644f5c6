//! Removing a member, or leaving: what they own, and who gets it.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{Role, User, UserId};
use hoplet_service::{Account, Belongings, Result};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome};
use crate::href::Href;

#[derive(Template)]
#[template(path = "settings/member_removal.html")]
struct Removal<'a> {
    cx: &'a Context,
    form: Form<'a>,
    user: User,
    belongings: Belongings,
    heirs: Vec<(String, String)>,
}

fn member_of(cx: &Context) -> UserId {
    UserId(cx.query.get("id").parse().unwrap_or_default())
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let (user, belongings) = app
        .handover
        .belongings(cx.actor(), Account::Id(member_of(cx)))
        .await?;
    let mut heirs = vec![(String::new(), cx.locale.t("hand-over-to-nobody"))];
    for (member, role) in app.accounts.members(cx.actor()).await? {
        if member.id != user.id && role >= Role::Editor && !member.is_disabled {
            heirs.push((member.id.0.to_string(), cx.who(member.email.as_ref())));
        }
    }
    cx.show(&Removal {
        cx,
        form: cx.blank_form("remove"),
        user,
        belongings,
        heirs,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let member = member_of(cx);
    let heir = cx.sent.filled("handOverTo");
    let heir = heir.as_deref().map(Account::parse);
    cx.app()
        .handover
        .remove_member(cx.actor(), Account::Id(member), heir)
        .await?;
    Ok(FormOutcome::Go(if member == cx.me.user.id {
        Href::new(format!("{}/app", cx.frame.base))
    } else {
        cx.to("settings/members").with("done", "removed")
    }))
}
