//! One rate limit, in a fixed amount of memory and without a lock.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use foldhash::quality::FixedState;
use hoplet_domain::{Refusal, limits};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::{Allowance, Error, Result};

/// A slot holds a tag above a time in microseconds.
const TIME_BITS: u32 = 48;
const TIME_MASK: u64 = (1 << TIME_BITS) - 1;
const SLOTS_PER_SET: usize = 4;

/// Makes the refusal from the seconds until the next attempt.
pub(super) type RateRefusal = fn(u64) -> Refusal;

/// Each attempt adds its share of the period to a debt that time pays off, so a whole period's
/// worth can come at once. When a set of slots is full, the smallest debt is forgiven: a crowd can
/// neither lock anyone out nor push a heavy user off the books.
pub struct Limiter {
    refusal: RateRefusal,
    limit: u64,
    cost: u64,
    hasher: FixedState,
    /// Who was counted, or given an attempt back, since the other nodes were last told.
    unpublished: OnceLock<Mutex<Vec<(u64, bool)>>>,
    sets: Box<[[AtomicU64; SLOTS_PER_SET]]>,
}

impl Limiter {
    /// All nodes have the same `seed`. A `limit` of zero is no limit.
    pub(super) fn new(refusal: RateRefusal, limit: u32, period: Duration, seed: u64) -> Self {
        let sets = if limit == 0 {
            0
        } else {
            limits::RATE_LIMIT_SLOTS / SLOTS_PER_SET
        };
        Self {
            refusal,
            limit: limit.into(),
            cost: (period.as_micros() as u64 / u64::from(limit.max(1))).max(1),
            hasher: FixedState::with_seed(seed),
            unpublished: OnceLock::new(),
            sets: std::iter::repeat_with(Default::default)
                .take(sets)
                .collect(),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.limit > 0
    }

    /// Counts an attempt, or refuses it. `None` if there is no limit.
    pub fn take(&self, who: impl Hash, now: Timestamp) -> Result<Option<Allowance>> {
        let who = self.hasher.hash_one(who);
        let Some(debt) = self.update(who, now, |debt| {
            Some(debt + self.cost).filter(|debt| *debt <= self.debt_limit())
        }) else {
            return Ok(None);
        };
        let left = self.debt_limit() - self.refuse_at(debt)?;
        self.queue_for_publishing(who, false);
        let reset_seconds = (self.debt_limit() - left).div_ceil(1_000_000);
        Ok(Some(Allowance {
            limit: self.limit,
            remaining: left / self.cost,
            reset_seconds,
        }))
    }

    /// Counts an attempt, and returns how long it must wait for its turn. It is refused past
    /// `longest_wait`.
    pub(super) fn reserve(
        &self,
        who: impl Hash,
        now: Timestamp,
        longest_wait: Duration,
    ) -> Result<Duration> {
        let who = self.hasher.hash_one(who);
        let highest_debt = self.debt_limit() + longest_wait.as_micros() as u64;
        let add_attempt = |debt| Some(debt + self.cost).filter(|debt| *debt <= highest_debt);
        let Some(debt) = self.update(who, now, add_attempt) else {
            return Ok(Duration::ZERO);
        };
        if debt + self.cost > highest_debt {
            self.refuse_at(debt)?;
        }
        self.queue_for_publishing(who, false);
        Ok(Duration::from_micros(
            (debt + self.cost).saturating_sub(self.debt_limit()),
        ))
    }

    /// Refuses like [`Self::take`], and counts nothing.
    pub fn check(&self, who: impl Hash, now: Timestamp) -> Result<()> {
        self.update(self.hasher.hash_one(who), now, |_| None)
            .map_or(Ok(()), |debt| self.refuse_at(debt).map(drop))
    }

    pub fn give_back(&self, who: impl Hash, now: Timestamp) {
        let who = self.hasher.hash_one(who);
        if self
            .update(who, now, |debt| {
                (debt > 0).then(|| debt.saturating_sub(self.cost))
            })
            .is_some()
        {
            self.queue_for_publishing(who, true);
        }
    }

    /// From now on, attempts are kept for [`Self::take_unpublished`].
    pub(super) fn share(&self) {
        self.unpublished.get_or_init(Mutex::default);
    }

    /// Returns who was counted since the last call, and whether each attempt was given back.
    pub(super) fn take_unpublished(&self) -> Vec<(u64, bool)> {
        self.unpublished
            .get()
            .map(|unpublished| std::mem::take(&mut *unpublished.lock()))
            .unwrap_or_default()
    }

    /// Counts what another node has told.
    pub(super) fn add_from_other_node(&self, who: u64, is_given_back: bool, now: Timestamp) {
        self.update(who, now, |debt| {
            if is_given_back {
                return Some(debt.saturating_sub(self.cost));
            }
            Some((debt + self.cost).min(self.debt_limit()).max(debt))
        });
    }

    fn queue_for_publishing(&self, who: u64, is_given_back: bool) {
        if let Some(mut unpublished) = self
            .unpublished
            .get()
            .map(Mutex::lock)
            .filter(|unpublished| unpublished.len() < limits::GOSSIP_ATTEMPTS)
        {
            unpublished.push((who, is_given_back));
        }
    }

    fn debt_limit(&self) -> u64 {
        self.limit * self.cost
    }

    /// Gives the debt after one more attempt.
    fn refuse_at(&self, debt: u64) -> Result<u64> {
        match (debt + self.cost).saturating_sub(self.debt_limit()) {
            0 => Ok(debt + self.cost),
            excess => Err(self.refusal(Duration::from_micros(excess))),
        }
    }

    pub(super) fn refusal(&self, retry_after: Duration) -> Error {
        let reset_seconds = retry_after.as_micros().div_ceil(1_000_000) as u64;
        Error::TooMany(
            (self.refusal)(reset_seconds),
            Allowance {
                limit: self.limit,
                remaining: 0,
                reset_seconds,
            },
        )
    }

    /// Returns the debt as it was, or `None` if there is no limit.
    fn update(
        &self,
        hash: u64,
        now: Timestamp,
        change: impl Fn(u64) -> Option<u64>,
    ) -> Option<u64> {
        let set = self
            .sets
            .get(hash as usize % (limits::RATE_LIMIT_SLOTS / SLOTS_PER_SET))?;
        let tag = hash >> TIME_BITS | 1;
        let now = now.as_microsecond() as u64;
        let is_ours = |slot: u64| slot >> TIME_BITS == tag;
        // A time in the past wraps round to far too much. Another thread's `now` may be a little
        // later.
        let debt_in = |slot: u64| {
            let debt = slot.wrapping_sub(now) & TIME_MASK;
            if debt > 2 * self.debt_limit() {
                0
            } else {
                debt
            }
        };
        loop {
            let slots = set.iter().map(|slot| (slot, slot.load(Ordering::Relaxed)));
            let (slot, seen) = slots.min_by_key(|(_, seen)| (!is_ours(*seen), debt_in(*seen)))?;
            let debt = if is_ours(seen) { debt_in(seen) } else { 0 };
            let Some(new) = change(debt).map(|debt| tag << TIME_BITS | (now + debt) & TIME_MASK)
            else {
                return Some(debt);
            };
            if slot
                .compare_exchange(seen, new, Ordering::Relaxed, Ordering::Relaxed)
                .is_ok()
            {
                return Some(debt);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_mins(1);
    const HOUR: Duration = Duration::from_hours(1);

    const REFUSAL: RateRefusal = |seconds| Refusal::TooManyRequests { seconds };
    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

    fn passing(limiter: &Limiter, who: u32, at: Timestamp) -> usize {
        (0..1_000).filter(|_| limiter.take(who, at).is_ok()).count()
    }

    #[test]
    fn a_period_s_worth_passes_at_once_and_time_brings_it_back() {
        let limiter = Limiter::new(REFUSAL, 7, MINUTE, 1);
        assert_eq!(
            [NOW, NOW + MINUTE / 2, NOW + HOUR].map(|at| passing(&limiter, 1, at)),
            [7, 3, 7]
        );
        let Err(Error::TooMany(_, allowance)) = limiter.check(1u32, NOW + HOUR) else {
            panic!()
        };
        assert_eq!(
            allowance,
            Allowance {
                limit: 7,
                remaining: 0,
                reset_seconds: 9
            }
        );
        assert_eq!(passing(&Limiter::new(REFUSAL, 0, MINUTE, 1), 1, NOW), 1_000);
    }

    #[test]
    fn a_crowd_far_past_the_slots_neither_frees_a_heavy_user_nor_is_refused() {
        let limiter = Limiter::new(REFUSAL, 100, MINUTE, 1);
        assert_eq!(passing(&limiter, 0, NOW), 100);
        // One newcomer in 2^28 shares both the set and the tag.
        assert!(
            (1..300_000u32)
                .filter(|who| limiter.take(who, NOW).is_err())
                .count()
                < 3
        );
        assert_eq!(passing(&limiter, 0, NOW), 0);
    }

    #[test]
    fn attempts_past_the_limit_queue_up_to_the_longest_wait() {
        let limiter = Limiter::new(REFUSAL, 2, MINUTE, 1);
        let waits = [(); 5].map(|()| {
            limiter
                .reserve(1, NOW, MINUTE)
                .ok()
                .map(|wait| wait.as_secs())
        });
        assert_eq!(waits, [Some(0), Some(0), Some(30), Some(60), None]);
    }

    #[test]
    fn threads_share_one_limit_exactly() {
        let limiter = Limiter::new(REFUSAL, 2_500, MINUTE, 1);
        let passed: usize = std::thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(|| passing(&limiter, 1, NOW)))
                .map(|thread| thread.join().unwrap())
                .iter()
                .sum()
        });
        assert_eq!(passed, 2_500);
    }
}
