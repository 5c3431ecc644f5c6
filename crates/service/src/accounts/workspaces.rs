//! Workspaces and their members.

use hoplet_domain::{
    Invalid, KeyOwner, Refusal, Role, User, UserId, Workspace, WorkspaceId, limits,
};
use hoplet_store::{ApiKey, Lock};
use serde_json::json;

use super::room::Accounts;
use super::users::{Account, label, unverified_address};
use crate::kernel::{Actor, Error, Permission, Result, Transaction, new_id};

/// Who an actor is.
pub struct Identity {
    pub user: User,
    pub workspace: Workspace,
    pub role: Role,
    pub key: Option<ApiKey>,
}

impl Accounts {
    pub async fn identify(&self, actor: &Actor) -> Result<Identity> {
        let workspace = self.workspace(actor.may(Permission::Identify)?).await?;
        let key = match actor.key() {
            Some(own) => self
                .kernel
                .store
                .api_keys(workspace.id)
                .await?
                .into_iter()
                .find(|key| key.id == own.id),
            None => None,
        };
        let mut user = self.user(actor.user).await?;
        // A key of the workspace has none of its maker's rights.
        user.is_administrator &= key
            .as_ref()
            .is_none_or(|key| key.belongs_to == KeyOwner::User);
        Ok(Identity {
            user,
            workspace,
            role: actor.role(),
            key,
        })
    }

    /// A key sees only its own.
    pub async fn workspaces(&self, actor: &Actor) -> Result<Vec<(Workspace, Role)>> {
        let current = actor.may(Permission::ReadWorkspace)?;
        if actor.may(Permission::ManageAccount).is_err() {
            return Ok(vec![(self.workspace(current).await?, actor.role())]);
        }
        Ok(self.kernel.store.workspaces_of(actor.user).await?)
    }

    pub async fn create_workspace(&self, actor: &Actor, name: &str) -> Result<Workspace> {
        actor.may(Permission::ManageAccount)?;
        let name = Invalid::check_name("name", name)?;
        let workspace = Workspace {
            id: WorkspaceId(new_id()),
            name,
            is_personal: false,
            created_at: self.kernel.now(),
        };
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        self.require_room_for_a_workspace(actor.user).await?;
        transaction.insert_workspace(&workspace, actor.user).await?;
        transaction.audit(
            &actor.as_owner_of(workspace.id),
            "workspace.create",
            &workspace.name,
            json!({}),
        );
        transaction.commit().await?;
        Ok(workspace)
    }

    pub async fn rename_workspace(&self, actor: &Actor, name: &str) -> Result<Workspace> {
        let id = actor.may(Permission::ManageWorkspace)?;
        let name = Invalid::check_name("name", name)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let before = self.workspace(id).await?;
        transaction.rename_workspace(id, &name).await?;
        transaction.audit(
            actor,
            "workspace.rename",
            &name,
            json!({"name": {"from": before.name, "to": name}}),
        );
        transaction.commit().await?;
        Ok(Workspace { name, ..before })
    }

    pub async fn members(&self, actor: &Actor) -> Result<Vec<(User, Role)>> {
        Ok(self
            .kernel
            .store
            .members(actor.may(Permission::ReadWorkspace)?)
            .await?)
    }

    /// An administrator can also add a user in this way, without an invitation.
    pub async fn set_role(
        &self,
        actor: &Actor,
        account: Account<'_>,
        role: &str,
    ) -> Result<(User, Role)> {
        let workspace = actor.may(Permission::GrantRoles)?;
        let role = Role::parse("role", role)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let is_named_by_address = matches!(account, Account::Email(_));
        let user = self.account(account).await?;
        let before = self.kernel.store.role(workspace, user.id).await?;
        match before {
            Some(Role::Owner) if role != Role::Owner => {
                self.require_another_owner(actor, workspace, &user).await?
            }
            Some(_) => {}
            None => actor
                .may(Permission::Administer)
                .map(drop)
                .map_err(|_| Error::NotFound(Refusal::UserNotFound))?,
        }
        if let Some(email) = &user.email
            && before.is_none()
            && is_named_by_address
            && !user.is_email_verified
        {
            return Err(unverified_address("email", email).into());
        }
        match before {
            Some(_) => {
                transaction
                    .set_role(workspace, user.id, role, self.kernel.now())
                    .await?
            }
            None => {
                self.add_member(&mut transaction, workspace, user.id, role)
                    .await?
            }
        }
        if role != Role::Owner {
            transaction
                .pause_webhooks_of(user.id, Some(workspace))
                .await?;
        }
        let details = json!({"role": {"from": before.map(Role::as_str), "to": role.as_str()}});
        transaction.audit(actor, "member.set_role", label(&user), details);
        transaction.commit().await?;
        Ok((user, role))
    }

