//! Members and invitations.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{InvitationId, Role, User, UserId};
use hoplet_service::{Account, ListedInvitation, Result, invitation_url};
use hoplet_web::Form;

use crate::context::{Context, FormOutcome, unknown_action};

#[derive(Template)]
#[template(path = "settings/members.html")]
struct Members<'a> {
    cx: &'a Context,
    form: Form<'a>,
    roles: Vec<&'static str>,
    members: Vec<(User, Role)>,
    invitations: Vec<ListedInvitation>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let app = cx.app();
    cx.show(&Members {
        cx,
        form: cx.form(
            "invite",
            [("role", Role::Editor.as_str())].into_iter().collect(),
        ),
        roles: Role::ALL.iter().map(|role| role.as_str()).collect(),
        members: app.accounts.members(cx.actor()).await?,
        invitations: if cx.is_owner() {
            app.accounts.invitations(cx.actor()).await?
        } else {
            Vec::new()
        },
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let app = cx.app();
    let actor = cx.actor();
    let member = Account::Id(UserId(cx.id()));
    let role = cx.sent.get("role");
    match cx.action() {
        "invite" => {
            let (listed, token) = app
                .accounts
                .invite(actor, role, cx.sent.filled("email").as_deref())
                .await?;
            let remark = match (listed.is_mailed, app.kernel.sends_mail()) {
                (true, _) => "mailed-to",
                (false, true) => "not-mailed-to",
                (false, false) => "for-user",
            };
            let email = listed.invitation.email;
            let mut remarks = Vec::from_iter(email.map(|email| cx.locale.about(remark, email)));
            remarks.extend(
                listed
                    .needs_account
                    .then(|| cx.locale.t("invitations-need-account")),
            );
            Ok(FormOutcome::Reveal {
                message: "new-invitation",
                secret: invitation_url(app.public_url(), &token),
                remarks,
            })
        }
        "withdraw" => app
            .accounts
            .withdraw_invitation(actor, InvitationId(cx.id()))
            .await
            .map(|()| cx.back("removed")),
        "role" => app
            .accounts
            .set_role(actor, member, role)
            .await
            .map(|_| cx.back("saved")),
        _ => unknown_action(),
    }
}
