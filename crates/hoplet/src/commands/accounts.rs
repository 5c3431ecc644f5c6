//! `key`, `user`, `workspace` and `quota`.

use anyhow::Result;
use hoplet_api::{
    all_workspaces_response, invitation_response, key_list_response, key_response,
    quota_list_response, user_list_response,
};
use hoplet_api_types::{
    MemberListResponse, MemberResponse, UserResponse, WorkspaceListResponse, WorkspaceResponse,
};
use hoplet_domain::{KeyId, KeyOwner, Role};
use hoplet_service::{Account, KeyDraft, PasswordReset, UserChanges, invitation_url, reset_url};

use serde_json::json;

use super::context::Context;
use crate::cli::{KeyCommand, QuotaCommand, UserCommand, WorkspaceCommand, parse_time};

impl Context<'_> {
    pub(super) async fn key(&self, command: KeyCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            KeyCommand::Create {
                name,
                scopes,
                quota,
                expires,
                for_workspace,
            } => {
                let expires_at = expires
                    .map(|when| parse_time("--expires", &when, app.now()))
                    .transpose()?;
                let scopes = Some(scopes).filter(|scopes| !scopes.is_empty());
                let new = app
                    .accounts
                    .create_key(
                        actor,
                        KeyDraft {
                            name,
                            scopes,
                            quota,
                            expires_at,
                            belongs_to: if for_workspace {
                                KeyOwner::Workspace
                            } else {
                                KeyOwner::User
                            },
                        },
                    )
                    .await?;
                self.show(
                    &key_response(new.key, Some(new.token.clone()), app.now()),
                    new.token,
                )
            }
            KeyCommand::List => {
                let columns = [
                    ("ID", "/id"),
                    ("NAME", "/name"),
                    ("STARTS", "/hint"),
                    ("BELONGS TO", "/belongsTo"),
                    ("SCOPES", "/scopes"),
                    ("THIS MONTH", "/linksThisMonth"),
                    ("QUOTA", "/quota"),
                    ("USED", "/lastUsedAt"),
                    ("EXPIRES", "/expiresAt"),
                ];
                self.show_list(
                    &key_list_response(app.accounts.keys(actor).await?, app.now()),
                    "keys",
                    &columns,
                )
            }
            KeyCommand::Revoke { id } => {
                app.accounts.revoke_key(actor, KeyId(id)).await?;
                self.show(&json!({}), "The key is revoked.")
            }
            KeyCommand::Undo { id, since, yes } => self.undo_key(KeyId(id), &since, yes).await,
        }
    }

    pub(super) async fn user(&self, command: UserCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            UserCommand::Create { email, admin } => {
                let user = app.accounts.create_user(actor, &email, admin).await?;
                self.show(
                    &UserResponse::from(user),
                    "The user is made. 'hoplet user reset' gives a link that sets their password.",
                )
            }
            UserCommand::List(page) => {
                let columns = [
                    ("EMAIL", "/email"),
                    ("WORKSPACE", "/workspaceId"),
                    ("ADMIN", "/administrator"),
                    ("TRUSTED", "/trusted"),
                    ("VERIFIED", "/verified"),
                    ("DISABLED", "/disabled"),
                    ("CREATED", "/createdAt"),
                    ("TWO-FACTOR", "/twoFactor"),
                ];
                self.show_list(
                    &user_list_response(app.accounts.users(actor, &page.into()).await?),
                    "users",
                    &columns,
                )
            }
            UserCommand::Reset { email } => {
                let PasswordReset {
                    token, expires_at, ..
                } = app
                    .accounts
                    .create_reset(actor, Account::Email(&email))
                    .await?;
                let url = reset_url(app.public_url(), &token);
                self.show(
                    &json!({"url": url, "token": token, "expiresAt": expires_at}),
                    &url,
                )
            }
            UserCommand::ResetTwoFactor { email } => {
                app.accounts
                    .remove_second_factor(actor, Account::Email(&email))
                    .await?;
                self.show(
                    &json!({}),
                    "The second factor is removed, and the user is signed out.",
                )
            }
            UserCommand::Delete {
                email,
                hand_over_to,
                yes,
            } => self.delete_user(&email, hand_over_to.as_deref(), yes).await,
            UserCommand::Edit {
                email,
                admin,
                trusted,
                disabled,
                verified,
                must_use_two_factor,
            } => {
                let changes = UserChanges {
                    is_administrator: admin,
                    is_trusted: trusted,
                    is_disabled: disabled,
                    is_email_verified: verified,
                    requires_second_factor: must_use_two_factor,
                };
                let user = app
                    .accounts
                    .edit_user(actor, Account::Email(&email), changes)
                    .await?;
                self.show(&UserResponse::from(user), "The user is changed.")
            }
        }
    }

    pub(super) async fn quota(&self, command: QuotaCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            QuotaCommand::Set {
                kind,
                target,
                links_per_month,
            } => {
                app.accounts
                    .set_quota(actor, &kind, &target, Some(links_per_month))
                    .await?;
                self.show(&json!({}), "The quota is set.")
            }
            QuotaCommand::Remove { kind, target } => {
                app.accounts.set_quota(actor, &kind, &target, None).await?;
                self.show(&json!({}), "The quota is removed.")
            }
            QuotaCommand::List(page) => {
                let columns = [
                    ("KIND", "/kind"),
                    ("NAME", "/name"),
                    ("THIS MONTH", "/linksThisMonth"),
                    ("QUOTA", "/linksPerMonth"),
                ];
                let quotas = app.accounts.quotas(actor, &page.into()).await?;
                self.show_list(&quota_list_response(quotas, app.now()), "quotas", &columns)
            }
        }
    }

    pub(super) async fn workspace(&self, command: WorkspaceCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            WorkspaceCommand::Create { name } => {
                let workspace = app.accounts.create_workspace(actor, &name).await?;
                let id = workspace.id.0;
                self.show(&WorkspaceResponse::from((workspace, Role::Owner)), id)
            }
            WorkspaceCommand::List { all: true, page } => {
                let columns = [("ID", "/id"), ("NAME", "/name"), ("OWNERS", "/owners")];
                let workspaces = app.accounts.all_workspaces(actor, &page.into()).await?;
                self.show_list(&all_workspaces_response(workspaces), "workspaces", &columns)
            }
            WorkspaceCommand::List { .. } => {
                let columns = [("ID", "/id"), ("NAME", "/name"), ("ROLE", "/role")];
                self.show_list(
                    &WorkspaceListResponse::from(app.accounts.workspaces(actor).await?),
                    "workspaces",
                    &columns,
                )
            }
            WorkspaceCommand::Members => {
                let columns = [("EMAIL", "/email"), ("ROLE", "/role")];
                self.show_list(
                    &MemberListResponse::from(app.accounts.members(actor).await?),
                    "members",
                    &columns,
                )
            }
            WorkspaceCommand::Add { email, role } => {
                let member = app
                    .accounts
                    .set_role(actor, Account::Email(&email), &role)
                    .await?;
                self.show(
                    &MemberResponse::from(member),
                    format!("Their role is {role}."),
                )
            }
            WorkspaceCommand::Remove {
                email,
                hand_over_to,
            } => self.remove_member(&email, hand_over_to.as_deref()).await,
            WorkspaceCommand::Delete { name, yes } => {
                self.delete_workspace(name.as_deref(), yes).await
            }
            WorkspaceCommand::Invite { role, email } => {
                let (invitation, token) =
                    app.accounts.invite(actor, &role, email.as_deref()).await?;
                if invitation.needs_account {
                    eprintln!(
                        "Sign-up is closed, so only someone who has an account can use this link."
                    );
                }
                if invitation.is_mailed {
                    eprintln!("The server mails this link to that address.");
                }
                let url = invitation_url(app.public_url(), &token);
                self.show(
                    &invitation_response(invitation, Some(token), app.public_url()),
                    url,
                )
            }
        }
    }
}
