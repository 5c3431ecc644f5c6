//! Reading the audit log.

use std::collections::HashMap;

use hoplet_domain::{Email, WorkspaceId, limits};
use hoplet_store::AuditEntry;
use tokio::time::timeout;

use super::room::Accounts;
use crate::kernel::{Actor, PageRequest, Paged, Permission, Result};

pub struct AuditLine {
    pub entry: AuditEntry,
    /// The address of the entry's user.
    pub email: Option<Email>,
    /// The name of the key through which they acted, if that can still be told.
    pub key_name: Option<String>,
}

impl AuditLine {
    /// Some subjects are ids, and then the details say what people know the thing by. It is empty if nothing does.
    pub fn readable_subject(&self) -> &str {
        let detail = match self.entry.action.split('.').next() {
            Some("webhook") => "host",
            Some("invitation") => "email",
            Some("report") => "link",
            _ => return &self.entry.subject,
        };
        self.entry.details[detail].as_str().unwrap_or_default()
    }
}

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
        let mut key_names = HashMap::new();
        let naming = async {
            for entry in &page.entries {
                if let Some(key) = entry.key.filter(|key| !key_names.contains_key(key)) {
                    key_names.insert(key, self.kernel.store.key_name(key, entry).await?);
                }
            }
            Result::<()>::Ok(())
        };
        // The log is of use without the names, and a revoked key's may take long to find.
        timeout(limits::KEY_NAME_TIMEOUT, naming)
            .await
            .unwrap_or(Ok(()))?;
        Ok(page.map(|entry| {
            let email = users
                .iter()
                .find(|user| user.id == entry.user)
                .and_then(|user| user.email.clone());
            let key_name = entry.key.and_then(|key| key_names.get(&key)?.clone());
            AuditLine {
                entry,
                email,
                key_name,
            }
        }))
    }
}
