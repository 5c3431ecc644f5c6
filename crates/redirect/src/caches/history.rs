//! The recent changes, by which a node judges what a replica or Redis tells it.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use hoplet_domain::{NameKey, limits};
use hoplet_store::FeedPosition;

pub(crate) struct ChangeHistory {
    /// Every change after the first of these is known. It is never empty.
    stamps: VecDeque<i64>,
    head: FeedPosition,
    /// The last change to each name, by its hash. It runs ahead of `head` for this node's own
    /// commits.
    changed: HashMap<u64, i64>,
    hasher: RandomState,
}

impl ChangeHistory {
    pub(crate) fn new(head: FeedPosition) -> Self {
        Self {
            stamps: [head.stamp].into(),
            head,
            changed: HashMap::default(),
            hasher: RandomState::default(),
        }
    }

    /// Whatever is read from the primary from now on is at least as new as this.
    pub(crate) fn head(&self) -> FeedPosition {
        self.head
    }

    /// Forgets the changes up to `head`, which cannot be told.
    pub(crate) fn restart(&mut self, head: FeedPosition) {
        self.stamps = [head.stamp].into();
        self.head = head;
        self.changed.retain(|_, number| *number > head.number);
    }

    /// `changes` follow the head without a gap.
    pub(crate) fn follow(&mut self, changes: &[(FeedPosition, NameKey)]) {
        for (position, key) in changes {
            self.note(key, position.number);
            self.stamps.push_back(position.stamp);
            self.head = *position;
        }
        let kept = limits::CHANGES_KEPT as usize;
        if self.stamps.len() > kept + kept / 10 {
            self.stamps.drain(..self.stamps.len() - kept);
            let first = self.first();
            self.changed.retain(|_, number| *number > first);
        }
    }

    pub(crate) fn note(&mut self, key: &NameKey, number: i64) {
        let last = self
            .changed
            .entry(self.hasher.hash_one(key))
            .or_insert(number);
        *last = number.max(*last);
    }

    /// Whether what was true of `key` at `read_at` is as new as all that this node knows.
    pub(crate) fn is_current_for(&self, key: &NameKey, read_at: FeedPosition) -> bool {
        let stamp = usize::try_from(read_at.number - self.first())
            .ok()
            .and_then(|index| self.stamps.get(index));
        stamp == Some(&read_at.stamp)
            && self
                .last_change(key)
                .is_none_or(|number| number <= read_at.number)
    }

    /// A replica may also be ahead of this node, where its stamp cannot be checked yet.
    pub(crate) fn is_replica_current_for(&self, key: &NameKey, read_at: FeedPosition) -> bool {
        self.is_current_for(key, read_at)
            || (read_at.number > self.head.number && self.last_change(key).is_none())
    }

    fn last_change(&self, key: &NameKey) -> Option<i64> {
        self.changed.get(&self.hasher.hash_one(key)).copied()
    }

    fn first(&self) -> i64 {
        self.head.number + 1 - self.stamps.len() as i64
    }
}

#[cfg(test)]
mod tests {
    use hoplet_domain::DomainId;

    use super::*;

    fn at(number: i64) -> FeedPosition {
        FeedPosition {
            number,
            stamp: number * 7,
        }
    }

    fn key(name: &str) -> NameKey {
        NameKey {
            domain: DomainId::DEFAULT,
            folded: name.into(),
        }
    }

    #[test]
    fn only_a_read_with_every_later_change_known_and_none_to_its_name_is_trusted() {
        let mut history = ChangeHistory::new(at(10));
        history.follow(&[(at(11), key("a")), (at(12), key("b"))]);
        history.note(&key("c"), 14);
        let trusted = |name| {
            Vec::from_iter((8..16).filter(|number| history.is_current_for(&key(name), at(*number))))
        };
        assert_eq!(
            ["a", "b", "c", "d"].map(trusted),
            [vec![11, 12], vec![12], vec![], vec![10, 11, 12]]
        );
        assert!(
            !history.is_current_for(
                &key("d"),
                FeedPosition {
                    number: 11,
                    stamp: 0
                }
            ),
            "from before a restore"
        );
        assert_eq!(
            ["c", "d"].map(|name| history.is_replica_current_for(&key(name), at(13))),
            [false, true]
        );
    }

    #[test]
    fn what_is_forgotten_is_not_vouched_for() {
        let mut history = ChangeHistory::new(at(0));
        let last = 2 * limits::CHANGES_KEPT;
        history.follow(&Vec::from_iter(
            (1..=last).map(|number| (at(number), key(&number.to_string()))),
        ));
        assert!(history.changed.len() <= limits::CHANGES_KEPT as usize);
        assert_eq!(
            [4, last - 4].map(|number| history.is_current_for(&key("5"), at(number))),
            [false, true]
        );
    }
}
