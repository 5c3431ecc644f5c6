//! Rate limits, in a fixed amount of memory and without a lock.

use std::hash::{BuildHasher, Hash};
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use foldhash::quality::RandomState;
use hoplet_domain::{limits, subscriber};
use jiff::Timestamp;

use crate::{Error, Result};

const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);
const PASSWORD_PERIOD: Duration = Duration::from_mins(10);
/// A slot holds a tag above a time in microseconds.
const TIME_BITS: u32 = 48;
const TIME_MASK: u64 = (1 << TIME_BITS) - 1;
const SLOTS_PER_SET: usize = 4;

/// Zero is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimits {
    pub visits_per_minute: u32,
    pub misses_per_minute: u32,
    pub api_requests_per_minute: u32,
    pub reports_per_hour: u32,
    pub sign_ups_per_hour: u32,
    /// Wrong ones in ten minutes, from one address for one account or link.
    pub password_attempts: u32,
}

/// Where someone stands with a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub limit: u64,
    pub remaining: u64,
    /// Until the next attempt passes if none remains, and else until all of the limit is back.
    pub reset_seconds: u64,
}

pub(crate) struct Limiters {
    pub visits: Limiter,
    pub misses: Limiter,
    pub api: Limiter,
    pub reports: Limiter,
    pub sign_ups: Limiter,
    /// By address and target, by address, and by target.
    pub wrong_passwords: [Limiter; 3],
    /// Right ones too, which cost as much to check.
    pub passwords: Limiter,
}

impl Limiters {
    pub(crate) fn new(rates: RateLimits) -> Self {
        let passwords =
            |what, times| Limiter::new(what, rates.password_attempts.saturating_mul(times), PASSWORD_PERIOD);
        Self {
            visits: Limiter::new("visits", rates.visits_per_minute, MINUTE),
            misses: Limiter::new("visits to unknown codes", rates.misses_per_minute, MINUTE),
            api: Limiter::new("requests", rates.api_requests_per_minute, MINUTE),
            reports: Limiter::new("reports", rates.reports_per_hour, HOUR),
            sign_ups: Limiter::new("sign-ups", rates.sign_ups_per_hour, HOUR),
            wrong_passwords: [1, 10, 10].map(|times| passwords("wrong passwords", times)),
            passwords: passwords("passwords", 100),
        }
    }

    /// After too many misses even real links are refused, or a scan would find them by their answer.
    pub(crate) fn admit_visit(&self, address: IpAddr, now: Timestamp) -> Result<()> {
        let address = subscriber(address);
        self.misses.check(address, now)?;
        self.visits.take(address, now).map(drop)
    }
}

/// Each attempt adds its share of the period to a debt that time pays off, so a whole period's worth
/// can come at once. When a set of slots is full, the smallest debt is forgiven: a crowd can neither
/// lock anyone out nor push a heavy user off the books.
pub(crate) struct Limiter {
    what: &'static str,
    limit: u64,
    cost: u64,
    hasher: RandomState,
    sets: Box<[[AtomicU64; SLOTS_PER_SET]]>,
}

impl Limiter {
    fn new(what: &'static str, limit: u32, period: Duration) -> Self {
        let sets = if limit == 0 { 0 } else { limits::RATE_LIMIT_SLOTS / SLOTS_PER_SET };
        Self {
            what,
            limit: limit.into(),
            cost: (period.as_micros() as u64 / u64::from(limit.max(1))).max(1),
            hasher: RandomState::default(),
            sets: std::iter::repeat_with(Default::default).take(sets).collect(),
        }
    }

    /// Counts an attempt, or refuses it. `None` if there is no limit.
    pub(crate) fn take(&self, who: impl Hash, now: Timestamp) -> Result<Option<Allowance>> {
        let Some(debt) =
            self.update(who, now, |debt| Some(debt + self.cost).filter(|debt| *debt <= self.most_debt()))
        else {
            return Ok(None);
        };
        let left = self.most_debt() - self.refuse_at(debt)?;
        let reset_seconds = (self.most_debt() - left).div_ceil(1_000_000);
        Ok(Some(Allowance { limit: self.limit, remaining: left / self.cost, reset_seconds }))
    }

