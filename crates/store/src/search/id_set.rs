//! Link ids as bits. Links that are made together have ids in a row, so one number holds many of
//! them.

use std::collections::BTreeMap;

use hoplet_domain::LinkId;

/// A range uses all the bits of a `BIGINT` but its sign, which MySQL's operators do not keep. It is
/// stored format.
const IDS_PER_RANGE: i64 = 63;

/// The members of each range.
#[derive(Default)]
pub(crate) struct IdSet(BTreeMap<i64, i64>);

/// Returns the id's range, and its bit there.
pub(crate) fn place_of(LinkId(id): LinkId) -> (i64, i64) {
    (id / IDS_PER_RANGE, 1 << (id % IDS_PER_RANGE))
}

impl IdSet {
    pub(crate) fn add(&mut self, places: impl IntoIterator<Item = (i64, i64)>) {
        for (id_range, members) in places {
            *self.0.entry(id_range).or_default() |= members;
        }
    }

    pub(crate) fn intersection(mut self, other: &Self) -> Self {
        self.0.retain(|id_range, members| {
            *members &= other.0.get(id_range).unwrap_or(&0);
            *members != 0
        });
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.0
            .values()
            .map(|members| members.count_ones() as usize)
            .sum()
    }

    pub(crate) fn into_ids(self) -> impl Iterator<Item = i64> {
        self.0.into_iter().flat_map(|(id_range, members)| {
            (0..IDS_PER_RANGE)
                .filter(move |bit| members >> bit & 1 == 1)
                .map(move |bit| id_range * IDS_PER_RANGE + bit)
        })
    }
}
