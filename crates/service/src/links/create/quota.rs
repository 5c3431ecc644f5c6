//! Charging new links to their key, their user and their workspace. It happens under the lock on
//! links and commits with them, so it is exact.

use std::collections::HashMap;

use hoplet_domain::{KeyId, Refusal};
use hoplet_redirect::Allowance;
use hoplet_store::{Quota, QuotaKind, Usage};
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::kernel::{Actor, Error, Permission, Result, Transaction};

/// The usage of the actors in one commit, as stored and as it is becoming.
#[derive(Default)]
pub(crate) struct Quotas {
    stored: HashMap<KeyId, Usage>,
    charged: HashMap<KeyId, Usage>,
    of_accounts: Vec<Quota>,
}

impl Quotas {
    pub(crate) async fn load(transaction: &mut Transaction, actors: &[Actor]) -> Result<Self> {
        let keys = Vec::from_iter(actors.iter().filter_map(Actor::key).map(|key| key.id));
        let stored = if keys.is_empty() {
            Vec::new()
        } else {
            transaction.key_usage(&keys).await?
        };
        let mut ids = Vec::new();
        for actor in actors {
            ids.extend([actor.user.0, actor.may(Permission::Identify)?.0]);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(Self {
            stored: stored.into_iter().collect(),
            charged: HashMap::new(),
            of_accounts: transaction.quotas_of(ids).await?,
        })
    }

    /// A link that one quota refuses is charged to none.
    pub(crate) fn charge(&mut self, actor: &Actor, now: Timestamp) -> Result<()> {
        let workspace = actor.may(Permission::Identify)?;
        let applies = |quota: &Quota| match quota.kind {
            QuotaKind::User => quota.id == actor.user.0,
            QuotaKind::Workspace | QuotaKind::DeletedWorkspace => quota.id == workspace.0,
        };
        for quota in self.of_accounts.iter().filter(|quota| applies(quota)) {
            let limit = quota.links_per_month;
            let refusal = match quota.kind {
                QuotaKind::User => Refusal::UserQuotaUsedUp { limit },
                QuotaKind::Workspace => Refusal::WorkspaceQuotaUsedUp { limit },
                QuotaKind::DeletedWorkspace => {
                    return Err(Error::NotFound(Refusal::WorkspaceNotFound));
                }
            };
            if quota.usage.links_at(now) >= limit {
                return Err(used_up(refusal, limit, now));
            }
        }
        self.charge_key(actor, now)?;
        for quota in self.of_accounts.iter_mut().filter(|quota| applies(quota)) {
            quota.usage.add_one(now);
        }
        Ok(())
    }

    fn charge_key(&mut self, actor: &Actor, now: Timestamp) -> Result<()> {
        let Some(key) = actor.key() else {
            return Ok(());
        };
        let stored = self
            .stored
            .get(&key.id)
            .ok_or(Error::Unauthenticated(Refusal::KeyRevoked))?;
        let usage = self.charged.entry(key.id).or_insert(*stored);
        if let Some(limit) = key.quota.filter(|quota| usage.links_at(now) >= *quota) {
            return Err(used_up(Refusal::QuotaUsedUp { limit }, limit, now));
        }
        usage.add_one(now);
        Ok(())
    }

    pub(crate) async fn store(self, transaction: &mut Transaction) -> Result<()> {
        for (key, usage) in self.charged {
            transaction.set_key_usage(key, usage).await?;
        }
        for quota in &self.of_accounts {
            transaction.set_quota_usage(quota).await?;
        }
        Ok(())
    }
}

fn used_up(refusal: Refusal, limit: u64, now: Timestamp) -> Error {
    let allowance = Allowance {
        limit,
        remaining: 0,
        reset_seconds: seconds_to_next_month(now),
    };
    Error::QuotaUsedUp(refusal, allowance)
}

fn seconds_to_next_month(now: Timestamp) -> u64 {
    let first = Offset::UTC
        .to_datetime(now)
        .date()
        .last_of_month()
        .tomorrow();
    let start = first
        .ok()
        .and_then(|day| Offset::UTC.to_timestamp(day.into()).ok())
        .unwrap_or(now);
    (start.as_second() - now.as_second()).unsigned_abs()
}
