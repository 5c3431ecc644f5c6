//! Which links some clicks belong to.
//!
//! This is stored apart from the other columns, so that counting a link's clicks reads nothing else.

use hoplet_db::{Error, Result};
use hoplet_domain::{DomainId, LinkId, WorkspaceId};
use serde::{Deserialize, Serialize};

use super::codec;
use super::numbers::{bit_packed, differences};
use crate::Owner;
use crate::event::clicks::Clicks;

/// Each list has an entry for each stretch of clicks on one link. This is stored format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ClicksByLink {
    #[serde(with = "differences")]
    workspaces: Vec<i64>,
    #[serde(with = "differences")]
    domains: Vec<i64>,
    #[serde(with = "differences")]
    links: Vec<i64>,
    #[serde(with = "bit_packed")]
    visits: Vec<u32>,
    #[serde(with = "bit_packed")]
    bots: Vec<u32>,
}

impl ClicksByLink {
    pub(crate) fn of(clicks: &Clicks) -> Self {
        let mut by_link = Self::default();
        let mut rows = clicks.rows();
        for stretch in clicks.owners.chunk_by(|one, next| one == next) {
            let bots = rows
                .by_ref()
                .take(stretch.len())
                .filter(|row| clicks.is_bot(*row))
                .count();
            by_link.workspaces.push(stretch[0].workspace.0);
            by_link.domains.push(stretch[0].domain.0);
            by_link.links.push(stretch[0].link.0);
            by_link.visits.push(stretch.len() as u32);
            by_link.bots.push(bots as u32);
        }
        by_link
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        let by_link: Self = codec::decode(bytes)?;
        let lengths = [
            by_link.workspaces.len(),
            by_link.domains.len(),
            by_link.visits.len(),
            by_link.bots.len(),
        ];
        if lengths != [by_link.links.len(); 4] {
            return Err(Error::unreadable("a damaged list of links"));
        }
        Ok(by_link)
    }

    /// The ids are sorted in a segment, but not in a batch.
    pub(crate) fn links(&self) -> &[i64] {
        &self.links
    }

    /// The list must be that of a segment.
    pub(crate) fn entries_of(&self, link: LinkId) -> std::ops::Range<usize> {
        let start = self.links.partition_point(|other| *other < link.0);
        start
            ..start
                + self.links[start..]
                    .iter()
                    .take_while(|other| **other == link.0)
                    .count()
    }

    pub(crate) fn owner(&self, index: usize) -> Owner {
        Owner {
            workspace: WorkspaceId(self.workspaces[index]),
            domain: DomainId(self.domains[index]),
            link: LinkId(self.links[index]),
        }
    }

    /// This leaves the bots out.
    pub(crate) fn clicks(&self, index: usize) -> u64 {
        self.visits[index].saturating_sub(self.bots[index]).into()
    }

    /// Returns the owner of each click, if there are `rows` of them.
    pub(super) fn owners(&self, rows: usize) -> Option<Vec<Owner>> {
        if self
            .visits
            .iter()
            .map(|visits| *visits as usize)
            .sum::<usize>()
            != rows
        {
            return None;
        }
        let mut owners = Vec::with_capacity(rows);
        for (index, visits) in self.visits.iter().enumerate() {
            owners.extend(std::iter::repeat_n(self.owner(index), *visits as usize));
        }
        Some(owners)
    }
}
