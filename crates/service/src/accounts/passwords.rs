//! Hashing and checking passwords, of accounts and of links: off the async threads, and throttled.

use std::sync::Arc;

use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc};
use argon2::{Argon2, Params};
use hoplet_domain::{Password, PasswordHash, limits};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::rates::{PasswordAttempt, Reservation};
use crate::{Error, Result, Service};

pub(crate) struct Hashers(Arc<Semaphore>);

impl Hashers {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Semaphore::new(limits::CONCURRENT_HASHES)))
    }

    async fn slot(&self) -> Result<OwnedSemaphorePermit> {
        let slot = timeout(limits::HASH_QUEUE_TIMEOUT, self.0.clone().acquire_owned()).await;
        slot.ok().and_then(Result::ok).ok_or(Error::Overloaded)
    }
}

impl Service {
    /// With Argon2id at its recommended costs.
    pub(crate) async fn hash_password(
        &self,
        password: Password,
        fewest_chars: usize,
    ) -> Result<PasswordHash> {
        password.check(fewest_chars)?;
        let hash = move || Argon2::default().hash_password(password.as_bytes());
        let hash = in_slot(self.hashers.slot().await?, hash).await?;
        hash.map(|hash| PasswordHash(hash.to_string()))
            .map_err(Error::internal)
    }

    /// Without a hash it takes just as long, and says no.
    pub(crate) async fn verify_password(
        &self,
        password: Password,
        attempt: PasswordAttempt<'_>,
    ) -> Result<bool> {
        let limits = &self.limiters.passwords;
        let (slot, reservation) = match self.wait_in_line(attempt).await {
            Err(refusal @ Error::TooMany(..)) => {
                let reservation = limits
                    .wait_beside_line(attempt, refusal, self.now())
                    .await?;
                (self.hashers.slot().await?, reservation)
            }
            outcome => outcome?,
        };

        let hash = attempt.hash.cloned();
        let verify = move || match hash.and_then(|hash| phc::PasswordHash::new(&hash.0).ok()) {
            Some(hash) => Argon2::default()
                .verify_password(password.as_bytes(), &hash)
                .is_ok(),
            None => std::hint::black_box(Argon2::default().hash_password(password.as_bytes()))
                .is_ok_and(|_| false),
        };
        if in_slot(slot, verify).await? {
            limits.count_right(attempt, &reservation, self.now());
            return Ok(true);
        }
        limits.count_wrong(attempt, self.now());
        if !reservation.wait.is_zero() {
            return Err(limits.refusal(&reservation));
        }
        Ok(false)
    }

    async fn wait_in_line(
        &self,
        attempt: PasswordAttempt<'_>,
    ) -> Result<(OwnedSemaphorePermit, Reservation)> {
        let limits = &self.limiters.passwords;
        sleep(limits.admit(attempt, self.now())?).await;
        // With the slot first, a crowd that knows the password is never counted as wrong all at once.
        let mut slot = self.hashers.slot().await?;
        let reservation = limits.reserve(attempt, self.now())?;
        if !reservation.wait.is_zero() {
            drop(slot);
            sleep(reservation.wait).await;
            slot = self.hashers.slot().await?;
        }
        Ok((slot, reservation))
    }
}

/// Whether a hash from a file is one of ours. With other costs, each check could take any time and memory.
pub(crate) fn has_usual_costs(hash: &PasswordHash) -> bool {
    let usual = Params::default();
    let costs = phc::PasswordHash::new(&hash.0)
        .ok()
        .and_then(|hash| Params::try_from(&hash).ok());
    hash.0.len() <= limits::PASSWORD_CHARS
        && costs.is_some_and(|costs| {
            (costs.m_cost(), costs.t_cost(), costs.p_cost())
                == (usual.m_cost(), usual.t_cost(), usual.p_cost())
        })
}

/// The thread holds the slot, as it runs on when its request is dropped.
async fn in_slot<T: Send + 'static>(
    slot: OwnedSemaphorePermit,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    spawn_blocking(move || (work(), slot).0)
        .await
        .map_err(Error::from)
}
