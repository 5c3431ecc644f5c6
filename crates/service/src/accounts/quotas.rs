//! The quotas that administrators set for users and workspaces.

use hoplet_domain::{Invalid, Refusal, UserId, WorkspaceId};
use hoplet_store::{Lock, Quota, QuotaKind};
use serde_json::json;

use super::room::Accounts;
use super::users::{Account, label};
use crate::kernel::{Actor, PageRequest, Paged, Permission, Result};

pub struct NamedQuota {
    pub quota: Quota,
    /// The user's address, or the workspace's name.
    pub label: String,
}

impl Accounts {
    /// `target` is a user's address, or what names a workspace. Without `links_per_month`, the quota is removed.
    pub async fn set_quota(
        &self,
        actor: &Actor,
        kind: &str,
        target: &str,
        links_per_month: Option<i64>,
    ) -> Result<()> {
        actor.may(Permission::ManageUsers)?;
        let links = links_per_month.map(u64::try_from).transpose();
        let links = links.map_err(|_| Invalid::new("linksPerMonth", Refusal::Negative))?;
        let mut transaction = self.kernel.begin(Lock::Both).await?;
        let (kind, id) = match kind.parse() {
            Ok(kind @ QuotaKind::User) => (kind, self.account(Account::parse(target)).await?.id.0),
            Ok(kind @ QuotaKind::Workspace) => {
                (kind, self.find_workspace("target", target.trim()).await?.0)
            }
            _ => {
                let choices = "user, workspace".into();
                return Err(Invalid::new("kind", Refusal::UnknownChoice { choices }).into());
            }
        };
        match links {
            Some(links) => {
                transaction
                    .set_quota(kind, id, links, self.kernel.now())
                    .await?
            }
            None => transaction.delete_quota(kind, id).await?,
        }
        let details = json!({"kind": kind.as_str(), "linksPerMonth": links});
        transaction.audit_globally(
            actor,
            "quota.set",
            self.quota_label(actor, kind, id).await?,
            details,
        );
        transaction.commit().await
    }

    pub async fn quotas(&self, actor: &Actor, page: &PageRequest) -> Result<Paged<NamedQuota>> {
        actor.may(Permission::Administer)?;
        let position = |quota: &Quota| (quota.created_at, quota.id);
        let page = page
            .read(|window| self.kernel.store.quotas(window), position)
            .await?;
        let mut entries = Vec::new();
        for quota in page.entries {
            let label = self.quota_label(actor, quota.kind, quota.id).await?;
            entries.push(NamedQuota { quota, label });
        }
        Ok(Paged {
            entries,
            next_cursor: page.next_cursor,
        })
    }

    async fn quota_label(&self, actor: &Actor, kind: QuotaKind, id: i64) -> Result<String> {
        if kind == QuotaKind::User {
            return Ok(label(&self.user(UserId(id)).await?).into());
        }
        let found = self.workspaces_by_id(actor, &[WorkspaceId(id)]).await?;
        Ok(found.first().map(|owned| owned.label()).unwrap_or_default())
    }
}
