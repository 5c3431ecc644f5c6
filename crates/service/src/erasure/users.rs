//! Deleting a user. Their links go on working, in somebody else's hands.

use std::sync::Arc;

use hoplet_domain::{
    Email, Invalid, MailPreferences, Refusal, Role, User, UserId, Workspace, limits,
};
use hoplet_store::{Lock, QuotaKind};
use serde_json::json;

use super::room::Erasure;
use crate::accounts::{Account, UserChanges, refuse_lockout};
use crate::handover::Belongings;
use crate::kernel::{Actor, Permission, Result};

/// A personal workspace that still has links gets this name.
const INHERITED_WORKSPACE: &str = "Links of a deleted user";

/// A deletion that has been checked, and not yet carried out.
pub struct UserDeletion {
    pub user: User,
    /// They get what no other member of a workspace can take.
    pub heir: User,
    pub memberships: Vec<Membership>,
    /// Shares go on only for an heir who was chosen, as the user knows their addresses.
    is_heir_chosen: bool,
}

pub struct Membership {
    pub workspace: Workspace,
    pub belongings: Belongings,
}

impl Erasure {
    /// Without an heir, it is the actor.
    pub async fn plan_user_deletion(
        &self,
        actor: &Actor,
        account: Account<'_>,
        heir: Option<Account<'_>>,
    ) -> Result<UserDeletion> {
        actor.may(Permission::ManageUsers)?;
        let user = self.accounts.account(account).await?;
        refuse_lockout(actor, user.id)?;
        let not_fit = || Invalid::new("handOverTo", Refusal::HeirNotActive);
        let chosen = self
            .accounts
            .account(heir.unwrap_or(Account::Id(actor.user)))
            .await;
        let chosen = chosen
            .ok()
            .filter(|heir| heir.id != user.id)
            .ok_or_else(not_fit)?;
        if !self.accounts.is_in_good_standing(&chosen).await? {
            return Err(not_fit().into());
        }
        let mut memberships = Vec::new();
        for (workspace, _) in self.kernel.store.workspaces_of(user.id).await? {
            let belongings = self.handover.belongings_in(workspace.id, user.id).await?;
            memberships.push(Membership {
                workspace,
                belongings,
            });
        }
        Ok(UserDeletion {
            user,
            heir: chosen,
            memberships,
            is_heir_chosen: heir.is_some(),
        })
    }

    pub async fn delete_user(
        self: &Arc<Self>,
        actor: &Actor,
        deletion: UserDeletion,
    ) -> Result<()> {
        // The client may leave, and the deletion goes on.
        let room = self.clone();
        let actor = *actor;
        tokio::spawn(async move { room.erase_user(&actor, &deletion).await }).await?
    }

    /// The address leaves the user's own row last, so that an attempt that was cut short can be repeated.
    async fn erase_user(&self, actor: &Actor, deletion: &UserDeletion) -> Result<()> {
        let id = deletion.user.id;
        let disabled = UserChanges {
            is_disabled: Some(true),
            ..UserChanges::default()
        };
        let user = self
            .accounts
            .edit_user(actor, Account::Id(id), disabled)
            .await?;
        for (workspace, _) in self.kernel.store.workspaces_of(id).await? {
            if workspace.is_personal && !self.background.has_live_links(workspace.id).await? {
                self.erase_workspace(actor, workspace.id).await?;
            } else {
                self.leave(deletion, &workspace).await?;
            }
        }
        let Some(email) = &user.email else {
            return Ok(());
        };
        let stand_in = self.stand_in_for(id);
        self.erase_mentions(id, email, &stand_in).await?;

        let mut transaction = self.kernel.begin(Lock::Both).await?;
        let before = self.accounts.user(id).await?;
        // Whether they were trusted still decides whether their links show a warning.
        let after = User {
            email: Some(stand_in.clone()),
            password: None,
            is_email_verified: false,
            is_administrator: false,
            is_disabled: true,
            mail_preferences: MailPreferences::default(),
            digest_due_at: None,
            is_deleted: true,
            ..before.clone()
        };
        transaction.update_user(&before, &after).await?;
        transaction.set_identity(id, None).await?;
        transaction.set_second_factor(id, None).await?;
        transaction.delete_tokens(id, None).await?;
        transaction.delete_correspondence(id, email).await?;
        transaction.delete_quota(QuotaKind::User, id.0).await?;
        transaction.audit_globally(actor, "user.delete", stand_in, json!({}));
        transaction.commit().await
    }

    async fn leave(&self, deletion: &UserDeletion, workspace: &Workspace) -> Result<()> {
        let user = deletion.user.id;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut other_owner = None;
        for (_, owner) in self.kernel.store.owners(&[workspace.id]).await? {
            // Nobody can sign in as the built-in administrator.
            if owner.id != UserId::ADMINISTRATOR
                && self.accounts.is_in_good_standing(&owner).await?
            {
                other_owner = other_owner.or(Some(owner.id));
            }
        }
        let (heir, role) = match (
            other_owner,
            self.handover
                .role_of_heir(workspace.id, &deletion.heir)
                .await?,
        ) {
            (Some(_), Some(role)) => (deletion.heir.id, role),
            (Some(owner), None) => (owner, Role::Owner),
            (None, _) => {
                transaction
                    .set_role(
                        workspace.id,
                        deletion.heir.id,
                        Role::Owner,
                        self.kernel.now(),
                    )
                    .await?;
                (deletion.heir.id, Role::Owner)
            }
        };
        if workspace.is_personal {
            transaction
                .make_workspace_shared(workspace.id, INHERITED_WORKSPACE)
                .await?;
        }
        transaction.commit().await?;

        self.handover
            .hand_over_links(workspace.id, user, heir)
            .await?;
        if deletion.is_heir_chosen {
            self.handover
                .hand_over_access(workspace.id, user, heir, role)
                .await?;
        }
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        transaction.remove_member(workspace.id, user).await?;
        transaction.commit().await
    }

    async fn erase_mentions(&self, user: UserId, email: &Email, stand_in: &Email) -> Result<()> {
        for mentions in self
            .background
            .mentions_of(email)
            .await?
            .chunks(limits::EDITS_PER_COMMIT)
        {
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            for mention in mentions {
                transaction
                    .replace_mention(mention, email, stand_in)
                    .await?;
            }
            transaction.commit().await?;
        }
        for entries in self
            .background
            .key_names_by(user)
            .await?
            .chunks(limits::EDITS_PER_COMMIT)
        {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            for entry in entries {
                transaction.erase_audit_subject(*entry).await?;
            }
            transaction.commit().await?;
        }
        self.erase_answers(&[json!(email).to_string()]).await
    }

    /// No mailbox is under `.invalid`, and nobody can sign up with the address beforehand.
    fn stand_in_for(&self, user: UserId) -> Email {
        let hash = self
            .kernel
            .secrets
            .keyed_hash("hoplet deleted users", &user.0.to_le_bytes());
        Email::trusted(format!(
            "deleted-{}@hoplet.invalid",
            hex::encode(&hash[..6])
        ))
    }
}
