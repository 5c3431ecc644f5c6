//! Which domain each of a file's hosts comes to.

use std::collections::HashMap;

use hoplet_domain::{Domain, DomainId, Invalid, Policy};
use hoplet_formats::{Address, Source};
use percent_encoding::percent_decode_str;

use super::ImportMode;
use crate::access::Permission;
use crate::accounts::new_id;
use crate::{Actor, DomainChanges, Result, Service};

pub(super) struct Hosts {
    /// In a dry run and when verifying, it also has the domains that an import would add.
    pub policy: Policy,
    by_site: HashMap<String, DomainId>,
    chosen: Option<DomainId>,
}

impl Service {
    /// Also gives the hosts that are new here.
    pub(super) async fn prepare_hosts(
        &self,
        actor: &Actor,
        source: &Source,
        chosen: Option<&str>,
        mode: ImportMode,
    ) -> Result<(Hosts, Vec<String>)> {
        let sites =
            chosen.map_or_else(|| source.sites.iter().map(String::as_str).collect(), |domain| vec![domain]);
        let urls = sites.iter().map(|site| self.parse_domain(site.trim())).collect::<Result<Vec<_>, _>>()?;
        let (workspace, mut new) = (actor.may(Permission::ReadLinks)?, Vec::<Domain>::new());
        for url in &urls {
            if self.find_domain(Some(url.host())).is_err()
                && new.iter().all(|domain| domain.url.host() != url.host())
            {
                new.push(Domain::new(DomainId(new_id()), url.clone(), workspace, self.now()));
            }
        }
        let new_hosts = Vec::from_iter(
            new.iter().map(|domain| domain.url.host().to_owned()).filter(|_| mode != ImportMode::Verify),
        );
        if let Some(host) = new_hosts.first().filter(|_| actor.may(Permission::Administer).is_err()) {
            let advice = "ask an administrator to add it, or name one of yours with --domain";
            return Err(Invalid::new("domain", format!("{host} is not a domain here; {advice}")).into());
        }
        if mode == ImportMode::Import {
            for domain in new.drain(..) {
                self.add_domain(actor, &domain.url.to_string(), DomainChanges::default()).await?;
            }
        }
        let (policy, mut by_site) = (self.policy().with_domains(new), HashMap::new());
        for (site, url) in sites.into_iter().zip(urls) {
            by_site.insert(site.to_owned(), policy.domains.find(Some(url.host()))?.id);
        }
        let chosen = chosen.map(|site| by_site[site]);
        Ok((Hosts { policy, by_site, chosen }, new_hosts))
    }
}

impl Hosts {
    pub(super) fn usual(&self) -> DomainId {
        self.chosen.unwrap_or(DomainId::DEFAULT)
    }

    /// The domain, and the path without its base path.
    pub(super) fn locate<'a>(
        &self,
        Address { site, path, .. }: &'a Address,
    ) -> Result<(&Domain, &'a str), Invalid> {
        let own = site.as_ref().and_then(|site| self.by_site.get(site)).filter(|_| self.chosen.is_none());
        let domain = self.policy.domains.get(own.copied().unwrap_or(self.usual()));
        let base = percent_decode_str(domain.url.base_path().trim_start_matches('/')).decode_utf8_lossy();
        match path.strip_prefix(&*base).and_then(|rest| rest.strip_prefix('/')).filter(|_| site.is_some()) {
            Some(code) => Ok((domain, code)),
            None if base.is_empty() || own.is_none() => Ok((domain, path)),
            None => Err(Invalid::new(
                "alias",
                format!("is not under {}/; with --domain it would be put there", domain.url),
            )),
        }
    }
}
