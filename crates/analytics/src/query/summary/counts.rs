//! Clicks by value, in a bounded number of entries.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::Breakdown;

/// Clicks whose value is unknown are not held: they are whatever the total leaves over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Counts<Value: Eq + Hash> {
    entries: HashMap<Value, Entry>,
    /// The clicks of the entries that were cut.
    cut: u64,
    /// The most that any one value can have lost to cuts.
    slack: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Entry {
    clicks: u64,
    /// The part of the slack from cuts that this entry survived. If that is all of it, `clicks` is
    /// exact.
    spared: u64,
}

impl<Value: Eq + Hash> Default for Counts<Value> {
    fn default() -> Self {
        Self {
            entries: HashMap::default(),
            cut: 0,
            slack: 0,
        }
    }
}

impl<Value: Clone + Ord + Hash> Counts<Value> {
    pub(crate) fn add<Key>(&mut self, value: &Key, clicks: u64)
    where
        Key: Eq + Hash + ToOwned<Owned = Value> + ?Sized,
        Value: Borrow<Key>,
    {
        match self.entries.get_mut(value) {
            Some(entry) => entry.clicks += clicks,
            None => {
                self.entries
                    .insert(value.to_owned(), Entry { clicks, spared: 0 });
            }
        }
    }

    /// `None` is values that were left out for being the smallest.
    pub(crate) fn add_or_cut(&mut self, value: Option<Value>, clicks: u64) {
        match value {
            Some(value) => self.entries.entry(value).or_default().clicks += clicks,
            None => self.cut += clicks,
        }
    }

