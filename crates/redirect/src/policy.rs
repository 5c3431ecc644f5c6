//! Keeping the policy current, from the settings, the database and the threat files.

use std::sync::Arc;

use arc_swap::{ArcSwap, Guard};
use hoplet_db::Error;
use hoplet_domain::{
    Blocks, Domain, Domains, LinkId, Networks, Policy, PublicUrl, UrlList, UserId,
};
use hoplet_store::{BlockKind, Store};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Clone)]
pub struct PolicyConfig {
    pub public_url: PublicUrl,
    pub allowed_domains: UrlList,
    pub denied_domains: UrlList,
    pub denied_networks: Networks,
    /// The links of users who are not trusted show an interstitial.
    pub warn_of_untrusted: bool,
}

pub struct CurrentPolicy {
    current: ArcSwap<Policy>,
    rows: Mutex<PolicyRows>,
    /// The lock is held while reading, or a slow read could replace the result of a later one.
    config: tokio::sync::Mutex<PolicyConfig>,
}

/// The database's part of the policy. It is saved with the cache.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PolicyRows {
    domains: Vec<Domain>,
    /// Each block's kind and target.
    blocks: Vec<(String, String)>,
    untrusted_users: Vec<UserId>,
}

impl CurrentPolicy {
    pub(crate) async fn load(store: &Store, config: PolicyConfig) -> Result<Self> {
        Self::new(config.read(store).await?, config)
    }

    pub(crate) fn new(rows: PolicyRows, config: PolicyConfig) -> Result<Self> {
        let (domains, blocks) = config.apply_to(&rows)?;
        let policy = Policy {
            generation: 1,
            domains,
            blocks,
            allowed: Arc::new(config.allowed_domains.clone()),
            threats: Vec::new(),
        };
        Ok(Self {
            current: ArcSwap::from_pointee(policy),
            rows: rows.into(),
            config: config.into(),
        })
    }

    pub(crate) fn rows(&self) -> PolicyRows {
        self.rows.lock().clone()
    }

    /// The guard is cheap, and should be held only briefly.
    pub fn get(&self) -> Guard<Arc<Policy>> {
        self.current.load()
    }

    pub async fn reload(&self, store: &Store) -> Result<()> {
        let config = self.config.lock().await;
        let rows = config.read(store).await?;
        let (domains, blocks) = config.apply_to(&rows)?;
        *self.rows.lock() = rows;
        self.replace(|policy| Policy {
            domains: domains.clone(),
            blocks: blocks.clone(),
            ..policy
        });
        Ok(())
    }

    pub(crate) fn set_threats(&self, threats: &[Arc<UrlList>]) {
        self.replace(|policy| Policy {
            threats: threats.to_vec(),
            ..policy
        });
    }

    fn replace(&self, change: impl Fn(Policy) -> Policy) {
        self.current.rcu(|old| Policy {
            generation: old.generation + 1,
            ..change(Policy::clone(old))
        });
    }
}

impl PolicyConfig {
    async fn read(&self, store: &Store) -> Result<PolicyRows> {
        let blocks = store.blocked_targets().await?.into_iter();
        let mut untrusted_users = Vec::new();
        if self.warn_of_untrusted {
            untrusted_users = store.untrusted_users().await?;
        }
        Ok(PolicyRows {
            domains: store.domain_rows(&self.public_url).await?,
            blocks: blocks
                .map(|(kind, target)| (kind.as_str().into(), target))
                .collect(),
            untrusted_users,
        })
    }

    fn apply_to(&self, rows: &PolicyRows) -> Result<(Arc<Domains>, Arc<Blocks>)> {
        let mut blocks = Blocks {
            destinations: self.denied_domains.clone(),
            ..Blocks::default()
        };
        let mut networks = Vec::new();
        for (kind, target) in &rows.blocks {
            let id = || target.parse().map_err(Error::unreadable);
            match kind.parse().map_err(Error::unreadable)? {
                BlockKind::Link => {
                    blocks.links.insert(LinkId(id()?));
                }
                BlockKind::User => {
                    blocks.users.insert(UserId(id()?));
                }
                BlockKind::Domain => blocks.destinations.add_host(target),
                BlockKind::Network => networks.push(target.parse().map_err(Error::unreadable)?),
            }
        }
        blocks.networks = self.denied_networks.with(networks);
        blocks.untrusted_users.extend(&rows.untrusted_users);
        let domains = Domains::from_rows(rows.domains.clone(), &self.public_url);
        let domains = domains.ok_or_else(|| Error::unreadable("no default domain"))?;
        Ok((Arc::new(domains), Arc::new(blocks)))
    }
}