    /// Anyone may leave. Their links stay, and their own keys for the workspace go.
    pub(crate) async fn remove_member(&self, actor: &Actor, account: Account<'_>) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        let (workspace, user) = self.removable_member(actor, account).await?;
        transaction.remove_member(workspace, user.id).await?;
        transaction
            .pause_webhooks_of(user.id, Some(workspace))
            .await?;
        transaction.audit(actor, "member.remove", label(&user), json!({}));
        transaction.commit().await
    }

    pub(crate) async fn removable_member(
        &self,
        actor: &Actor,
        account: Account<'_>,
    ) -> Result<(WorkspaceId, User)> {
        let user = self.account(account).await;
        let is_leaving = user.as_ref().is_ok_and(|user| user.id == actor.user);
        let workspace = actor.may(if is_leaving {
            Permission::LeaveWorkspace
        } else {
            Permission::ManageWorkspace
        })?;
        let user = user?;
        let role = self.kernel.store.role(workspace, user.id).await?;
        if role.ok_or(Error::NotFound(Refusal::UserNotFound))? == Role::Owner {
            self.require_another_owner(actor, workspace, &user).await?;
        }
        Ok((workspace, user))
    }

    pub(super) async fn add_member(
        &self,
        transaction: &mut Transaction,
        workspace: WorkspaceId,
        user: UserId,
        role: Role,
    ) -> Result<()> {
        self.require_shared(workspace).await?;
        self.require_room_for_a_workspace(user).await?;
        if self.kernel.store.members(workspace).await?.len() >= limits::ENTRIES_PER_WORKSPACE {
            return Err(Error::LimitReached(Refusal::MemberLimit {
                limit: limits::ENTRIES_PER_WORKSPACE,
            }));
        }
        Ok(transaction
            .set_role(workspace, user, role, self.kernel.now())
            .await?)
    }

    pub(super) async fn require_shared(&self, workspace: WorkspaceId) -> Result<()> {
        if self.workspace(workspace).await?.is_personal {
            return Err(Error::Conflict(Refusal::PersonalWorkspace));
        }
        Ok(())
    }

    pub(crate) async fn workspace(&self, id: WorkspaceId) -> Result<Workspace> {
        self.kernel
            .store
            .workspace(id)
            .await?
            .ok_or(Error::NotFound(Refusal::WorkspaceNotFound))
    }

    async fn require_another_owner(
        &self,
        actor: &Actor,
        workspace: WorkspaceId,
        leaving: &User,
    ) -> Result<()> {
        if leaving.home == workspace {
            return Err(Error::Conflict(Refusal::OwnWorkspace));
        }
        for (member, role) in self.kernel.store.members(workspace).await? {
            // Nobody can sign in as the built-in administrator, who therefore counts only when it
            // is the one who asks.
            let is_reachable = member.id != UserId::ADMINISTRATOR || actor.user == member.id;
            if role == Role::Owner
                && member.id != leaving.id
                && is_reachable
                && self.is_in_good_standing(&member).await?
            {
                return Ok(());
            }
        }
        Err(Error::Conflict(Refusal::LastOwner))
    }

    async fn require_room_for_a_workspace(&self, user: UserId) -> Result<()> {
        if self.kernel.store.workspaces_of(user).await?.len() >= limits::WORKSPACES_PER_USER {
            return Err(Error::LimitReached(Refusal::WorkspaceLimit {
                limit: limits::WORKSPACES_PER_USER,
            }));
        }
        Ok(())
    }
}
