//! Removing a domain, after its links have moved to another.

use hoplet_domain::{
    Domain, DomainId, DomainPatch, Invalid, Link, Name, Patch, Refusal, Site, is_reserved, limits,
    random_code,
};
use hoplet_store::{Lock, NameRow};
use serde_json::json;

use super::room::Operations;
use crate::kernel::{Actor, Permission, Result, Transaction};
use crate::links::isolate_refusal;

/// A removal that has been checked, and not yet carried out.
pub struct DomainRemoval {
    pub domain: Domain,
    pub target: Option<Domain>,
    /// How many links have a name on the domain, deleted ones too. Without a target, all are deleted ones.
    pub links: u64,
}

/// A short URL that a removal has replaced.
pub struct MovedAddress {
    pub from: String,
    pub to: String,
}

impl Operations {
    /// It reads every link, as no index leads from a domain to its links.
    pub async fn plan_domain_removal(
        &self,
        actor: &Actor,
        host: &str,
        move_to: Option<&str>,
    ) -> Result<DomainRemoval> {
        actor.may(Permission::Administer)?;
        let domains = self.kernel.store.domains(self.kernel.public_url()).await?;
        let domain = domains.find(Some(host))?.clone();
        let target = move_to
            .map(|host| domains.find(Some(host)).cloned())
            .transpose()?;
        if domain.id == DomainId::DEFAULT {
            return Err(Invalid::new("domain", Refusal::DefaultDomain).into());
        }
        if target.as_ref().is_some_and(|target| target.id == domain.id) {
            return Err(Invalid::new("--move-to", Refusal::MoveToSameDomain).into());
        }
        let mut links = 0;
        let mut cursor = Some(String::new());
        while let Some(page) = self.next_links_on(domain.id, &mut cursor).await? {
            for link in page {
                match &target {
                    Some(target) => target.require_open_to(link.workspace, "--move-to")?,
                    None => require_deleted(&link)?,
                }
                links += 1;
            }
        }
        Ok(DomainRemoval {
            domain,
            target,
            links,
        })
    }

    /// If it is cut short, the same removal does the rest. `tell` hears of each address once it has
    /// moved.
    pub async fn remove_domain(
        &self,
        actor: &Actor,
        removal: DomainRemoval,
        mut tell: impl FnMut(MovedAddress),
    ) -> Result<()> {
        let DomainRemoval { domain, target, .. } = removal;
        let for_nobody = DomainPatch {
            workspaces: Patch::Set(Vec::new()),
            ..DomainPatch::default()
        };
        let domain = self
            .domains
            .edit(actor, domain.url.host(), for_nobody)
            .await?;
        // After this time, no node makes another link on the domain.
        tokio::time::sleep(limits::FEED_LAG).await;

        let mut cursor = Some(String::new());
        while let Some(page) = self.next_links_on(domain.id, &mut cursor).await? {
            for links in page.chunks(limits::EDITS_PER_COMMIT) {
                let Some(target) = &target else {
                    self.sweep_deleted(links).await?;
                    continue;
                };
                for address in self.move_links(actor, links, domain.id, target.id).await? {
                    tell(address);
                }
            }
        }
        self.move_buttons(domain.id, target.map(|target| target.id))
            .await?;
        let removed = Domain {
            is_removed: true,
            site: Site::default(),
            ..domain
        };
        self.domains
            .put(
                self.kernel.begin(Lock::Links).await?,
                actor,
                "domain.remove",
                removed,
                DomainPatch::default(),
            )
            .await?;
        Ok(())
    }

    async fn next_links_on(
        &self,
        domain: DomainId,
        cursor: &mut Option<String>,
    ) -> Result<Option<Vec<Link>>> {
        let Some(last_code) = cursor.take() else {
            return Ok(None);
        };
        let (mut links, next) = self
            .kernel
            .store
            .links_after(&last_code, limits::PAGE_LINKS)
            .await?;
        *cursor = next;
        links.retain(|link| link.names().any(|name| name.domain == domain));
        Ok(Some(links))
    }

    /// Nobody can restore them onto a domain that is gone.
    async fn sweep_deleted(&self, links: &[Link]) -> Result<()> {
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        for seen in links {
            if let Some(link) = transaction.link(&seen.name).await? {
                require_deleted(&link)?;
                transaction
                    .leave_tombstone(&link, self.kernel.now())
                    .await?;
            }
        }
        transaction.commit().await
    }

    async fn move_links(
        &self,
        actor: &Actor,
        links: &[Link],
        from: DomainId,
        to: DomainId,
    ) -> Result<Vec<MovedAddress>> {
        let domains = self.kernel.policy().domains.clone();
        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let mut moved = Vec::new();
        for seen in links {
            let Some(before) = transaction.locked_link(&seen.name).await? else {
                continue;
            };
            let mut names: Vec<Name> = Vec::new();
            for name in before.names() {
                let mut new_name = name.clone();
                if name.domain == from {
                    new_name = self.name_on(to, name, &before, &mut transaction).await?;
                    let address = MovedAddress {
                        from: domains.short_url(name),
                        to: domains.short_url(&new_name),
                    };
                    transaction.audit_globally(
                        actor,
                        "link.move",
                        &address.from,
                        json!({"url": address.to}),
                    );
                    moved.push(address);
                }
                if names.iter().all(|earlier| {
                    (earlier.domain, &earlier.code) != (new_name.domain, &new_name.code)
                }) {
                    names.push(new_name);
                }
            }
            let mut after = before.clone();
            after.name = names.remove(0);
            after.options.aliases = names;
            transaction.rename_link(&before, &after).await?;
        }
        transaction.commit().await?;
        Ok(moved)
    }

    /// The same code on the other domain or, if that means something else there, a new one.
    async fn name_on(
        &self,
        domain: DomainId,
        name: &Name,
        link: &Link,
        transaction: &mut Transaction,
    ) -> Result<Name> {
        let mut wanted = Name {
            domain,
            ..name.clone()
        };
        loop {
            let name_rows = transaction
                .name_rows(&[wanted.key()])
                .await?
                .remove(&wanted.key())
                .unwrap_or_default();
            let overlaps = |name_row: &&NameRow| {
                name_row.name.code == wanted.code || name_row.name.any_case || wanted.any_case
            };
            match name_rows.iter().find(overlaps) {
                Some(name_row) if name_row.id == link.id => return Ok(name_row.name.clone()),
                None if self.may_have_name(link, &wanted).await? => return Ok(wanted),
                _ => {
                    wanted = Name {
                        domain,
                        code: random_code(rand::random()),
                        any_case: false,
                    }
                }
            }
        }
    }

    async fn may_have_name(&self, link: &Link, name: &Name) -> Result<bool> {
        let mut options = link.options.clone();
        options.aliases.clear();
        let checked = isolate_refusal(
            self.links
                .check_names(link.workspace, Some(name), None, &options)
                .await,
        )?;
        Ok(checked.is_ok() && !is_reserved(name.code.as_str(), name.domain))
    }
}

fn require_deleted(link: &Link) -> Result<()> {
    match link.deleted_at {
        Some(_) => Ok(()),
        None => Err(Invalid::new("domain", Refusal::DomainHasLinks).into()),
    }
}
