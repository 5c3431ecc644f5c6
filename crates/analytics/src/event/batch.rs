//! Clicks on their way to the store.

use super::click::ClickKey;
use super::clicks::Clicks;
use super::column::RowIndex;
use super::header_text::{HeaderText, TextId, Texts};
use super::hit::Owner;
use super::measurement::{Measurement, Measurements};

/// What arrived in a second at most, with every text that its clicks refer to.
#[derive(Default)]
pub(crate) struct Batch {
    pub clicks: Clicks,
    /// They are about clicks of this batch or of earlier ones.
    pub measurements: Vec<(ClickKey, Measurement)>,
    pub texts: Texts,
    /// When the last of it arrived, in milliseconds since 1970.
    pub last_at: i64,
}

/// Each process numbers its batches, and the store recognises a replay by the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchId {
    pub source: i64,
    pub number: i64,
}

impl Batch {
    pub(crate) fn events(&self) -> usize {
        self.clicks.len() + self.measurements.len()
    }

    /// Makes a batch of some of this one's clicks, with just the texts that they need.
    pub(crate) fn take(&self, rows: &[RowIndex]) -> Self {
        let clicks = self.clicks.take(rows);
        let texts = clicks
            .text_ids()
            .filter_map(|id| Some((id, self.texts.get(&id)?.clone())))
            .collect();
        Self {
            clicks,
            measurements: Vec::new(),
            texts,
            last_at: self.last_at,
        }
    }

    /// Returns whether any click was dropped.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(&Owner) -> bool) -> bool {
        let rows = Vec::from_iter(
            self.clicks
                .rows()
                .filter(|row| is_kept(&self.clicks.owner(*row))),
        );
        if rows.len() == self.clicks.len() {
            return false;
        }
        Self {
            clicks: self.clicks,
            texts: self.texts,
            ..
        } = self.take(&rows);
        true
    }

    pub(crate) fn joined(batches: &[Self]) -> Self {
        let mut joined = Self::default();
        for batch in batches {
            joined.append(batch.take(&Vec::from_iter(batch.clicks.rows())));
            joined.measurements.extend_from_slice(&batch.measurements);
        }
        joined
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.clicks.append(other.clicks);
        self.measurements.extend(other.measurements);
        self.texts.extend(other.texts);
        self.last_at = self.last_at.max(other.last_at);
    }

    /// Adds the batch's measurements to `unmatched`, and takes out of those each one that is about one of the batch's clicks.
    pub(crate) fn apply_measurements(&mut self, unmatched: &mut Measurements) {
        for (click, measurement) in self.measurements.drain(..) {
            unmatched.add(click, &measurement);
        }
        for row in self.clicks.rows() {
            if let Some(measurement) = unmatched.remove(self.clicks.key(row)) {
                self.clicks.measure(row, &measurement);
            }
        }
    }

    pub(crate) fn add_text(&mut self, header: &HeaderText) -> TextId {
        self.texts.insert(header.id, header.text.clone());
        header.id
    }

    pub(crate) fn user_agent(&self, row: RowIndex) -> Option<&str> {
        self.text(self.clicks.user_agents.get(row)?)
    }

    pub(crate) fn referrer(&self, row: RowIndex) -> Option<&str> {
        self.text(self.clicks.referrers.get(row)?)
    }

    /// Returns the rows in the order of their keys.
    pub(crate) fn rows_in_order(&self) -> Vec<RowIndex> {
        let mut rows = Vec::from_iter(self.clicks.rows());
        rows.sort_unstable_by_key(|row| self.clicks.key(*row));
        rows
    }

    fn text(&self, id: &TextId) -> Option<&str> {
        self.texts
            .get(id)
            .map(AsRef::as_ref)
            .filter(|text: &&str| !text.is_empty())
    }
}
