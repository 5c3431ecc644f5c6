//! Invitations: links that let one person into a workspace, with or without an account.

use std::collections::hash_map::{Entry, HashMap};

use hoplet_domain::{
    Email, InvitationId, Refusal, Role, User, UserId, Workspace, WorkspaceId, limits,
};
use hoplet_store::{Invitation, Lock, MailKind};
use serde_json::json;

use super::room::Accounts;
use super::token_urls::invitation_url;
use super::users::label;
use crate::kernel::{
    Actor, Credential, Error, Letter, Permission, Result, Token, Transaction, hash_of, locale_of,
    new_id,
};

const SPENT: Error = Error::Spent(Refusal::InvitationSpent);

/// What an invitation's token stands for.
pub struct InvitationOffer {
    pub invitation: Invitation,
    pub workspace: Workspace,
    pub inviter: User,
    /// Someone without an account cannot use it.
    pub needs_account: bool,
}

impl InvitationOffer {
    /// Any other owner could invite themselves under someone else's address.
    pub(super) fn verifies_address(&self) -> bool {
        self.inviter.is_administrator && self.invitation.email.is_some()
    }
}

pub struct ListedInvitation {
    pub invitation: Invitation,
    /// It is false while its maker could no longer make it.
    pub is_usable: bool,
    pub needs_account: bool,
    /// It has just been made, and a mail takes it to its address.
    pub is_mailed: bool,
}

impl Accounts {
    /// Returns the token too, which cannot be shown again.
    pub async fn invite(
        &self,
        actor: &Actor,
        role: &str,
        email: Option<&str>,
    ) -> Result<(ListedInvitation, String)> {
        let workspace = actor.may(Permission::GrantRoles)?;
        let now = self.kernel.now();
        let invitation = Invitation {
            id: InvitationId(new_id()),
            workspace,
            role: Role::parse("role", role)?,
            email: email
                .map(|email| Email::parse("email", email))
                .transpose()?,
            created_by: actor.user,
            created_at: now,
            expires_at: now + limits::INVITATION_LIFETIME,
        };
        self.require_shared(workspace).await?;
        let token = Token::new("");
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        if self.kernel.store.invitations(workspace, now).await?.len()
            >= limits::ENTRIES_PER_WORKSPACE
        {
            return Err(Error::LimitReached(Refusal::InvitationLimit {
                limit: limits::ENTRIES_PER_WORKSPACE,
            }));
        }
        transaction
            .insert_invitation(&invitation, &token.hash)
            .await?;
        transaction.audit(
            actor,
            "invitation.create",
            invitation.id.0,
            json!({"role": role, "email": invitation.email}),
        );
        let inviter = self.user(actor.user).await?;
        let is_mailed = self
            .mail_invitation(&mut transaction, &invitation, &inviter, &token)
            .await?;
        transaction.commit().await?;
        let needs_account = !self.may_add_users(&inviter);
        Ok((
            ListedInvitation {
                invitation,
                is_usable: true,
                needs_account,
                is_mailed,
            },
            token.text,
        ))
    }

    /// The mail has the workspace's name in it, so an untrusted user could send any text to anyone.
    async fn mail_invitation(
        &self,
        transaction: &mut Transaction,
        invitation: &Invitation,
        inviter: &User,
        token: &Token,
    ) -> Result<bool> {
        let Some(recipient) = invitation.email.as_ref().filter(|_| inviter.is_trusted) else {
            return Ok(false);
        };
        let invitee = self.kernel.store.user_with_email(recipient).await?;
        let reader = invitee
            .as_ref()
            .filter(|user| !user.mail_preferences.language.is_empty());
        let preferences = &reader.unwrap_or(inviter).mail_preferences;
        let inviter_name = match &inviter.email {
            Some(email) => email.to_string(),
            None => locale_of(preferences).t("mail-administrator"),
        };
        let values = vec![
            ("inviter", inviter_name),
            (
                "workspace",
                self.workspace(invitation.workspace).await?.name,
            ),
            ("url", invitation_url(self.kernel.public_url(), &token.text)),
        ];
        let letter = Letter {
            kind: MailKind::Invitation,
            recipient,
            preferences,
            asked_by: Some(inviter.id),
            values,
        };
        transaction.send_mail(letter).await
    }