    /// Refuses like [`Self::take`], and counts nothing.
    pub(crate) fn check(&self, who: impl Hash, now: Timestamp) -> Result<()> {
        self.update(who, now, |_| None).map_or(Ok(()), |debt| self.refuse_at(debt).map(drop))
    }

    pub(crate) fn give_back(&self, who: impl Hash, now: Timestamp) {
        self.update(who, now, |debt| (debt > 0).then(|| debt.saturating_sub(self.cost)));
    }

    fn most_debt(&self) -> u64 {
        self.limit * self.cost
    }

    /// Gives the debt after one more attempt.
    fn refuse_at(&self, debt: u64) -> Result<u64> {
        match (debt + self.cost).saturating_sub(self.most_debt()) {
            0 => Ok(debt + self.cost),
            excess => {
                let allowance =
                    Allowance { limit: self.limit, remaining: 0, reset_seconds: excess.div_ceil(1_000_000) };
                Err(Error::TooMany(self.what, allowance))
            }
        }
    }

    /// Returns the debt as it was, or `None` if there is no limit.
    fn update(&self, who: impl Hash, now: Timestamp, change: impl Fn(u64) -> Option<u64>) -> Option<u64> {
        let hash = self.hasher.hash_one(who);
        let set = self.sets.get(hash as usize % (limits::RATE_LIMIT_SLOTS / SLOTS_PER_SET))?;
        let (tag, now) = (hash >> TIME_BITS | 1, now.as_microsecond() as u64);
        let is_ours = |slot: u64| slot >> TIME_BITS == tag;
        // A time in the past wraps round to far too much. Another thread's `now` may be a little later.
        let debt_in = |slot: u64| {
            let debt = slot.wrapping_sub(now) & TIME_MASK;
            if debt > 2 * self.most_debt() { 0 } else { debt }
        };
        loop {
            let slots = set.iter().map(|slot| (slot, slot.load(Ordering::Relaxed)));
            let (slot, seen) = slots.min_by_key(|(_, seen)| (!is_ours(*seen), debt_in(*seen)))?;
            let debt = if is_ours(seen) { debt_in(seen) } else { 0 };
            let Some(new) = change(debt).map(|debt| tag << TIME_BITS | (now + debt) & TIME_MASK) else {
                return Some(debt);
            };
            if slot.compare_exchange(seen, new, Ordering::Relaxed, Ordering::Relaxed).is_ok() {
                return Some(debt);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

    fn passing(limiter: &Limiter, who: u32, at: Timestamp) -> usize {
        (0..1_000).filter(|_| limiter.take(who, at).is_ok()).count()
    }

    #[test]
    fn a_period_s_worth_passes_at_once_and_time_brings_it_back() {
        let limiter = Limiter::new("things", 7, MINUTE);
        assert_eq!([NOW, NOW + MINUTE / 2, NOW + HOUR].map(|at| passing(&limiter, 1, at)), [7, 3, 7]);
        let Err(Error::TooMany(_, allowance)) = limiter.check(1u32, NOW + HOUR) else { panic!() };
        assert_eq!(allowance, Allowance { limit: 7, remaining: 0, reset_seconds: 9 });
        assert_eq!(passing(&Limiter::new("things", 0, MINUTE), 1, NOW), 1_000);
    }

    #[test]
    fn a_crowd_far_past_the_slots_neither_frees_a_heavy_user_nor_is_refused() {
        let limiter = Limiter::new("things", 100, MINUTE);
        assert_eq!(passing(&limiter, 0, NOW), 100);
        // One newcomer in 2^28 shares both the set and the tag.
        assert!((1..300_000u32).filter(|who| limiter.take(who, NOW).is_err()).count() < 3);
        assert_eq!(passing(&limiter, 0, NOW), 0);
    }

    #[test]
    fn threads_share_one_limit_exactly() {
        let limiter = Limiter::new("things", 2_500, MINUTE);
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
