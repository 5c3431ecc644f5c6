//! What a member owns in a workspace, and who gets it when they go.

use hoplet_domain::{Invalid, KeyOwner, LinkId, Refusal, Role, User, UserId, WorkspaceId};
use hoplet_store::{Lock, Share, Webhook};
use serde_json::json;

use super::room::Handover;
use crate::accounts::{Account, label};
use crate::kernel::{Actor, Result};

pub struct Belongings {
    /// The live links that they have made.
    pub links: u64,
    pub webhooks: Vec<Webhook>,
    pub shares: Vec<Share>,
    /// Their own keys, which end with the membership.
    pub keys: usize,
}

impl Handover {
    /// It is refused where the removal would be.
    pub async fn belongings(
        &self,
        actor: &Actor,
        member: Account<'_>,
    ) -> Result<(User, Belongings)> {
        let (workspace, user) = self.accounts.removable_member(actor, member).await?;
        let belongings = self.belongings_in(workspace, user.id).await?;
        Ok((user, belongings))
    }

    /// Without an heir, the links stay in the member's name, and their webhooks and shares stop.
    pub async fn remove_member(
        &self,
        actor: &Actor,
        member: Account<'_>,
        heir: Option<Account<'_>>,
    ) -> Result<()> {
        let (workspace, user) = self.accounts.removable_member(actor, member).await?;
        if let Some(heir) = heir {
            let heir = self.accounts.account(heir).await.ok();
            let not_fit = || Invalid::new("handOverTo", Refusal::HeirNotAnEditor);
            let heir = heir.filter(|heir| heir.id != user.id).ok_or_else(not_fit)?;
            let role = self
                .role_of_heir(workspace, &heir)
                .await?
                .ok_or_else(not_fit)?;
            self.hand_over_links(workspace, user.id, heir.id).await?;
            // Whoever leaves knows the shares' addresses and the webhooks' receivers, so only somebody else can keep those running.
            if actor.user != user.id {
                self.hand_over_access(workspace, user.id, heir.id, role)
                    .await?;
            }
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.audit(
                actor,
                "member.hand_over",
                label(&user),
                json!({"email": heir.email}),
            );
            transaction.commit().await?;
        }
        self.accounts
            .remove_member(actor, Account::Id(user.id))
            .await
    }

    pub(crate) async fn belongings_in(
        &self,
        workspace: WorkspaceId,
        user: UserId,
    ) -> Result<Belongings> {
        let store = &self.kernel.store;
        let mut webhooks = store.webhooks(workspace).await?;
        webhooks.retain(|webhook| webhook.owner == user);
        let mut shares = store.shares(workspace).await?;
        shares.retain(|share| share.created_by == user);
        let mut keys = store.api_keys(workspace).await?;
        keys.retain(|key| key.user == user && key.belongs_to == KeyOwner::User);
        Ok(Belongings {
            links: self.background.count_links_by(workspace, user).await?,
            webhooks,
            shares,
            keys: keys.len(),
        })
    }

    /// It is `None` for a user who cannot take links over.
    pub(crate) async fn role_of_heir(
        &self,
        workspace: WorkspaceId,
        heir: &User,
    ) -> Result<Option<Role>> {
        let role = self.kernel.store.role(workspace, heir.id).await?;
        let is_active = self.accounts.is_in_good_standing(heir).await?;
        Ok(role.filter(|role| *role >= Role::Editor && is_active))
    }

    /// The transactions are short enough for creates to get in between.
    pub(crate) async fn hand_over_links(
        &self,
        workspace: WorkspaceId,
        from: UserId,
        to: UserId,
    ) -> Result<()> {
        let mut after = None;
        while let page = self
            .background
            .next_links_of(workspace, Some(from), after)
            .await?
            && let Some(last) = page.last()
        {
            after = Some(*last);
            let links = Vec::from_iter(page.iter().map(|[_, id]| LinkId(*id)));
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            transaction.hand_over_links(&links, to).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Only an owner can have webhooks. With any other heir, they wait for one.
    pub(crate) async fn hand_over_access(
        &self,
        workspace: WorkspaceId,
        from: UserId,
        to: UserId,
        role: Role,
    ) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        transaction.hand_over_shares(workspace, from, to).await?;
        if role == Role::Owner {
            transaction.hand_over_webhooks(workspace, from, to).await?;
        }
        transaction.commit().await
    }
}
