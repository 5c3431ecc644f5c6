//! A bound on the room that visitors' own texts take in the store.
//!
//! A user agent or a referrer is stored once, however many clicks have it. Only a new text costs
//! anything, so only new texts are charged. A click whose text is past the budget is stored without
//! it.

use std::net::IpAddr;

use foldhash::HashMap;
use hoplet_domain::{limits, subscriber};
use quick_cache::unsync::Cache;

use crate::Dimension;
use crate::event::click::{Batch, Click};
use crate::event::detail::{Detail, DetailId, Details, InternedDetail};

/// The values that are cut from a header rather than chosen from a list.
const FREE_TEXT: [Dimension; 4] = [
    Dimension::Os,
    Dimension::Browser,
    Dimension::Language,
    Dimension::Referrer,
];
/// What a row and its index take beside the text.
const ROW_BYTES: usize = 64;

pub(crate) struct TextBudget {
    /// The details that are known to be stored already.
    stored: Cache<DetailId, ()>,
    headers: Budget,
    /// These have a budget of their own, so that a flood of long headers leaves the statistics
    /// whole.
    traits: Budget,
}

struct Budget {
    node: Balance,
    addresses: Cache<u128, Balance>,
}

/// The bytes that were spent and have not yet been earned back.
#[derive(Clone, Copy, Default)]
struct Balance {
    spent: u64,
    /// The time is in seconds since 1970.
    updated_at: i64,
}

impl TextBudget {
    pub(crate) fn new() -> Self {
        Self {
            stored: Cache::new(limits::KNOWN_TEXTS),
            headers: Budget::new(),
            traits: Budget::new(),
        }
    }

    /// `addresses` has one entry for each click of the batch.
    pub(crate) fn apply(
        &mut self,
        batch: &mut Batch,
        addresses: impl Iterator<Item = Option<IpAddr>>,
    ) {
        for budget in [&mut self.headers, &mut self.traits] {
            budget
                .node
                .earn(batch.clicks.len() as u64 * limits::NEW_TEXT_BYTES_PER_CLICK);
        }
        let mut unpaid = HashMap::default();
        for (id, detail) in &batch.details.0 {
            if has_free_text(detail) && self.stored.get(id).is_none() {
                unpaid.insert(*id, size_of_row(detail));
            }
        }
        let mut cut_clicks = 0;
        for ((_, click), address) in batch.clicks.iter_mut().zip(addresses) {
            if unpaid.is_empty() {
                break;
            }
            if self.charge(click, address, &mut unpaid, &mut batch.details) {
                cut_clicks += 1;
            }
        }
        batch.details.0.retain(|id, _| !unpaid.contains_key(id));
        metrics::counter!("hoplet_click_texts_omitted_total").increment(cut_clicks);
    }

    /// Pays for the click's new details, and takes out those that it cannot pay for. Returns
    /// whether there were any.
    fn charge(
        &mut self,
        click: &mut Click,
        address: Option<IpAddr>,
        unpaid: &mut HashMap<DetailId, u64>,
        details: &mut Details,
    ) -> bool {
        let now = click.at / 1_000;
        let mut may_keep = |budget: &mut Budget, id: DetailId| {
            let Some(&bytes) = unpaid.get(&id) else {
                return true;
            };
            if !budget.spend(address, bytes, now) {
                return false;
            }
            unpaid.remove(&id);
            self.stored.insert(id, ());
            true
        };
        let mut is_cut = false;
        for id in &mut click.traits {
            if !may_keep(&mut self.traits, *id) {
                let shortened = without_free_text(details.traits(*id));
                *id = details.add(&shortened);
                is_cut = true;
            }
        }
        for header in [&mut click.user_agent, &mut click.referrer] {
            if header.is_some_and(|id| !may_keep(&mut self.headers, id)) {
                *header = None;
                is_cut = true;
            }
        }
        is_cut
    }
}

impl Budget {
    fn new() -> Self {
        Self {
            node: Balance::default(),
            addresses: Cache::new(limits::TEXT_BUDGET_ADDRESSES),
        }
    }

    fn spend(&mut self, address: Option<IpAddr>, bytes: u64, now: i64) -> bool {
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

fn has_free_text(detail: &Detail) -> bool {
    match detail {
        Detail::Text(_) => true,
        Detail::Traits(values) => values
            .iter()
            .any(|(dimension, _)| FREE_TEXT.contains(dimension)),
    }
}

fn size_of_row(detail: &Detail) -> u64 {
    let text_bytes = match detail {
        Detail::Text(text) => text.len(),
        Detail::Traits(values) => values.iter().map(|(_, value)| value.len()).sum(),
    };
    (text_bytes + ROW_BYTES) as u64
}

fn without_free_text(values: &[(Dimension, String)]) -> InternedDetail {
    let listed = values
        .iter()
        .filter(|(dimension, _)| !FREE_TEXT.contains(dimension));
    InternedDetail::traits(listed.map(|(dimension, value)| (*dimension, Some(value.as_str()))))
}
