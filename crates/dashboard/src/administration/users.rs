//! The installation's users.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{User, UserId};
use hoplet_service::{Account, Paged, Result, UserChanges, reset_url};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "administration/users.html")]
struct Users<'a> {
    cx: &'a Context,
    form: Form<'a>,
    users: Paged<User>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    cx.show(&Users {
        cx,
        form: cx.blank_form("create"),
        users: cx.app().accounts.users(cx.actor(), &cx.paging()).await?,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let app = cx.app();
    let actor = cx.actor();
    let none = UserChanges::default();
    let action = cx.action();
    let changes = match action {
        "create" => {
            let user = app
                .accounts
                .create_user(actor, cx.sent.get("email"), cx.sent.has("administrator"))
                .await?;
            return reveal_reset(cx, user.id).await;
        }
        "reset" => return reveal_reset(cx, UserId(cx.id())).await,
        "reset-two-factor" => {
            let user = Account::Id(UserId(cx.id()));
            app.accounts.remove_second_factor(actor, user).await?;
            return Ok(cx.back("two-factor-off"));
        }
        "require-two-factor" | "waive-two-factor" => UserChanges {
            requires_second_factor: Some(action == "require-two-factor"),
            ..none
        },
        "promote" | "demote" => UserChanges {
            is_administrator: Some(action == "promote"),
            ..none
        },
        "trust" | "distrust" => UserChanges {
            is_trusted: Some(action == "trust"),
            ..none
        },
        "disable" | "enable" => UserChanges {
            is_disabled: Some(action == "disable"),
            ..none
        },
        "verify" | "unverify" => UserChanges {
            is_email_verified: Some(action == "verify"),
            ..none
        },
        _ => return unknown_action(),
    };
    app.accounts
        .edit_user(actor, Account::Id(UserId(cx.id())), changes)
        .await
        .map(|_| cx.back("saved"))
}

async fn reveal_reset(cx: &Context, user: UserId) -> Result<FormOutcome> {
    let reset = cx
        .app()
        .accounts
        .create_reset(cx.actor(), Account::Id(user))
        .await?;
    Ok(FormOutcome::Reveal {
        message: "new-reset",
        secret: reset_url(cx.app().public_url(), &reset.token),
        remarks: vec![cx.locale.about("for-user", reset.email)],
    })
}

impl Users<'_> {
    fn actions(&self, user: &User) -> Vec<&'static str> {
        let changes = [
            if user.is_administrator {
                "demote"
            } else {
                "promote"
            },
            if user.is_trusted { "distrust" } else { "trust" },
            if user.is_email_verified {
                "unverify"
            } else {
                "verify"
            },
            if user.is_disabled {
                "enable"
            } else {
                "disable"
            },
        ];
        let mut actions = vec!["reset"];
        if user.id != self.cx.me.user.id {
            actions.push(if user.requires_second_factor {
                "waive-two-factor"
            } else {
                "require-two-factor"
            });
            if user.confirmed_second_factor().is_some() {
                actions.push("reset-two-factor");
            }
            actions.extend(changes);
        }
        actions
    }

    fn needs_second_factor(&self, user: &User) -> bool {
        user.password.is_some() && self.cx.app().accounts.requires_second_factor(user)
    }
}
