//! Slowing down a scan of the codes. Only a visit that needs the database is ever held back.

use std::hash::Hash;
use std::time::Duration;

use hoplet_domain::{Refusal, Requester, limits};
use jiff::Timestamp;
use tokio::sync::Semaphore;

use super::Limiter;
use super::ceilings::Ceilings;
use super::limiter::RateRefusal;
use crate::Result;

const MINUTE: Duration = Duration::from_mins(1);
const REFUSAL: RateRefusal = |seconds| Refusal::TooManyUnknownCodes { seconds };

pub struct MissLimits {
    pub(super) by_client: Limiter,
    ceilings: Ceilings,
    /// This queue is for visitors who were refused and have pressed the button. A scan that does
    /// not press it leaves this queue empty, even if it copies their address and headers.
    retries: Ceilings,
    /// A misprint or a missing icon counts once a minute, however many people ask for it.
    by_path: Limiter,
    /// This room is for those who find their line full. A place is held only while its visitor
    /// waits, so a scan cannot take them all by sending fast or by hanging up.
    waiting_room: Semaphore,
}

/// The right to look a code up in the database.
#[derive(Clone, Copy)]
pub enum Turn {
    /// Nothing has been counted yet.
    Free,
    /// It has been counted as a miss against the shared limits.
    Queued,
    /// It came through the waiting room, and nothing has been counted.
    Waited,
    /// It has been counted as a miss against the retries.
    Retry,
}

impl MissLimits {
    pub(super) fn new(limit: u32, seed: u64) -> Self {
        let limiter = |clients| Limiter::new(REFUSAL, limit.saturating_mul(clients), MINUTE, seed);
        Self {
            by_client: limiter(1),
            ceilings: Ceilings {
                by_address: limiter(limits::CLIENTS_PER_ADDRESS),
                by_proxy: limiter(limits::CLIENTS_PER_UNNAMED_PROXY),
            },
            retries: Ceilings {
                by_address: limiter(1),
                by_proxy: limiter(2),
            },
            by_path: Limiter::new(REFUSAL, limit.min(1), MINUTE, seed),
            waiting_room: Semaphore::new(limits::WAITING_ROOM_PLACES),
        }
    }

    /// A client with too many misses is refused for real codes too, or it could tell them by the
    /// answer. Other clients at a busy address wait in line.
    pub async fn wait_for_turn(
        &self,
        requester: Requester,
        is_retry: bool,
        now: Timestamp,
    ) -> Result<Turn> {
        let own_standing = self.by_client.check(requester, now);
        if own_standing.is_ok() && self.ceilings.have_room(requester, now) {
            return Ok(Turn::Free);
        }
        if is_retry {
            let wait = self
                .retries
                .reserve(requester, now, limits::LONGEST_LOOKUP_WAIT)?;
            tokio::time::sleep(wait).await;
            return Ok(Turn::Retry);
        }
        own_standing?;
        match self
            .ceilings
            .reserve(requester, now, limits::LONGEST_LOOKUP_WAIT)
        {
            Ok(wait) => {
                tokio::time::sleep(wait).await;
                Ok(Turn::Queued)
            }
            Err(refusal) => {
                let _place = self.waiting_room.try_acquire().map_err(|_| refusal)?;
                tokio::time::sleep(limits::LONGEST_LOOKUP_WAIT).await;
                Ok(Turn::Waited)
            }
        }
    }

    pub fn count_hit(&self, requester: Requester, turn: Turn, now: Timestamp) {
        match turn {
            Turn::Free | Turn::Waited => {}
            Turn::Queued => self.ceilings.give_back(requester, now),
            Turn::Retry => self.retries.give_back(requester, now),
        }
    }

    /// A miss that had to wait is answered with a refusal, which tells a polite crawler to slow
    /// down.
    pub fn count_miss(
        &self,
        requester: Requester,
        path: impl Hash,
        turn: Turn,
        now: Timestamp,
    ) -> Result<()> {
        if self.by_path.take(path, now).is_err() {
            self.count_hit(requester, turn, now);
            return Ok(());
        }
        // Look-ups that ran at once may overdraw the allowance, and are paid off before the next
        // one.
        let _ = self
            .by_client
            .reserve(requester, now, limits::LARGEST_MISS_OVERDRAFT);
        match turn {
            Turn::Free => {
                let _ = self
                    .ceilings
                    .reserve(requester, now, limits::LARGEST_MISS_OVERDRAFT);
                Ok(())
            }
            Turn::Queued | Turn::Waited => Err(self.by_client.refusal(Duration::from_secs(1))),
            Turn::Retry => Ok(()),
        }
    }

    pub(super) fn shared_limiters(&self) -> Vec<&Limiter> {
        [self.ceilings.limiters(), self.retries.limiters()].concat()
    }
}
