//! Keeping the guessing of passwords slow, without shutting out those who have not guessed wrong.

use std::hash::Hash;
use std::time::Duration;

use hoplet_domain::{PasswordHash, Refusal, Requester, limits};
use jiff::Timestamp;
use tokio::sync::Semaphore;

use super::Limiter;
use super::ceilings::Ceilings;
use super::limiter::RateRefusal;
use crate::{Error, Result};

const TOO_MANY: RateRefusal = |seconds| Refusal::TooManyPasswords { seconds };
const TOO_MANY_WRONG: RateRefusal = |seconds| Refusal::TooManyWrongPasswords { seconds };
const PERIOD: Duration = Duration::from_mins(10);

pub struct PasswordLimits {
    wrong_by_client: Limiter,
    wrong_ceilings: Ceilings,
    wrong_by_target: Limiter,
    /// Holds the targets that got a wrong guess within the period, and the clients and addresses
    /// that made it.
    has_guessed_wrong: Limiter,
    /// Right passwords cost as much to check as wrong ones.
    all_by_client: Limiter,
    all_ceilings: Ceilings,
    /// Holds the clients that a shared limit has refused at a target within the period.
    was_refused: Limiter,
    /// This allowance is for a client that tries again after such a refusal. A guesser with new
    /// headers each time never does.
    retries_by_target: Limiter,
    retry_ceilings: Ceilings,
    /// This room is for clients that have not guessed wrong and find their line full. A place is
    /// held only while its request is open, so a guesser cannot take them all by sending fast.
    waiting_room: Semaphore,
}

#[derive(Clone, Copy)]
pub struct PasswordAttempt<'a> {
    pub requester: Requester,
    /// It names the account or the link.
    pub name: &'a str,
    /// This is `None` if there is no such account, or it has no password.
    pub hash: Option<&'a PasswordHash>,
    /// A browser that has signed in with this password before shares no limit with anyone else.
    pub is_known_browser: bool,
}

/// An attempt that counts as wrong until it is shown to be right, so that guesses at once gain
/// nothing.
pub struct Reservation {
    pub wait: Duration,
    counts_against_ceilings: bool,
    counts_against_target: bool,
}

impl Reservation {
    fn outside_shared_limits(wait: Duration) -> Self {
        Self {
            wait,
            counts_against_ceilings: false,
            counts_against_target: false,
        }
    }
}

impl PasswordAttempt<'_> {
    /// The hash is part of it, so a new password starts with a clean count.
    fn target(&self) -> impl Hash {
        (self.name, self.hash.map(|hash| hash.0.as_str()))
    }

    fn client_at_target(&self) -> impl Hash {
        (self.requester, self.is_known_browser, self.target())
    }

    fn address_at_target(&self) -> impl Hash {
        (self.requester.site(), self.target())
    }
}

impl PasswordLimits {
    pub(super) fn new(attempts: u32, seed: u64) -> Self {
        let wrong =
            |times| Limiter::new(TOO_MANY_WRONG, attempts.saturating_mul(times), PERIOD, seed);
        let all_attempts = attempts.saturating_mul(limits::PASSWORDS_PER_WRONG_ONE);
        let all = |times| Limiter::new(TOO_MANY, all_attempts.saturating_mul(times), PERIOD, seed);
        Self {
            wrong_by_client: wrong(1),
            wrong_ceilings: Ceilings {
                by_address: wrong(limits::GUESSERS_PER_ADDRESS),
                by_proxy: wrong(limits::GUESSERS_PER_UNNAMED_PROXY),
            },
            wrong_by_target: wrong(limits::GUESSERS_PER_TARGET),
            has_guessed_wrong: Limiter::new(TOO_MANY_WRONG, attempts.min(1), PERIOD, seed),
            all_by_client: all(1),
            all_ceilings: Ceilings {
                by_address: all(limits::CLIENTS_PER_ADDRESS),
                by_proxy: all(limits::CLIENTS_PER_UNNAMED_PROXY),
            },
            was_refused: Limiter::new(TOO_MANY_WRONG, attempts.min(1), PERIOD, seed),
            retries_by_target: wrong(1),
            retry_ceilings: Ceilings {
                by_address: wrong(limits::GUESSERS_PER_ADDRESS),
                by_proxy: wrong(limits::GUESSERS_PER_UNNAMED_PROXY),
            },
            waiting_room: Semaphore::new(
                attempts.saturating_mul(limits::GUESSERS_IN_WAITING_ROOM) as usize
            ),
        }
    }

    /// Returns how long the attempt must wait before it may queue for a thread that hashes.
    pub fn admit(&self, attempt: PasswordAttempt<'_>, now: Timestamp) -> Result<Duration> {
        self.wrong_by_client
            .check(attempt.client_at_target(), now)?;
        self.all_by_client
            .take((attempt.requester, attempt.is_known_browser), now)?;
        if attempt.is_known_browser {
            return Ok(Duration::ZERO);
        }
        self.all_ceilings
            .reserve(attempt.requester, now, limits::LONGEST_PASSWORD_WAIT)
    }

    pub fn reserve(&self, attempt: PasswordAttempt<'_>, now: Timestamp) -> Result<Reservation> {
        self.wrong_by_client.take(attempt.client_at_target(), now)?;
        if attempt.is_known_browser {
            return Ok(Reservation::outside_shared_limits(Duration::ZERO));
        }
        let reservation = self.reserve_shared(attempt, now);
        if reservation.is_err() {
            self.wrong_by_client
                .give_back(attempt.client_at_target(), now);
            // Nothing is hashed, so refused guesses must not crowd out other people's passwords.
            self.all_ceilings.give_back(attempt.requester, now);
        }
        reservation
    }

