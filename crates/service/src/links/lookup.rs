//! Finding one link.

use hoplet_domain::{
    Code, DomainId, Link, LinkContext, LinkId, LinkPatch, Name, NewPassword, Patch, Policy,
    WorkspaceId,
};
use hoplet_store::NameRow;

use super::room::Links;
use crate::kernel::{Actor, Error, Permission, Result};

/// A link as a request names it.
#[derive(Clone, Debug)]
pub struct LinkAddress {
    pub domain: Option<String>,
    /// It may also be a whole short URL, which then names the domain.
    pub code: String,
}

impl Links {
    pub async fn get(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        let link = self
            .find(actor.may(Permission::ReadLinks)?, address)
            .await?;
        Ok(self.with_current_totals(link).await)
    }

    /// Takes a code on `domain`, or a whole short URL.
    pub fn address_of(&self, typed: String, domain: Option<String>) -> LinkAddress {
        match self.kernel.policy().domains.locate_text(&typed) {
            Some((domain, code)) => LinkAddress {
                domain: Some(domain.url.host().into()),
                code: code.to_string(),
            },
            None => LinkAddress {
                domain,
                code: typed,
            },
        }
    }

    /// Whether no link was ever made here.
    pub async fn is_unused(&self) -> Result<bool> {
        Ok(!self.kernel.store.has_links().await?)
    }

    pub(crate) async fn find(&self, workspace: WorkspaceId, address: &LinkAddress) -> Result<Link> {
        let link = self.find_even_if_deleted(workspace, address).await?;
        refuse_deleted(&link)?;
        Ok(link)
    }

    pub(crate) async fn find_even_if_deleted(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<Link> {
        self.find_name_and_link(workspace, address)
            .await
            .map(|(_, link)| link)
    }

    /// Returns the link with the one of its names that `address` means. Another workspace's link
    /// looks the same as none.
    pub(crate) async fn find_name_and_link(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<(Name, Link)> {
        let address = self.address_of(address.code.clone(), address.domain.clone());
        let NameRow { name, link, .. } = self.find_name_row(workspace, &address).await?;
        Ok((name, *link.ok_or(Error::LinkNotFound(address.code))?))
    }

    /// Returns the row of the link's own name, which may be a tombstone.
    pub(crate) async fn find_even_if_swept(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<NameRow> {
        let address = self.address_of(address.code.clone(), address.domain.clone());
        let named = self.find_name_row(workspace, &address).await?;
        let own = self
            .kernel
            .store
            .name_rows_by_id([named.id].into_iter())
            .await?
            .remove(&named.id);
        // An alias that a live link has given up does not stand for that link.
        own.filter(|own| own.link.is_none() || named.link.is_some())
            .ok_or(Error::LinkNotFound(address.code))
    }

    async fn find_name_row(
        &self,
        workspace: WorkspaceId,
        address: &LinkAddress,
    ) -> Result<NameRow> {
        let domain = self.domains.find(address.domain.as_deref())?;
        let not_found = || Error::LinkNotFound(address.code.clone());
        let code = Code::parse(&address.code).ok_or_else(not_found)?;
        let name_row = self.kernel.store.name_row(domain, &code).await?;
        name_row
            .filter(|name_row| name_row.workspace == workspace)
            .ok_or_else(not_found)
    }

    pub(crate) fn link_context<'a>(
        &'a self,
        policy: &'a Policy,
        workspace: WorkspaceId,
        domain: DomainId,
    ) -> LinkContext<'a> {
        LinkContext {
            workspace,
            domain,
            domains: &policy.domains,
            schemes: &self.kernel.config.schemes,
            now: self.kernel.now(),
        }
    }

    pub(crate) async fn hash_link_password(&self, changes: &mut LinkPatch) -> Result<()> {
        if let Patch::Set(NewPassword::Typed(password)) = &changes.password {
            let hash = self.accounts.hash_password(password.clone(), 1).await?;
            changes.password = Patch::Set(NewPassword::Hashed(hash));
        }
        Ok(())
    }

    /// Gives the links their current totals or, if the statistics cannot be read, the copies.
    pub(crate) async fn refresh_totals(&self, links: &mut [Link]) {
        let ids: Vec<LinkId> = links.iter().map(|link| link.id).collect();
        match self.kernel.clicks.totals(&ids).await {
            Ok(current) => {
                for link in links {
                    let totals = current.get(&link.id).copied().unwrap_or_default();
                    link.clicks = totals.clicks;
                    link.bots = totals.bots;
                }
            }
            Err(error) => {
                tracing::warn!(%error, "showing click totals that may lag");
                if let Err(error) = self.kernel.store.add_copied_totals(links).await {
                    tracing::warn!(%error, "showing links without their click totals");
                }
            }
        }
    }

    pub(crate) async fn with_current_totals(&self, mut link: Link) -> Link {
        self.refresh_totals(std::slice::from_mut(&mut link)).await;
        link
    }
}

pub(crate) fn refuse_deleted(link: &Link) -> Result<()> {
    link.deleted_at
        .map_or(Ok(()), |_| Err(Error::LinkDeleted(link.name.code.clone())))
}
