//! The clicks that forms have led to on this node.

use hoplet_analytics::ClickKey;
use hoplet_domain::limits;
use jiff::Timestamp;
use quick_cache::sync::Cache;

/// Only a link with a click limit also has its receipts in the database, as any other must work
/// without a write.
pub(super) struct Receipts(Cache<ReceiptId, ClickKey>);

pub(super) type ReceiptId = [u8; 32];

impl Receipts {
    pub(super) fn new() -> Self {
        Self(Cache::new(limits::CACHED_RECEIPTS))
    }

    pub(super) fn get(&self, id: &ReceiptId, now: Timestamp) -> Option<ClickKey> {
        self.0
            .get(id)
            .filter(|click| !has_expired(click, now.as_millisecond()))
    }

    /// Returns the click that stands for this form, which is `click` unless another came first.
    pub(super) fn keep_first(&self, id: ReceiptId, click: ClickKey) -> ClickKey {
        self.0
            .remove_if(&id, |earlier| has_expired(earlier, click.at));
        let Ok(first) = self
            .0
            .get_or_insert_with(&id, || Ok::<_, std::convert::Infallible>(click));
        first
    }
}

fn has_expired(click: &ClickKey, now_milliseconds: i64) -> bool {
    now_milliseconds - click.at >= limits::RECEIPT_LIFETIME.as_millis() as i64
}
