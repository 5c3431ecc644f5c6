//! Charging new links to their key. It happens under the lock on links and commits with them, so it is
//! exact.

use std::collections::HashMap;

use hoplet_domain::{KeyId, Refusal};
use hoplet_redirect::Allowance;
use hoplet_store::Usage;
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::kernel::{Actor, Error, Result, Transaction};

/// The usage of the keys in one commit, as stored and as it is becoming.
#[derive(Default)]
pub(crate) struct Quotas {
    stored: HashMap<KeyId, Usage>,
    charged: HashMap<KeyId, Usage>,
}

impl Quotas {
    pub(crate) async fn load(transaction: &mut Transaction, keys: &[KeyId]) -> Result<Self> {
        let stored = if keys.is_empty() {
            Vec::new()
        } else {
            transaction.key_usage(keys).await?
        };
        Ok(Self {
            stored: stored.into_iter().collect(),
            charged: HashMap::new(),
        })
    }

    pub(crate) fn charge(&mut self, actor: &Actor, now: Timestamp) -> Result<()> {
        let Some(key) = actor.key() else {
            return Ok(());
        };
        let stored = self
            .stored
            .get(&key.id)
            .ok_or(Error::Unauthenticated(Refusal::KeyRevoked))?;
        let usage = self.charged.entry(key.id).or_insert(*stored);
        if let Some(limit) = key.quota.filter(|quota| usage.links_at(now) >= *quota) {
            return Err(Error::QuotaUsedUp(Allowance {
                limit,
                remaining: 0,
                reset_seconds: seconds_to_next_month(now),
            }));
        }
        usage.add_one(now);
        Ok(())
    }

    pub(crate) async fn store(self, transaction: &mut Transaction) -> Result<()> {
        for (key, usage) in self.charged {
            transaction.set_key_usage(key, usage).await?;
        }
        Ok(())
    }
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
