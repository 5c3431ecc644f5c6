//! Reading, editing, deleting and restoring one link.

use hoplet_domain::{Code, Link, LinkChanges, LinkId, NameKey, best_match};
use hoplet_store::Holder;

use crate::service::commit;
use crate::{Actor, Error, Result, Service};

/// A link as a request names it.
#[derive(Clone, Debug)]
pub struct LinkAddress {
    pub domain: Option<String>,
    pub code: String,
}

impl Service {
    pub async fn link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        Ok(self.with_current_totals(self.find_link(actor, address).await?).await)
    }

    pub async fn edit_link(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        changes: LinkChanges,
    ) -> Result<Link> {
        self.change_link(actor, address, |link| {
            refuse_deleted(link)?;
            link.options = link.options.clone().changed(changes, &self.config.schemes, self.now())?;
            Ok(self.refuse_loop(&link.name, &link.options)?)
        })
        .await
    }

    /// The link answers 410 from now on, and can be restored until it is swept.
    pub async fn delete_link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        self.change_link(actor, address, |link| {
            refuse_deleted(link)?;
            link.deleted_at = Some(self.now());
            Ok(())
        })
        .await
    }

    /// Restoring a link that is not deleted changes nothing, so a retry is safe.
    pub async fn restore_link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        self.change_link(actor, address, |link| {
            link.deleted_at = None;
            Ok(())
        })
        .await
    }

    /// Whether no link was ever made here.
    pub async fn is_unused(&self) -> Result<bool> {
        Ok(!self.store.has_links().await?)
    }

    pub(crate) async fn find_link(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        let link = self.find_link_even_if_deleted(actor, address).await?;
        refuse_deleted(&link).map(|()| link)
    }

    pub(crate) async fn find_link_even_if_deleted(
        &self,
        actor: &Actor,
        address: &LinkAddress,
    ) -> Result<Link> {
        let (code, key) = self.parse_address(address)?;
        own_link(actor, &self.store.holders(&key).await?, &code)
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
        change: impl FnOnce(&mut Link) -> Result<()>,
    ) -> Result<Link> {
        let (code, key) = self.parse_address(address)?;
        let mut writer = self.store.write().await?;
        let holders = writer.holders(std::slice::from_ref(&key)).await?.remove(&key).unwrap_or_default();
        let before = own_link(actor, &holders, &code)?;
        let mut after = before.clone();
        change(&mut after)?;
        if after != before {
            after.updated_at = self.now().max(before.updated_at);
            writer.update_link(&before, &after).await?;
        }
        commit(writer, &self.cache).await?;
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
fn own_link(actor: &Actor, holders: &[Holder], code: &Code) -> Result<Link> {
    match best_match(holders, code, Holder::name) {
        Some(Holder::Link(link)) if link.workspace == actor.workspace => Ok(Link::clone(link)),
        _ => Err(Error::LinkNotFound(code.to_string())),
    }
}

fn refuse_deleted(link: &Link) -> Result<()> {
    link.deleted_at.map_or(Ok(()), |_| Err(Error::LinkDeleted(link.name.code.clone())))
}
