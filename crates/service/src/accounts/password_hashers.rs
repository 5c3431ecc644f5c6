//! The threads that hash passwords, of which only a few work at a time.

use std::sync::Arc;

use argon2::Params;
use argon2::password_hash::phc;
use hoplet_domain::{PasswordHash, limits};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::kernel::{Error, Result};

pub(super) struct Hashers(Arc<Semaphore>);

impl Hashers {
    pub(super) fn new() -> Self {
        Self(Arc::new(Semaphore::new(limits::CONCURRENT_HASHES)))
    }

    pub(super) async fn slot(&self) -> Result<OwnedSemaphorePermit> {
        let slot = timeout(limits::HASH_QUEUE_TIMEOUT, self.0.clone().acquire_owned()).await;
        slot.ok().and_then(Result::ok).ok_or(Error::Overloaded)
    }
}

/// The thread holds the slot, as it runs on when its request is dropped.
pub(super) async fn in_slot<T: Send + 'static>(
    slot: OwnedSemaphorePermit,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let thread = spawn_blocking(move || {
        let outcome = work();
        drop(slot);
        outcome
    });
    Ok(thread.await?)
}

/// Whether a hash from a file is one of ours. With other costs, each check could take any time and
/// memory.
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
