//! Reading, editing, deleting and restoring one link.

use hoplet_domain::{Code, Link, LinkChanges, LinkId, NameKey, NewPassword, WorkspaceId, best_match};
use hoplet_store::{Holder, Purge};

use crate::access::Permission;
use crate::screening::Candidate;
use crate::{Actor, Error, Result, Service};

/// A link as a request names it.
#[derive(Clone, Debug)]
pub struct LinkAddress {
    pub domain: Option<String>,
    pub code: String,
}

impl Service {
    pub async fn link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        let link = self.find_link(actor.may(Permission::ReadLinks)?, address).await?;
        Ok(self.with_current_totals(link).await)
    }

    pub async fn edit_link(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        mut changes: LinkChanges,
    ) -> Result<Link> {
        // What is slow happens before the write lock is taken, on the link as it is now.
        let link = self.find_link(actor.may(Permission::WriteLinks)?, address).await?;
        self.hash_link_password(&mut changes).await?;
        let changed =
            |link: &Link| link.options.clone().changed(changes.clone(), &self.config.schemes, self.now());
        let after = changed(&link)?;
        if let Some(Some(refusal)) =
            self.screen(&[Candidate { before: Some(&link.options), after: &after }]).await?.pop()
        {
            return Err(refusal);
        }
        let gains_limit =
            |link: &Link| link.options.guards.max_clicks.is_none() && after.guards.max_clicks.is_some();
        let clicks =
            if gains_limit(&link) { self.with_current_totals(link).await.clicks } else { link.clicks };

        self.change_link(actor, address, "link.edit", |link| {
            refuse_deleted(link)?;
            if gains_limit(link) {
                link.uses = link.uses.max(clicks);
            }
            let options = changed(link)?;
            if (Candidate { before: Some(&link.options), after: &options })
                .new_destinations()
                .next()
                .is_some()
            {
                link.author = actor.user;
            }
            link.options = options;
            Ok(())
        })
        .await
    }

    /// The link answers 410 from now on, and can be restored until it is swept.
    pub async fn delete_link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        self.change_link(actor, address, "link.delete", |link| {
            refuse_deleted(link)?;
            link.deleted_at = Some(self.now());
            Ok(())
        })
        .await
    }

    /// Restoring a link that is not deleted changes nothing, so a retry is safe.
    pub async fn restore_link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        self.change_link(actor, address, "link.restore", |link| {
            link.deleted_at = None;
            Ok(())
        })
        .await
    }

    /// Whether no link was ever made here.
    pub async fn is_unused(&self) -> Result<bool> {
        Ok(!self.store.has_links().await?)
    }

    pub(crate) async fn find_link(&self, workspace: WorkspaceId, address: &LinkAddress) -> Result<Link> {
        let link = self.find_link_even_if_deleted(workspace, address).await?;
        refuse_deleted(&link).map(|()| link)
    }

    pub(crate) async fn find_link_even_if_deleted(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<Link> {
        let (code, key) = self.parse_address(address)?;
        own_link(workspace, &self.store.holders(&key).await?, &code)
    }

    pub(crate) async fn hash_link_password(&self, changes: &mut LinkChanges) -> Result<()> {
        if let Some(Some(NewPassword::Typed(password))) = &changes.guards.password {
            let hash = self.hash_password(password.clone(), 1).await?;
            changes.guards.password = Some(Some(NewPassword::Hashed(hash)));
        }
        Ok(())
    }

    /// Replaces the copied totals by current ones. If the statistics cannot be read, the copies stay.
    pub(crate) async fn refresh_totals(&self, links: &mut [Link]) {
        let ids: Vec<LinkId> = links.iter().map(|link| link.id).collect();
        match self.clicks.totals(&ids).await {
            Ok(current) => {
                for link in links {
                    let totals = current.get(&link.id).copied().unwrap_or_default();
                    (link.clicks, link.bots) = (totals.clicks, totals.bots);
                }
            }
            Err(error) => tracing::warn!(%error, "showing click totals that may lag"),
        }
    }

    async fn with_current_totals(&self, mut link: Link) -> Link {
        self.refresh_totals(std::slice::from_mut(&mut link)).await;
        link
    }

    async fn change_link(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        action: &str,
        change: impl FnOnce(&mut Link) -> Result<()>,
    ) -> Result<Link> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let (code, key) = self.parse_address(address)?;
        let mut writer = self.store.write().await?;
        let holders = writer.holders(std::slice::from_ref(&key)).await?.remove(&key).unwrap_or_default();
        let before = own_link(workspace, &holders, &code)?;
        let mut after = before.clone();
        change(&mut after)?;
        if after != before {
            after.updated_at = self.now().max(before.updated_at);
            writer.update_link(&before, &after).await?;
            if after.uses != before.uses {
                writer.set_uses(&after.name, after.uses).await?;
            }
            if before.options.cache_seconds.is_some_and(|seconds| seconds > 0) {
                writer.add_purge(Purge { link: Some(after.id), changed_at: self.now() }).await?;
            }
            let differences = before.options.differences(&after.options).into();
            writer.audit(actor.did(
                action,
                self.policy().domains.short_url(&after.name),
                differences,
                self.now(),
            ));
        }
        self.memory.commit(writer).await?;
        Ok(self.with_current_totals(after).await)
    }

    fn parse_address(&self, address: &LinkAddress) -> Result<(Code, NameKey)> {
        let domain = self.find_domain(address.domain.as_deref())?;
        let code = Code::parse(&address.code).ok_or_else(|| Error::LinkNotFound(address.code.clone()))?;
        let key = code.key(domain);
        Ok((code, key))
    }
}

/// Another workspace's link looks the same as none.
fn own_link(workspace: WorkspaceId, holders: &[Holder], code: &Code) -> Result<Link> {
    match best_match(holders, code, Holder::name) {
        Some(Holder::Link(link)) if link.workspace == workspace => Ok(Link::clone(link)),
        _ => Err(Error::LinkNotFound(code.to_string())),
    }
}

fn refuse_deleted(link: &Link) -> Result<()> {
    link.deleted_at.map_or(Ok(()), |_| Err(Error::LinkDeleted(link.name.code.clone())))
}
