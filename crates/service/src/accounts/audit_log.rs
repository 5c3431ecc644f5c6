//! Reading the audit log.

use hoplet_domain::{Email, WorkspaceId};
use hoplet_store::AuditEntry;

use super::room::Accounts;
use crate::kernel::{Actor, PageRequest, Paged, Permission, Result};

/// An entry with its user's address.
pub type AuditLine = (AuditEntry, Option<Email>);

impl Accounts {
    pub async fn audit_log(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<AuditLine>> {
        self.read_audit_log(Some(actor.may(Permission::ManageWorkspace)?), page)
            .await
    }

    /// This log covers every workspace, with sign-ins and what administrators did.
    pub async fn whole_audit_log(
        &self,
        actor: &Actor,
        page: &PageRequest,
    ) -> Result<Paged<AuditLine>> {
        actor.may(Permission::Administer)?;
        self.read_audit_log(None, page).await
    }

    async fn read_audit_log(
        &self,
        workspace: Option<WorkspaceId>,
        page: &PageRequest,
    ) -> Result<Paged<AuditLine>> {
        let page = page
            .read(
                |window| self.kernel.store.audit_log(workspace, window),
                |entry| (entry.created_at, entry.id),
            )
            .await?;
        let users = self
            .kernel
            .store
            .users_by_id(page.entries.iter().map(|entry| entry.user))
            .await?;
        Ok(page.map(|entry| {
            let email = users
                .iter()
                .find(|user| user.id == entry.user)
                .and_then(|user| user.email.clone());
            (entry, email)
        }))
    }
}