    /// Gives an attempt that got `refusal` its turn all the same, if other clients were the cause.
    /// Any waiting is over when this returns.
    pub async fn wait_beside_line(
        &self,
        attempt: PasswordAttempt<'_>,
        refusal: Error,
        now: Timestamp,
    ) -> Result<Reservation> {
        let client = attempt.client_at_target();
        self.wrong_by_client.check(&client, now)?;
        self.all_by_client
            .check((attempt.requester, attempt.is_known_browser), now)?;

        let is_retry = self.was_refused.check(&client, now).is_err();
        if is_retry && self.take_retry(attempt, now).is_ok() {
            self.wrong_by_client.take(&client, now)?;
            return Ok(Reservation::outside_shared_limits(Duration::ZERO));
        }
        let is_innocent = self.has_guessed_wrong.check(&client, now).is_ok();
        if is_innocent && let Ok(_place) = self.waiting_room.try_acquire() {
            self.wrong_by_client.take(&client, now)?;
            let wait = limits::PASSWORD_WAITING_ROOM_TIME;
            tokio::time::sleep(wait).await;
            return Ok(Reservation::outside_shared_limits(wait));
        }
        // A refusal only means that the entry is there already.
        let _ = self.was_refused.take(&client, now);
        Err(refusal)
    }

    fn take_retry(&self, attempt: PasswordAttempt<'_>, now: Timestamp) -> Result<()> {
        self.retries_by_target.take(attempt.target(), now)?;
        self.retry_ceilings
            .reserve(attempt.requester, now, Duration::ZERO)?;
        Ok(())
    }

    pub fn count_right(
        &self,
        attempt: PasswordAttempt<'_>,
        reservation: &Reservation,
        now: Timestamp,
    ) {
        self.wrong_by_client
            .give_back(attempt.client_at_target(), now);
        if reservation.counts_against_ceilings {
            self.wrong_ceilings.give_back(attempt.requester, now);
        }
        if reservation.counts_against_target {
            self.wrong_by_target.give_back(attempt.target(), now);
        }
    }

    pub fn count_wrong(&self, attempt: PasswordAttempt<'_>, now: Timestamp) {
        // A refusal only means that the entry is there already.
        let _ = self.has_guessed_wrong.take(attempt.client_at_target(), now);
        let _ = self
            .has_guessed_wrong
            .take(attempt.address_at_target(), now);
        let _ = self.has_guessed_wrong.take(attempt.target(), now);
    }

    /// The answer to a wrong password that had to wait for its turn.
    pub fn refusal(&self, reservation: &Reservation) -> Error {
        self.wrong_by_client.refusal(reservation.wait)
    }

    fn reserve_shared(&self, attempt: PasswordAttempt<'_>, now: Timestamp) -> Result<Reservation> {
        if self.has_guessed_wrong.check(attempt.target(), now).is_ok() {
            // Guesses at other accounts and links never hold this one back.
            return Ok(Reservation {
                wait: Duration::ZERO,
                counts_against_ceilings: self
                    .wrong_ceilings
                    .reserve(attempt.requester, now, Duration::ZERO)
                    .is_ok(),
                counts_against_target: self.wrong_by_target.take(attempt.target(), now).is_ok(),
            });
        }
        let is_client_innocent = self
            .has_guessed_wrong
            .check(attempt.client_at_target(), now)
            .is_ok();
        let is_address_innocent = self
            .has_guessed_wrong
            .check(attempt.address_at_target(), now)
            .is_ok();
        // The places in the queue are kept for those who have not guessed wrong.
        let longest_wait = if is_client_innocent {
            limits::LONGEST_PASSWORD_WAIT
        } else {
            Duration::ZERO
        };
        let longest_proxy_wait = if is_address_innocent {
            longest_wait
        } else {
            Duration::ZERO
        };
        let wait = self.wrong_ceilings.reserve_each(
            attempt.requester,
            now,
            longest_wait,
            longest_proxy_wait,
        )?;
        if is_address_innocent {
            // The target's own limit never holds this address back.
            let counts_against_target = self.wrong_by_target.take(attempt.target(), now).is_ok();
            return Ok(Reservation {
                wait,
                counts_against_ceilings: true,
                counts_against_target,
            });
        }
        match self
            .wrong_by_target
            .reserve(attempt.target(), now, longest_wait)
        {
            Ok(target_wait) => Ok(Reservation {
                wait: wait.max(target_wait),
                counts_against_ceilings: true,
                counts_against_target: true,
            }),
            Err(refusal) => {
                self.wrong_ceilings.give_back(attempt.requester, now);
                Err(refusal)
            }
        }
    }

    pub(super) fn limiters(&self) -> Vec<&Limiter> {
        let mut limiters = vec![
            &self.wrong_by_client,
            &self.wrong_by_target,
            &self.has_guessed_wrong,
            &self.all_by_client,
            &self.was_refused,
            &self.retries_by_target,
        ];
        limiters.extend(self.wrong_ceilings.limiters());
        limiters.extend(self.all_ceilings.limiters());
        limiters.extend(self.retry_ceilings.limiters());
        limiters
    }
}
