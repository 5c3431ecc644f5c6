//! What the script on the destination page reports about a click.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use compact_str::{CompactString, format_compact};
use hoplet_domain::{Dimension, Invalid, LinkId, Refusal, limits};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::click::ClickKey;

const NETWORKS: [&str; 7] = [
    "bluetooth",
    "cellular",
    "ethernet",
    "mixed",
    "other",
    "wifi",
    "wimax",
];
const LONGEST_MILLISECONDS: u32 = limits::LONGEST_DURATION.as_millis() as u32;

/// This is stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Measurement {
    screen: Option<CompactString>,
    network: Option<CompactString>,
    /// Each part of the visit with the milliseconds for which it was in view, in the order of their numbers. A page that cannot
    /// know the time so far, as in a new tab, starts a new part. The list is empty until the visitor first leaves or hides a page.
    pub(crate) parts: SmallVec<[(u8, u32); 2]>,
    /// The visitor went on from the page on which they landed.
    pub(crate) went_on: bool,
}

/// Measurements that have not met their clicks, in the order of a segment.
#[derive(Default)]
pub(crate) struct Measurements(BTreeMap<(LinkId, i64, u32), Measurement>);

impl Measurement {
    pub(crate) const DIMENSIONS: [Dimension; 2] = [Dimension::Screen, Dimension::Network];

    /// Anyone can send a report for their own click, so no text of theirs is kept as it came.
    pub fn parse(
        screen: Option<&str>,
        network: Option<&str>,
        milliseconds: Option<u64>,
        went_on: bool,
    ) -> Result<Self, Invalid> {
        let screen = screen.map(|text| {
            parse_screen(text).ok_or_else(|| Invalid::new("screen", Refusal::InvalidScreenSize))
        });
        let first_part = milliseconds
            .map(|milliseconds| (0, milliseconds.min(LONGEST_MILLISECONDS.into()) as u32));
        Ok(Self {
            screen: screen.transpose()?,
            network: network
                .filter(|network| NETWORKS.contains(network))
                .map(CompactString::from),
            parts: SmallVec::from_iter(first_part),
            went_on,
        })
    }

    /// Makes a report that was just parsed one about this part of the visit.
    pub fn about_part(mut self, part: u8) -> Self {
        if let Some((number, _)) = self.parts.first_mut() {
            *number = part;
        }
        self
    }

    /// Reports may come twice or out of order, and the result is the same.
    pub(crate) fn merge(&mut self, other: &Self) {
        let least = |one: Option<CompactString>, other: &Option<CompactString>| {
            one.into_iter().chain(other.clone()).min()
        };
        self.screen = least(self.screen.take(), &other.screen);
        self.network = least(self.network.take(), &other.network);
        self.went_on |= other.went_on;
        for &(part, milliseconds) in &other.parts {
            match self
                .parts
                .binary_search_by_key(&part, |(number, _)| *number)
            {
                Ok(index) => self.parts[index].1 = self.parts[index].1.max(milliseconds),
                Err(index) => self.parts.insert(index, (part, milliseconds)),
            }
        }
    }

    /// Returns how long the site was in view.
    pub(crate) fn milliseconds(&self) -> Option<u32> {
        let sum = self
            .parts
            .iter()
            .map(|(_, milliseconds)| *milliseconds)
            .reduce(u32::saturating_add)?;
        Some(sum.min(LONGEST_MILLISECONDS))
    }

    pub(crate) fn value(&self, dimension: Dimension) -> Option<&str> {
        match dimension {
            Dimension::Screen => self.screen.as_deref(),
            Dimension::Network => self.network.as_deref(),
            _ => None,
        }
    }
}

impl Measurements {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn add(&mut self, click: ClickKey, measurement: &Measurement) {
        self.0
            .entry((click.link, click.at, click.nonce))
            .or_default()
            .merge(measurement);
    }

    pub(crate) fn remove(&mut self, click: ClickKey) -> Option<Measurement> {
        self.0.remove(&(click.link, click.at, click.nonce))
    }

    pub(crate) fn clicks(&self) -> impl Iterator<Item = ClickKey> {
        self.0
            .keys()
            .map(|&(link, at, nonce)| ClickKey { at, link, nonce })
    }

    pub(crate) fn of_links(
        &self,
        links: RangeInclusive<LinkId>,
    ) -> impl Iterator<Item = (ClickKey, &Measurement)> {
        let keys = (*links.start(), i64::MIN, u32::MIN)..=(*links.end(), i64::MAX, u32::MAX);
        self.0
            .range(keys)
            .map(|(&(link, at, nonce), measurement)| (ClickKey { at, link, nonce }, measurement))
    }
}

pub(crate) fn parse_screen(text: &str) -> Option<CompactString> {
    let (width, height) = text.split_once('x')?;
    Some(format_compact!(
        "{}x{}",
        width.parse::<u16>().ok()?,
        height.parse::<u16>().ok()?
    ))
}
