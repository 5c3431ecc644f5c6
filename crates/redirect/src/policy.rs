//! Keeping the policy current, from the settings, the database and the threat files.

use std::sync::Arc;

use arc_swap::{ArcSwap, Guard};
use hoplet_db::Error;
use hoplet_domain::{Blocks, Domains, LinkId, Networks, Policy, PublicUrl, UrlList, UserId};
use hoplet_store::{BlockKind, Store};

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
    /// The lock is held while reading, or a slow read could replace the result of a later one.
    config: tokio::sync::Mutex<PolicyConfig>,
}

impl CurrentPolicy {
    pub(crate) async fn load(store: &Store, config: PolicyConfig) -> Result<Self> {
        let allowed = Arc::new(config.allowed_domains.clone());

        let (domains, blocks) = config.read(store).await?;
        let policy = Policy {
            generation: 1,
            domains,
            blocks,
            allowed,
            threats: Vec::new(),
        };
        Ok(Self {
            current: ArcSwap::from_pointee(policy),
            config: config.into(),
        })
    }

    /// The guard is cheap, and should be held only briefly.
    pub fn get(&self) -> Guard<Arc<Policy>> {
        self.current.load()
    }

    pub async fn reload(&self, store: &Store) -> Result<()> {
        let config = self.config.lock().await;
        let (domains, blocks) = config.read(store).await?;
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
    async fn read(&self, store: &Store) -> Result<(Arc<Domains>, Arc<Blocks>)> {
        let mut blocks = Blocks {
            destinations: self.denied_domains.clone(),
            ..Blocks::default()
        };
        let mut networks = Vec::new();
        for (kind, target) in store.blocked_targets().await? {
            let id = || target.parse().map_err(Error::unreadable);
            match kind {
                BlockKind::Link => {
                    blocks.links.insert(LinkId(id()?));
                }
                BlockKind::User => {
                    blocks.users.insert(UserId(id()?));
                }
                BlockKind::Domain => blocks.destinations.add_host(&target),
                BlockKind::Network => networks.push(target.parse().map_err(Error::unreadable)?),
            }
        }
        blocks.networks = self.denied_networks.with(networks);
        if self.warn_of_untrusted {
            blocks
                .untrusted_users
                .extend(store.untrusted_users().await?);
        }
        Ok((
            Arc::new(store.domains(&self.public_url).await?),
            Arc::new(blocks),
        ))
    }
}