    pub(crate) fn remove<Key: Eq + Hash + ?Sized>(&mut self, value: &Key, clicks: u64)
    where
        Value: Borrow<Key>,
    {
        match self.entries.get_mut(value) {
            Some(entry) if entry.clicks > clicks => entry.clicks -= clicks,
            Some(_) => {
                self.entries.remove(value);
            }
            None => self.cut = self.cut.saturating_sub(clicks),
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (value, theirs) in other.entries {
            let ours = self.entries.entry(value).or_default();
            *ours = Entry {
                clicks: ours.clicks + theirs.clicks,
                spared: ours.spared + theirs.spared,
            };
        }
        self.cut += other.cut;
        self.slack += other.slack;
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether nothing was cut.
    pub(crate) fn is_whole(&self) -> bool {
        self.cut == 0 && self.slack == 0
    }

    /// The values come in no order.
    pub(crate) fn into_values(self) -> impl Iterator<Item = (Value, u64)> {
        self.entries
            .into_iter()
            .map(|(value, entry)| (value, entry.clicks))
    }

    /// Keeps the `most` largest entries.
    pub(crate) fn cut_to(&mut self, most: usize) {
        if self.entries.len() <= most {
            return;
        }
        let mut entries: Vec<_> = self.entries.drain().collect();
        let (_, (_, largest_cut), _) =
            entries.select_nth_unstable_by_key(most, |(_, entry)| Reverse(entry.clicks));
        let slack = largest_cut.clicks;
        self.slack += slack;
        self.cut += entries
            .drain(most..)
            .map(|(_, entry)| entry.clicks)
            .sum::<u64>();
        let spare = |(value, entry): (Value, Entry)| {
            (
                value,
                Entry {
                    spared: entry.spared + slack,
                    ..entry
                },
            )
        };
        self.entries.extend(entries.into_iter().map(spare));
    }

    /// The counts that `part` of `whole` clicks would have if they were like the rest.
    pub(crate) fn scaled(&self, part: u64, whole: u64) -> Self {
        let mut seen = 0;
        let mut given = 0;
        // Rounding the running sum, not each entry, makes the shares add up.
        let mut share = |clicks: u64| {
            seen += u128::from(clicks);
            let due = ((seen * u128::from(part) + u128::from(whole / 2)) / u128::from(whole.max(1)))
                as u64;
            due - std::mem::replace(&mut given, due)
        };
        let shares = self
            .ranked(usize::MAX)
            .into_iter()
            .map(|(value, entry)| (value.clone(), share(entry.clicks)));
        let entries = shares
            .filter(|(_, clicks)| *clicks > 0)
            .map(|(value, clicks)| (value, Entry { clicks, spared: 0 }));
        Self {
            entries: entries.collect(),
            cut: share(self.cut),
            slack: 0,
        }
    }

    /// The `most` largest values, and what else it takes to add up to `total`.
    pub(crate) fn breakdown(&self, total: u64, most: usize) -> Breakdown<Value> {
        let shown = self.ranked(most);
        let known = self.entries.values().map(|entry| entry.clicks).sum::<u64>() + self.cut;
        let is_doubtful =
            |(_, entry): &(&Value, Entry)| entry.spared < self.slack || entry.clicks < self.slack;
        Breakdown {
            values: shown
                .iter()
                .map(|(value, entry)| ((*value).clone(), entry.clicks))
                .collect(),
            unknown: total.saturating_sub(known),
            other: known - shown.iter().map(|(_, entry)| entry.clicks).sum::<u64>(),
            is_approximate: shown.iter().any(is_doubtful),
        }
    }

    /// Returns the `most` largest entries, the largest first.
    fn ranked(&self, most: usize) -> Vec<(&Value, Entry)> {
        let mut ranked: Vec<_> = self
            .entries
            .iter()
            .map(|(value, entry)| (value, *entry))
            .collect();
        if ranked.len() > most {
            ranked
                .select_nth_unstable_by_key(most, |(value, entry)| (Reverse(entry.clicks), *value));
            ranked.truncate(most);
        }
        ranked.sort_unstable_by_key(|(value, entry)| (Reverse(entry.clicks), *value));
        ranked
    }
}

/// Stores the counts of links in the order of their ids, which then take few bytes. This is for serde's `with`.
pub(super) mod sorted_by_link {
    use hoplet_domain::LinkId;
    use serde::Deserialize;
    use serde::Deserializer;
    use serde::Serialize;
    use serde::Serializer;

    use super::Counts;
    use super::Entry;

    /// This is stored format.
    #[derive(Serialize, Deserialize)]
    struct Stored {
        /// Each link has the difference of its id from the one before, and its clicks.
        entries: Vec<(u64, u64)>,
        /// It is empty if nothing was ever cut.
        spared: Vec<u64>,
        cut: u64,
        slack: u64,
    }

    pub(in super::super) fn serialize<S: Serializer>(
        counts: &Counts<LinkId>,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let mut entries = Vec::from_iter(
            counts
                .entries
                .iter()
                .map(|(link, entry)| (link.0 as u64, *entry)),
        );
        entries.sort_unstable_by_key(|(id, _)| *id);
        for index in (1..entries.len()).rev() {
            entries[index].0 -= entries[index - 1].0;
        }
        let spared = entries
            .iter()
            .map(|(_, entry)| entry.spared)
            .filter(|_| counts.slack > 0)
            .collect();
        let entries = entries
            .iter()
            .map(|(difference, entry)| (*difference, entry.clicks))
            .collect();
        Stored {
            entries,
            spared,
            cut: counts.cut,
            slack: counts.slack,
        }
        .serialize(output)
    }

    pub(in super::super) fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Counts<LinkId>, D::Error> {
        let Stored {
            entries,
            spared,
            cut,
            slack,
        } = Stored::deserialize(input)?;
        let mut id = 0u64;
        let entries = entries
            .into_iter()
            .enumerate()
            .map(|(index, (difference, clicks))| {
                id = id.wrapping_add(difference);
                let spared = spared.get(index).copied().unwrap_or_default();
                (LinkId(id as i64), Entry { clicks, spared })
            });
        Ok(Counts {
            entries: entries.collect(),
            cut,
            slack,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(entries: &[(char, u64)]) -> Counts<char> {
        let mut counts = Counts::default();
        for (value, clicks) in entries.iter() {
            counts.add(value, *clicks);
        }
        counts
    }

    #[test]
    fn a_cut_still_adds_up_and_says_when_it_may_show() {
        let mut total = counts(&[('a', 50), ('b', 9), ('c', 2), ('d', 1)]);
        total.cut_to(2);
        total.merge(counts(&[('a', 5), ('c', 20)]));

        let exact = Breakdown {
            values: vec![('a', 55)],
            unknown: 13,
            other: 32,
            is_approximate: false,
        };
        assert_eq!(total.breakdown(100, 1), exact);
        let doubtful = Breakdown {
            values: vec![('a', 55), ('c', 20)],
            unknown: 13,
            other: 12,
            is_approximate: true,
        };
        assert_eq!(total.breakdown(100, 2), doubtful);
    }

    #[test]
    fn scaled_counts_add_up_to_their_part() {
        let whole = counts(&[('a', 5), ('b', 1), ('c', 1), ('d', 1)]);
        for part in 0..=8 {
            assert_eq!(
                whole
                    .scaled(part, 8)
                    .breakdown(part, 10)
                    .values
                    .iter()
                    .map(|(_, clicks)| clicks)
                    .sum::<u64>(),
                part
            );
        }
    }
}
