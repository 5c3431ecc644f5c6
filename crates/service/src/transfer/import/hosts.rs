//! Which domain each of a file's hosts comes to.

use std::collections::HashMap;

use hoplet_api_types::ImportSummary;
use hoplet_domain::{
    Domain, DomainId, DomainPatch, ImportNote, Invalid, Policy, Refusal, is_public_shortener,
};
use hoplet_formats::{Address, Source};
use percent_encoding::percent_decode_str;

use super::request::{ImportMode, ImportRequest};
use crate::domains::public_shortener_refusal;
use crate::kernel::{Actor, Permission, Result, new_id};
use crate::transfer::room::Transfer;

pub(super) struct Hosts {
    /// In a dry run and when verifying, it also has the domains that an import would add.
    pub policy: Policy,
    by_site: HashMap<String, DomainId>,
    chosen: Option<DomainId>,
}

impl Transfer {
    /// Tells the summary of the hosts that are new here, and of those that cannot be.
    pub(super) async fn prepare_hosts(
        &self,
        actor: &Actor,
        source: &Source,
        request: &ImportRequest,
        summary: &mut ImportSummary,
    ) -> Result<Hosts> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let chosen = request.domain.as_deref();
        let sites = chosen.map_or_else(
            || source.sites.iter().map(String::as_str).collect(),
            |domain| vec![domain],
        );
        let mut new_domains: Vec<Domain> = Vec::new();
        let mut hosts_of_sites = Vec::new();
        for site in sites {
            let url = self.domains.parse(site.trim())?;
            let host = url.host().to_owned();
            let is_known = self.domains.find(Some(&host)).is_ok()
                || new_domains.iter().any(|domain| domain.url.host() == host);
            if !is_known && is_public_shortener(&host) {
                if chosen.is_some() {
                    return Err(public_shortener_refusal(&host).into());
                }
                summary.notes.push(ImportNote::PublicShortener {
                    host,
                    site: self.kernel.public_url().to_string(),
                });
                continue;
            }
            if !is_known {
                new_domains.push(self.kernel.policy().domains.new_domain(
                    DomainId(new_id()),
                    url,
                    workspace,
                    self.kernel.now(),
                ));
            }
            hosts_of_sites.push((site, host));
        }
        if request.mode != ImportMode::Verify && !new_domains.is_empty() {
            summary.new_domains = new_domains
                .iter()
                .map(|domain| domain.url.host().to_owned())
                .collect();
            require_consent(actor, request, &summary.new_domains)?;
        }
        if request.mode == ImportMode::Import {
            for domain in new_domains.drain(..) {
                self.domains
                    .add(actor, &domain.url.to_string(), DomainPatch::default())
                    .await?;
            }
        }
        let policy = self.kernel.policy().with_domains(new_domains);
        let mut by_site = HashMap::new();
        for (site, host) in hosts_of_sites {
            by_site.insert(site.to_owned(), policy.domains.find(Some(&host))?.id);
        }
        let chosen = chosen.map(|site| by_site[site]);
        Ok(Hosts {
            policy,
            by_site,
            chosen,
        })
    }
}

fn require_consent(
    actor: &Actor,
    request: &ImportRequest,
    new_hosts: &[String],
) -> Result<(), Invalid> {
    if actor.may(Permission::Administer).is_err() {
        return Err(Invalid::new(
            "domain",
            Refusal::ImportOnUnknownDomain {
                given: new_hosts[0].clone(),
            },
        ));
    }
    if request.mode == ImportMode::Import && !request.may_add_domains {
        return Err(Invalid::new(
            "addDomains",
            Refusal::ImportAddsDomains {
                hosts: new_hosts.join(", "),
            },
        ));
    }
    Ok(())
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
        let own = site
            .as_ref()
            .and_then(|site| self.by_site.get(site))
            .filter(|_| self.chosen.is_none());
        let domain = self
            .policy
            .domains
            .get(own.copied().unwrap_or(self.usual()));
        let base =
            percent_decode_str(domain.url.base_path().trim_start_matches('/')).decode_utf8_lossy();
        match path
            .strip_prefix(&*base)
            .and_then(|rest| rest.strip_prefix('/'))
            .filter(|_| site.is_some())
        {
            Some(code) => Ok((domain, code)),
            None if base.is_empty() || own.is_none() => Ok((domain, path)),
            None => Err(Invalid::new(
                "alias",
                Refusal::ImportOutsideBasePath {
                    base: domain.url.to_string(),
                },
            )),
        }
    }
}
