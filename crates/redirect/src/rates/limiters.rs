//! All the limits of a node, and what it tells other nodes of them.

use std::time::Duration;

use hoplet_domain::{Refusal, Requester, limits};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ceilings::Ceilings;
use super::limiter::RateRefusal;
use crate::{Limiter, MissLimits, PasswordLimits, Result};

const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);

/// Each is for one client. Zero is no limit.
#[derive(Clone, Copy, Debug)]
pub struct RateLimits {
    pub visits_per_minute: u32,
    pub misses_per_minute: u32,
    pub api_requests_per_minute: u32,
    pub reports_per_hour: u32,
    pub sign_ups_per_hour: u32,
    /// Wrong passwords in ten minutes, for one account or link.
    pub password_attempts: u32,
}

impl RateLimits {
    pub const NONE: Self = Self {
        visits_per_minute: 0,
        misses_per_minute: 0,
        api_requests_per_minute: 0,
        reports_per_hour: 0,
        sign_ups_per_hour: 0,
        password_attempts: 0,
    };
}

/// What one node has counted and tells the others.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attempt {
    limiter: u8,
    #[serde(with = "postcard::fixint::le")]
    who: u64,
    is_given_back: bool,
}

pub struct Limiters {
    pub visits: Limiter,
    pub api: Limiter,
    pub misses: MissLimits,
    pub reports: HourlyLimit,
    pub sign_ups: HourlyLimit,
    pub reset_requests: HourlyLimit,
    pub passwords: PasswordLimits,
}

/// A limit on something that anyone may do, and that makes a row.
pub struct HourlyLimit {
    by_client: Limiter,
    ceilings: Ceilings,
}

impl Limiters {
    /// All nodes have the same `seed`.
    pub fn new(rates: RateLimits, seed: u64) -> Self {
        Self {
            visits: Limiter::new(
                |seconds| Refusal::TooManyVisits { seconds },
                rates.visits_per_minute,
                MINUTE,
                seed,
            ),
            api: Limiter::new(
                |seconds| Refusal::TooManyRequests { seconds },
                rates.api_requests_per_minute,
                MINUTE,
                seed,
            ),
            misses: MissLimits::new(rates.misses_per_minute, seed),
            reports: HourlyLimit::new(
                |seconds| Refusal::TooManyReports { seconds },
                rates.reports_per_hour,
                seed,
            ),
            sign_ups: HourlyLimit::new(
                |seconds| Refusal::TooManySignUps { seconds },
                rates.sign_ups_per_hour,
                seed,
            ),
            reset_requests: HourlyLimit::new(
                |seconds| Refusal::TooManyRequests { seconds },
                rates.sign_ups_per_hour,
                seed,
            ),
            passwords: PasswordLimits::new(rates.password_attempts, seed),
        }
    }

    /// From now on, attempts are kept for [`Self::take_attempts`].
    pub(crate) fn share(&self) {
        for limiter in self.all() {
            limiter.share();
        }
    }

    pub(crate) fn take_attempts(&self) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for (index, limiter) in (0..).zip(self.all()) {
            for (who, is_given_back) in limiter.take_unpublished() {
                attempts.push(Attempt {
                    limiter: index,
                    who,
                    is_given_back,
                });
            }
        }
        attempts
    }

    pub(crate) fn add_attempts(&self, attempts: &[Attempt], now: Timestamp) {
        let limiters = self.all();
        for attempt in attempts {
            if let Some(limiter) = limiters.get(usize::from(attempt.limiter)) {
                limiter.add_from_other_node(attempt.who, attempt.is_given_back, now);
            }
        }
    }

    /// Nodes name a limiter to each other by its place in this list.
    fn all(&self) -> Vec<&Limiter> {
        let mut all = vec![&self.visits, &self.misses.by_client, &self.api];
        for hourly in [&self.reports, &self.sign_ups, &self.reset_requests] {
            all.push(&hourly.by_client);
            all.extend(hourly.ceilings.limiters());
        }
        all.extend(self.misses.shared_limiters());
        all.extend(self.passwords.limiters());
        all
    }
}

impl HourlyLimit {
    fn new(refusal: RateRefusal, limit: u32, seed: u64) -> Self {
        let limiter = |clients| Limiter::new(refusal, limit.saturating_mul(clients), HOUR, seed);
        Self {
            by_client: limiter(1),
            ceilings: Ceilings {
                by_address: limiter(limits::CLIENTS_PER_ADDRESS),
                by_proxy: limiter(limits::CLIENTS_PER_UNNAMED_PROXY),
            },
        }
    }

    pub fn take(&self, requester: Requester, now: Timestamp) -> Result<()> {
        self.take_own(requester, now)?;
        self.take_shared(requester, now)
    }

    pub fn take_own(&self, requester: Requester, now: Timestamp) -> Result<()> {
        self.by_client.take(requester, now)?;
        Ok(())
    }

    pub fn take_shared(&self, requester: Requester, now: Timestamp) -> Result<()> {
        self.ceilings.reserve(requester, now, Duration::ZERO)?;
        Ok(())
    }
}
