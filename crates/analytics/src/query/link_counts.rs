//! The clicks of each link in a report.

use std::cmp::Reverse;

use hoplet_domain::LinkId;

use super::summary::Counts;

#[derive(Debug, Default, PartialEq)]
pub struct LinkCounts {
    /// The links come in the order of their ids.
    pub clicks: Vec<(LinkId, u64)>,
    /// Some links are left out, or their clicks are estimated.
    pub is_approximate: bool,
}

impl LinkCounts {
    pub fn most_clicked(&self, most: usize) -> Self {
        let mut clicks = self.clicks.clone();
        clicks.sort_unstable_by_key(|(link, clicks)| (Reverse(*clicks), *link));
        clicks.truncate(most);
        clicks.sort_unstable();
        Self {
            is_approximate: self.is_approximate || clicks.len() < self.clicks.len(),
            clicks,
        }
    }

    pub(crate) fn new(counts: Counts<LinkId>, is_scaled: bool) -> Self {
        let is_approximate = is_scaled || !counts.is_whole();
        let mut clicks = Vec::from_iter(counts.into_values().filter(|(_, clicks)| *clicks > 0));
        clicks.sort_unstable();
        Self {
            clicks,
            is_approximate,
        }
    }
}
