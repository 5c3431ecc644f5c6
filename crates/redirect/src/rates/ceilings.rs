//! The limits that several clients share, which hold back whoever poses as many.

use std::time::Duration;

use hoplet_domain::Requester;
use jiff::Timestamp;

use super::Limiter;
use crate::Result;

pub(super) struct Ceilings {
    pub by_address: Limiter,
    /// All claimed addresses share one allowance, as a client may have made them up.
    pub by_proxy: Limiter,
}

impl Ceilings {
    pub(super) fn have_room(&self, requester: Requester, now: Timestamp) -> bool {
        self.by_address.check(requester.network, now).is_ok()
            && (!requester.is_address_claimed || self.by_proxy.check((), now).is_ok())
    }

    /// Counts an attempt, and returns how long it must wait for its turn.
    pub(super) fn reserve(
        &self,
        requester: Requester,
        now: Timestamp,
        longest_wait: Duration,
    ) -> Result<Duration> {
        self.reserve_each(requester, now, longest_wait, longest_wait)
    }

    pub(super) fn reserve_each(
        &self,
        requester: Requester,
        now: Timestamp,
        longest_address_wait: Duration,
        longest_proxy_wait: Duration,
    ) -> Result<Duration> {
        let address_wait = self
            .by_address
            .reserve(requester.network, now, longest_address_wait)?;
        if !requester.is_address_claimed {
            return Ok(address_wait);
        }
        match self.by_proxy.reserve((), now, longest_proxy_wait) {
            Ok(proxy_wait) => Ok(address_wait.max(proxy_wait)),
            Err(refusal) => {
                self.by_address.give_back(requester.network, now);
                Err(refusal)
            }
        }
    }

    pub(super) fn give_back(&self, requester: Requester, now: Timestamp) {
        self.by_address.give_back(requester.network, now);
        if requester.is_address_claimed {
            self.by_proxy.give_back((), now);
        }
    }

    pub(super) fn limiters(&self) -> [&Limiter; 2] {
        [&self.by_address, &self.by_proxy]
    }
}
