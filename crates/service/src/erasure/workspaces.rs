//! Deleting a workspace that has no live link.

use std::sync::Arc;

use hoplet_domain::{LinkId, Refusal, Workspace, WorkspaceId};
use hoplet_store::{ClickTaskKind, Lock, QuotaKind};
use serde_json::json;

use super::room::Erasure;
use crate::kernel::{Actor, Error, Permission, Result};

impl Erasure {
    /// Returns the actor's workspace, if it can be deleted.
    pub async fn plan_workspace_deletion(&self, actor: &Actor) -> Result<Workspace> {
        actor.may(Permission::ManageAccount)?;
        let workspace = self
            .accounts
            .workspace(actor.may(Permission::ManageWorkspace)?)
            .await?;
        if workspace.is_personal || workspace.id == WorkspaceId::DEFAULT {
            return Err(Error::Conflict(Refusal::WorkspaceIsPermanent));
        }
        self.require_empty(workspace.id).await?;
        Ok(workspace)
    }

    pub async fn delete_workspace(self: &Arc<Self>, actor: &Actor) -> Result<()> {
        let workspace = self.plan_workspace_deletion(actor).await?;
        // The client may leave, and the deletion goes on.
        let room = self.clone();
        let actor = *actor;
        tokio::spawn(async move { room.erase_workspace(&actor, workspace.id).await }).await?
    }

    /// What may be large goes first, while the workspace can still be named to finish an attempt that was cut short.
    pub(super) async fn erase_workspace(
        &self,
        actor: &Actor,
        workspace: WorkspaceId,
    ) -> Result<()> {
        self.sweep_deleted_links(workspace).await?;
        loop {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            let has_more = transaction.delete_audit_log_of(workspace).await?;
            transaction.commit().await?;
            if !has_more {
                break;
            }
        }

        let store = &self.kernel.store;
        let now = self.kernel.now();
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        self.require_empty(workspace).await?;
        for mut domain in store.domain_rows(self.kernel.public_url()).await? {
            if let Some(granted) = domain
                .workspaces
                .as_mut()
                .filter(|granted| granted.contains(&workspace))
            {
                granted.retain(|other| *other != workspace);
                transaction.put_domain(&domain).await?;
            }
        }
        transaction.delete_workspace(workspace).await?;
        transaction
            .delete_quota(QuotaKind::Workspace, workspace.0)
            .await?;
        transaction
            .set_quota(QuotaKind::DeletedWorkspace, workspace.0, 0, now)
            .await?;
        let kind = ClickTaskKind::EraseWorkspace;
        self.conversions
            .add_click_task(&mut transaction, kind, workspace, Vec::new())
            .await?;
        transaction.audit_globally(actor, "workspace.delete", workspace.0, json!({}));
        transaction.commit().await?;

        // These also are the logs of webhooks that it had earlier.
        let mark = format!(r#""workspaceId":"{}""#, workspace.0);
        for id in self.background.deliveries_with(&[mark]).await? {
            let mut transaction = self.kernel.begin(Lock::None).await?;
            transaction.replace_delivery_body(id, None).await?;
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn sweep_deleted_links(&self, workspace: WorkspaceId) -> Result<()> {
        let mut after = None;
        while let page = self
            .background
            .next_links_of(workspace, None, after)
            .await?
            && let Some(last) = page.last()
        {
            after = Some(*last);
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            let ids = page.iter().map(|[_, id]| LinkId(*id));
            for name_row in self.kernel.store.name_rows_by_id(ids).await?.into_values() {
                let Some(link) = name_row.link.filter(|link| link.workspace == workspace) else {
                    continue;
                };
                if link.deleted_at.is_none() {
                    return Err(Error::Conflict(Refusal::WorkspaceHasLinks));
                }
                transaction
                    .leave_tombstone(&link, self.kernel.now())
                    .await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    async fn require_empty(&self, workspace: WorkspaceId) -> Result<()> {
        if self.background.has_live_links(workspace).await? {
            return Err(Error::Conflict(Refusal::WorkspaceHasLinks));
        }
        Ok(())
    }
}