    pub async fn invitations(&self, actor: &Actor) -> Result<Vec<ListedInvitation>> {
        let workspace = actor.may(Permission::ManageWorkspace)?;
        let mut inviters = HashMap::new();
        let mut listed = Vec::new();
        for invitation in self
            .kernel
            .store
            .invitations(workspace, self.kernel.now())
            .await?
        {
            if let Entry::Vacant(entry) = inviters.entry(invitation.created_by) {
                let inviter = self.user(invitation.created_by).await?;
                entry.insert((
                    self.may_still_invite(&inviter, workspace).await?,
                    !self.may_add_users(&inviter),
                ));
            }
            let (is_usable, needs_account) = inviters[&invitation.created_by];
            listed.push(ListedInvitation {
                invitation,
                is_usable,
                needs_account,
                is_mailed: false,
            });
        }
        Ok(listed)
    }

    pub async fn withdraw_invitation(&self, actor: &Actor, id: InvitationId) -> Result<()> {
        let workspace = actor.may(Permission::ManageWorkspace)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let invitations = self
            .kernel
            .store
            .invitations(workspace, self.kernel.now())
            .await?;
        let email = invitations
            .into_iter()
            .find(|invitation| invitation.id == id)
            .and_then(|invitation| invitation.email);
        if !transaction.delete_invitation(workspace, id).await? {
            return Err(Error::NotFound(Refusal::InvitationNotFound));
        }
        transaction.audit(actor, "invitation.withdraw", id.0, json!({"email": email}));
        transaction.commit().await
    }

    pub async fn accept_invitation(&self, actor: &Actor, token: &str) -> Result<(Workspace, Role)> {
        actor.may(Permission::ManageAccount)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let offer = self
            .use_invitation(&mut transaction, token, &self.user(actor.user).await?)
            .await?;
        transaction.commit().await?;
        Ok((offer.workspace, offer.invitation.role))
    }

    /// An invitation holds only while its maker could still make it.
    pub async fn invitation_for(
        &self,
        token: &str,
        email: Option<&Email>,
    ) -> Result<InvitationOffer> {
        let invitation = self
            .kernel
            .store
            .invitation(&hash_of(token), self.kernel.now())
            .await?
            .ok_or(SPENT)?;
        let inviter = self.user(invitation.created_by).await?;
        if !self
            .may_still_invite(&inviter, invitation.workspace)
            .await?
        {
            return Err(SPENT);
        }
        if invitation
            .email
            .as_ref()
            .zip(email)
            .is_some_and(|(invited, email)| invited != email)
        {
            return Err(Error::Forbidden(Refusal::InvitationForOtherAddress));
        }
        Ok(InvitationOffer {
            workspace: self.workspace(invitation.workspace).await?,
            needs_account: !self.may_add_users(&inviter),
            invitation,
            inviter,
        })
    }

    async fn may_still_invite(&self, inviter: &User, workspace: WorkspaceId) -> Result<bool> {
        if inviter.id == UserId::ADMINISTRATOR {
            return Ok(true);
        }
        let actor = self.actor(inviter, workspace, Credential::Command).await;
        match actor.and_then(|actor| actor.may(Permission::ManageWorkspace)) {
            Err(Error::Forbidden(_)) => Ok(false),
            outcome => outcome.and(Ok(true)),
        }
    }

    pub(super) async fn use_invitation(
        &self,
        transaction: &mut Transaction,
        token: &str,
        user: &User,
    ) -> Result<InvitationOffer> {
        let offer = self.invitation_for(token, user.email.as_ref()).await?;
        let Invitation {
            id,
            workspace,
            role,
            ..
        } = offer.invitation;
        if self.kernel.store.role(workspace, user.id).await?.is_some() {
            return Err(Error::Conflict(Refusal::AlreadyAMember));
        }
        self.add_member(transaction, workspace, user.id, role)
            .await?;
        transaction.delete_invitation(workspace, id).await?;
        let joiner = Actor::new(user, workspace, role, Credential::Session(hash_of(token)));
        let details = json!({"role": role.as_str(), "invitation": id.0.to_string()});
        transaction.audit(&joiner, "member.join", label(user), details);
        Ok(offer)
    }
}
