//! All workspaces of the installation, as an administrator lists and names them.

use std::collections::HashMap;

use hoplet_domain::{Email, Invalid, Refusal, Workspace, WorkspaceId, limits};

use super::room::Accounts;
use crate::kernel::{Actor, PageRequest, Paged, Permission, Result};

pub struct OwnedWorkspace {
    pub workspace: Workspace,
    pub owners: Vec<Email>,
}

impl OwnedWorkspace {
    /// Personal workspaces all have one name, so each goes by its user's address.
    pub fn label(&self) -> String {
        match self.owners.first().filter(|_| self.workspace.is_personal) {
            Some(email) => email.to_string(),
            None => self.workspace.name.clone(),
        }
    }
}

impl Accounts {
    pub async fn all_workspaces(
        &self,
        actor: &Actor,
        page: &PageRequest,
    ) -> Result<Paged<OwnedWorkspace>> {
        actor.may(Permission::Administer)?;
        let page = page
            .read(
                |window| self.kernel.store.workspaces(window),
                |workspace| (workspace.created_at, workspace.id.0),
            )
            .await?;
        Ok(Paged {
            entries: self.with_owners(page.entries).await?,
            next_cursor: page.next_cursor,
        })
    }

    pub async fn workspaces_by_id(
        &self,
        actor: &Actor,
        ids: &[WorkspaceId],
    ) -> Result<Vec<OwnedWorkspace>> {
        actor.may(Permission::Administer)?;
        let mut workspaces = Vec::new();
        for id in ids {
            workspaces.extend(self.kernel.store.workspace(*id).await?);
        }
        self.with_owners(workspaces).await
    }

    /// Each text is a workspace's id or name, or the address of a user for their personal one.
    pub async fn find_workspaces(
        &self,
        actor: &Actor,
        field: &str,
        typed: &[String],
    ) -> Result<Vec<WorkspaceId>> {
        actor.may(Permission::Administer)?;
        Invalid::check_count(field, typed.len(), limits::WORKSPACES_PER_DOMAIN)?;
        let mut ids = Vec::new();
        for text in typed {
            let id = self.find_workspace(field, text.trim()).await?;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    pub(crate) async fn find_workspace(&self, field: &str, typed: &str) -> Result<WorkspaceId> {
        Invalid::check_text(field, typed, limits::HOST_BYTES, &[])?;
        if let Ok(id) = typed.parse().map(WorkspaceId)
            && self.kernel.store.workspace(id).await?.is_some()
        {
            return Ok(id);
        }
        if let Ok(email) = Email::parse(field, typed)
            && let Some(user) = self.kernel.store.user_with_email(&email).await?
        {
            return Ok(user.home);
        }
        // Anyone can name a workspace, so a likeness in another letter case is a doubt too.
        let given = typed.into();
        match self.kernel.store.two_workspaces_named(typed).await?[..] {
            [id] => Ok(id),
            [] => Err(Invalid::new(field, Refusal::UnknownWorkspaceName { given }).into()),
            _ => Err(Invalid::new(field, Refusal::AmbiguousWorkspace { given }).into()),
        }
    }

    async fn with_owners(&self, workspaces: Vec<Workspace>) -> Result<Vec<OwnedWorkspace>> {
        let ids: Vec<_> = workspaces.iter().map(|workspace| workspace.id).collect();
        let mut owners: HashMap<WorkspaceId, Vec<Email>> = HashMap::new();
        for (workspace, user) in self.kernel.store.owners(&ids).await? {
            owners.entry(workspace).or_default().extend(user.email);
        }
        let owned = |workspace: Workspace| OwnedWorkspace {
            owners: owners.remove(&workspace.id).unwrap_or_default(),
            workspace,
        };
        Ok(workspaces.into_iter().map(owned).collect())
    }
}
