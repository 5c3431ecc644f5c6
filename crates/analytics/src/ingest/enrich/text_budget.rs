//! A bound on the room that visitors' own texts take in the store.
//!
//! A user agent or a referrer is stored once, however many clicks have it. Only a new text costs
//! anything, so only new texts are charged. A click whose text is past the budget is stored without
//! it.

use std::hash::BuildHasher;
use std::net::IpAddr;

use foldhash::quality::RandomState;
use hoplet_domain::{limits, subscriber};
use quick_cache::unsync::Cache;

use crate::Hit;
use crate::event::header_text::HeaderText;

/// What a row and its index take beside the text.
const ROW_BYTES: usize = 64;
/// A value is stored again in each segment that has it. Up to this length, that is not charged.
const SHORT_VALUE_BYTES: usize = 40;

pub(super) struct TextBudget {
    /// It holds the hashes of the texts that are paid for, each with the number of the click until which that lasts.
    paid_until: Cache<u64, u64>,
    hasher: RandomState,
    clicks: u64,
    headers: Budget,
    /// The values of dimensions have a budget of their own, so that a flood of long headers leaves the statistics whole.
    values: Budget,
}

struct Budget {
    node: Balance,
    addresses: Cache<u128, Balance>,
    is_lifted: bool,
}

/// The bytes that were spent and have not yet been earned back.
#[derive(Clone, Copy, Default)]
struct Balance {
    spent: u64,
    /// The time is in seconds since 1970.
    updated_at: i64,
}

impl TextBudget {
    pub(super) fn new() -> Self {
        Self {
            paid_until: Cache::new(limits::KNOWN_TEXTS),
            hasher: RandomState::default(),
            clicks: 0,
            headers: Budget::new(),
            values: Budget::new(),
        }
    }

    pub(super) fn lift(&mut self) {
        self.headers.is_lifted = true;
        self.values.is_lifted = true;
    }

    pub(super) fn count_click(&mut self) {
        self.clicks += 1;
        self.headers.node.earn(limits::NEW_TEXT_BYTES_PER_CLICK);
        self.values.node.earn(limits::NEW_TEXT_BYTES_PER_CLICK);
    }

    /// Returns whether the hit may have the header.
    pub(super) fn pay_for_header(&mut self, hit: &Hit<'_>, header: &HeaderText) -> bool {
        let key = header.id.0 as u64;
        if self.paid_until.get(&key).is_some() {
            return true;
        }
        let is_paid = self.headers.spend(
            hit.visitor.address,
            (header.text.len() + ROW_BYTES) as u64,
            hit.at / 1_000,
        );
        if is_paid {
            self.paid_until.insert(key, u64::MAX);
        }
        is_paid
    }

    /// Returns whether the hit may have the value.
    pub(super) fn pay_for_value(&mut self, hit: &Hit<'_>, value: &str) -> bool {
        let key = self.hasher.hash_one(value);
        if self
            .paid_until
            .get(&key)
            .is_some_and(|last_click| self.clicks <= *last_click)
        {
            return true;
        }
        let is_paid = self.values.spend(
            hit.visitor.address,
            (value.len() + ROW_BYTES) as u64,
            hit.at / 1_000,
        );
        if is_paid {
            let last_click = if value.len() <= SHORT_VALUE_BYTES {
                u64::MAX
            } else {
                self.clicks + limits::CLICKS_PER_SEGMENT as u64
            };
            self.paid_until.insert(key, last_click);
        }
        is_paid
    }
}

impl Budget {
    fn new() -> Self {
        Self {
            node: Balance::default(),
            addresses: Cache::new(limits::TEXT_BUDGET_ADDRESSES),
            is_lifted: false,
        }
    }

    fn spend(&mut self, address: Option<IpAddr>, bytes: u64, now: i64) -> bool {
        if self.is_lifted {
            return true;
        }
        let key = address.map_or(0, subscriber);
        let mut own = self.addresses.get(&key).copied().unwrap_or_default();
        own.earn_by_waiting(now, limits::NEW_TEXT_BYTES_PER_SECOND_OF_ADDRESS);
        self.node
            .earn_by_waiting(now, limits::NEW_TEXT_BYTES_PER_SECOND_OF_NODE);
        if own.spent + bytes > limits::NEW_TEXT_BYTES_OF_ADDRESS
            || self.node.spent + bytes > limits::NEW_TEXT_BYTES_OF_NODE
        {
            return false;
        }
        own.spent += bytes;
        self.node.spent += bytes;
        self.addresses.insert(key, own);
        true
    }
}

impl Balance {
    fn earn(&mut self, bytes: u64) {
        self.spent = self.spent.saturating_sub(bytes);
    }

    fn earn_by_waiting(&mut self, now: i64, bytes_per_second: u64) {
        if now > self.updated_at {
            self.earn(now.abs_diff(self.updated_at) * bytes_per_second);
            self.updated_at = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use hoplet_domain::{DomainId, LinkId, WorkspaceId};

    use super::*;
    use crate::{Owner, Visitor};

    /// Sends the same values again for each of many segments, and returns whether all were kept.
    fn keeps_repeats(value_bytes: usize) -> bool {
        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(1),
            link: LinkId(1),
        };
        let hit = Hit::plain(owner, 1_800_000_000_000, 0, Visitor::default());
        let mut budget = TextBudget::new();
        (0..20 * limits::CLICKS_PER_SEGMENT).all(|click| {
            budget.count_click();
            budget.pay_for_value(&hit, &format!("{:value_bytes$}", click % 2_000))
        })
    }

    #[test]
    fn long_values_are_charged_for_each_segment_and_short_ones_once() {
        assert!(keeps_repeats(SHORT_VALUE_BYTES));
        assert!(!keeps_repeats(limits::UTM_VALUE_BYTES));
    }
}
