//! Hashing and checking passwords, of accounts and of links: off the async threads, and throttled.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc};
use hoplet_domain::{Password, PasswordHash};
use hoplet_redirect::{PasswordAttempt, Reservation};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::sleep;

use super::password_hashers::in_slot;
use super::room::Accounts;
use crate::kernel::{Error, Result};

impl Accounts {
    /// It uses Argon2id at its recommended costs.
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
        let limits = &self.kernel.limiters.passwords;
        let (slot, reservation) = match self.wait_in_line(attempt).await {
            Err(Error::TooMany(refusal, allowance)) => {
                let refusal = hoplet_redirect::Error::TooMany(refusal, allowance);
                let reservation = limits
                    .wait_beside_line(attempt, refusal, self.kernel.now())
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
            limits.count_right(attempt, &reservation, self.kernel.now());
            return Ok(true);
        }
        limits.count_wrong(attempt, self.kernel.now());
        if !reservation.wait.is_zero() {
            return Err(limits.refusal(&reservation).into());
        }
        Ok(false)
    }

    async fn wait_in_line(
        &self,
        attempt: PasswordAttempt<'_>,
    ) -> Result<(OwnedSemaphorePermit, Reservation)> {
        let limits = &self.kernel.limiters.passwords;
        sleep(limits.admit(attempt, self.kernel.now())?).await;
        // With the slot first, a crowd that knows the password is never counted as wrong all at
        // once.
        let mut slot = self.hashers.slot().await?;
        let reservation = limits.reserve(attempt, self.kernel.now())?;
        if !reservation.wait.is_zero() {
            drop(slot);
            sleep(reservation.wait).await;
            slot = self.hashers.slot().await?;
        }
        Ok((slot, reservation))
    }
}
