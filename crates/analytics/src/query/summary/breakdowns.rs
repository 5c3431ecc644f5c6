//! The clicks of a summary by link, and by the values of each dimension.

use std::collections::BTreeMap;

use compact_str::CompactString;
use hoplet_db::Result;
use hoplet_domain::LinkId;
use serde::{Deserialize, Serialize};

use super::counts::{Counts, sorted_by_link};
use crate::encoding::{codec, row_format};

const FORMAT: u8 = 2;

/// This is stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Breakdowns {
    /// How many clicks these describe. Past retention, that is fewer than a quarter hour had.
    pub clicks: u64,
    #[serde(with = "sorted_by_link")]
    pub links: Counts<LinkId>,
    /// The keys are names, so a node keeps the dimensions that it does not know.
    values: BTreeMap<CompactString, Counts<String>>,
}

impl Breakdowns {
    pub(crate) fn encode(&self) -> Vec<u8> {
        codec::encode_as(FORMAT, self)
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        if bytes.first() != Some(&codec::FIRST_FORMAT) {
            return codec::decode_as(FORMAT, bytes);
        }
        let (clicks, links, by_index): (_, _, Vec<(usize, _)>) = codec::decode(bytes)?;
        let mut values = BTreeMap::new();
        for (index, counts) in by_index {
            values.insert(row_format::dimension_at(index)?.name().into(), counts);
        }
        Ok(Self {
            clicks,
            links,
            values,
        })
    }

    pub(crate) fn of(&mut self, dimension_name: &str) -> &mut Counts<String> {
        self.values.entry(dimension_name.into()).or_default()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.clicks += other.clicks;
        self.links.merge(other.links);
        for (name, counts) in other.values {
            self.values.entry(name).or_default().merge(counts);
        }
    }

    /// Returns the number of values in the longest breakdown.
    pub(crate) fn longest(&self) -> usize {
        self.values
            .values()
            .map(Counts::len)
            .fold(self.links.len(), usize::max)
    }

    pub(crate) fn cut_to(&mut self, most: usize) {
        self.links.cut_to(most);
        for counts in self.values.values_mut() {
            counts.cut_to(most);
        }
    }

    /// Estimates the breakdowns of a part of these clicks.
    pub(crate) fn scaled_to(&self, clicks: u64) -> Self {
        let values = self
            .values
            .iter()
            .map(|(name, counts)| (name.clone(), counts.scaled(clicks, self.clicks)));
        Self {
            clicks,
            links: self.links.scaled(clicks, self.clicks),
            values: values.collect(),
        }
    }
}
