//! Registering domains, and which one a request means.

use hoplet_domain::{
    Domain, DomainId, DomainPatch, Invalid, PublicUrl, Refusal, Site, is_public_shortener, limits,
};
use hoplet_store::Lock;
use serde_json::json;

use super::room::Domains;
use crate::kernel::{Actor, Error, Permission, Result, Transaction, new_id};

impl Domains {
    /// Lists the domains on which the actor's workspace can make links.
    pub fn list(&self, actor: &Actor) -> Result<Vec<Domain>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let seen_from_here = |domain: &Domain| Domain {
            workspaces: domain.workspaces.as_ref().map(|_| vec![workspace]),
            ..domain.clone()
        };
        Ok(self
            .kernel
            .policy()
            .domains
            .all()
            .into_iter()
            .filter(|domain| domain.is_open_to(workspace))
            .map(seen_from_here)
            .collect())
    }

    pub fn list_all(&self, actor: &Actor) -> Result<Vec<Domain>> {
        actor.may(Permission::Administer)?;
        Ok(self
            .kernel
            .policy()
            .domains
            .all()
            .into_iter()
            .cloned()
            .collect())
    }

    /// `typed` is a host, which gets the public URL's scheme, or a URL with a port or a base path.
    /// Unless `patch` says otherwise, the domain is given to the actor's workspace.
    pub async fn add(&self, actor: &Actor, typed: &str, patch: DomainPatch) -> Result<Domain> {
        let workspace = actor.may(Permission::Administer)?;
        let url = self.parse(typed.trim())?;
        if is_public_shortener(url.host()) {
            return Err(public_shortener_refusal(url.host()).into());
        }
        let transaction = self.kernel.begin(Lock::Links).await?;
        let domains = self.kernel.store.domains(self.kernel.public_url()).await?;
        if domains.find(Some(url.host())).is_ok() {
            return Err(Error::Conflict(Refusal::DomainExists));
        }
        if domains.all().len() >= limits::DOMAINS {
            return Err(Error::LimitReached(Refusal::DomainLimit {
                limit: limits::DOMAINS,
            }));
        }
        let domain = domains.new_domain(DomainId(new_id()), url, workspace, self.kernel.now());
        self.put(transaction, actor, "domain.create", domain, patch)
            .await
    }

    pub async fn edit(&self, actor: &Actor, host: &str, patch: DomainPatch) -> Result<Domain> {
        actor.may(Permission::Administer)?;
        let transaction = self.kernel.begin(Lock::Links).await?;
        let domains = self.kernel.store.domains(self.kernel.public_url()).await?;
        let domain = domains
            .find(Some(host))
            .map_err(|_| Error::NotFound(Refusal::DomainNotFound))?
            .clone();
        self.put(transaction, actor, "domain.edit", domain, patch)
            .await
    }

    /// No name means the default domain.
    pub(crate) fn find(&self, typed: Option<&str>) -> Result<DomainId, Invalid> {
        self.kernel
            .policy()
            .domains
            .find(typed)
            .map(|domain| domain.id)
    }

    pub(crate) async fn put(
        &self,
        mut transaction: Transaction,
        actor: &Actor,
        action: &str,
        mut domain: Domain,
        patch: DomainPatch,
    ) -> Result<Domain> {
        domain.workspaces = patch.workspaces.applied_to(domain.workspaces);
        let mut workspace_names = Vec::new();
        if let Some(workspaces) = &domain.workspaces {
            Invalid::check_count(
                "workspaces",
                workspaces.len(),
                limits::WORKSPACES_PER_DOMAIN,
            )?;
            for id in workspaces {
                let unknown = || {
                    Invalid::new(
                        "workspaces",
                        Refusal::UnknownWorkspaceId {
                            given: id.0.to_string(),
                        },
                    )
                };
                workspace_names.push(
                    self.kernel
                        .store
                        .workspace(*id)
                        .await?
                        .ok_or_else(unknown)?
                        .name,
                );
            }
        }
        patch.interstitial.apply(&mut domain.interstitial, Ok)?;
        let before = std::mem::take(&mut domain.site);
        domain.site = before
            .clone()
            .patched(patch.site, &self.kernel.config.schemes)?;
        self.screen_site(&domain, &before)?;
        transaction.put_domain(&domain).await?;
        let workspaces = domain
            .workspaces
            .as_ref()
            .map(|ids| Vec::from_iter(ids.iter().map(|id| id.0.to_string())));
        let details = json!({"workspaces": workspaces, "workspaceNames": workspace_names, "interstitial": domain.interstitial, "site": domain.site});
        transaction.audit_globally(actor, action, domain.url.host(), details);
        transaction.commit().await?;
        Ok(domain)
    }

    fn screen_site(&self, domain: &Domain, before: &Site) -> Result<()> {
        // A new domain is not among the known ones yet, and can loop all the same.
        let policy = self.kernel.policy().with_domains([domain.clone()]);
        for (field, url) in domain
            .site
            .destinations()
            .filter(|new| before.destinations().all(|old| old != *new))
        {
            let is_loop = field != "notFoundUrl" && policy.domains.is_root(url);
            if let Some(refusal) = policy
                .refusal_for(url)
                .or(is_loop.then_some(Refusal::OwnFrontPage))
            {
                return Err(Error::DestinationRefused(Invalid::new(field, refusal)));
            }
        }
        Ok(())
    }

    pub(crate) fn parse(&self, typed: &str) -> Result<PublicUrl, Invalid> {
        let scheme = if self.kernel.public_url().is_https() {
            "https"
        } else {
            "http"
        };
        let url = if typed.contains("://") {
            typed.into()
        } else {
            format!("{scheme}://{typed}")
        };
        let is_plain = |host: &str| {
            host.len() <= limits::HOST_BYTES
                && host.split('.').all(|label| {
                    !label.is_empty()
                        && label
                            .bytes()
                            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
                })
        };
        let url = url.parse().ok().filter(|url: &PublicUrl| {
            is_plain(url.host()) && typed.len() < limits::FOLDED_CODE_BYTES
        });
        url.ok_or_else(|| Invalid::new("domain", Refusal::InvalidDomain))
    }
}

pub(crate) fn public_shortener_refusal(host: &str) -> Invalid {
    Invalid::new("domain", Refusal::PublicShortener { host: host.into() })
}
