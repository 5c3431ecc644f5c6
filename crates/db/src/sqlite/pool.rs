//! Connections to one file, and running work on them off the async threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;

use super::file::File;
use super::opening::{self, Opened};
use crate::{Error, Result};

const STEPS_BETWEEN_CHECKS: i32 = 10_000;

/// The last connection to close folds the log into the file. Two that close at once each leave that
/// to the other.
static CLOSING: Mutex<()> = Mutex::new(());

#[derive(Clone)]
pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    file: File,
    cache_kib: u32,
    size: u32,
    slots: Arc<Semaphore>,
    idle: Mutex<Vec<Opened>>,
}

/// Dropping it rolls back. If that is in the middle of some work, the work is interrupted first.
pub(crate) struct Lease {
    /// It is `None` while a blocking thread has the connection.
    held: Option<Box<Held>>,
    /// SQLite's own interrupt is forgotten if it comes between two statements.
    is_abandoned: Arc<AtomicBool>,
}

struct Held {
    /// Taken only by `drop`.
    opened: Option<Opened>,
    /// `None` if the connection is to be closed after this use.
    pool: Option<Pool>,
    _slot: OwnedSemaphorePermit,
}

impl Pool {
    pub(crate) fn new(file: File, size: u32, cache_kib: u32) -> Self {
        let slots = Arc::new(Semaphore::new(size as usize));
        Self(Arc::new(Shared {
            file,
            cache_kib,
            size,
            slots,
            idle: Mutex::default(),
        }))
    }

    pub(crate) async fn acquire(&self) -> Result<Lease> {
        let slot = self
            .0
            .slots
            .clone()
            .acquire_owned()
            .await
            .map_err(|_| Error::TimedOut)?;
        let idle = self.0.idle.lock().pop();
        let shared = self.0.clone();
        let mut opened = match idle {
            Some(opened) => opened,
            None => spawn_blocking(move || opening::open(&shared.file, shared.cache_kib))
                .await
                .map_err(Error::unreadable)??,
        };
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let seen = is_abandoned.clone();
        opened.connection.progress_handler(
            STEPS_BETWEEN_CHECKS,
            Some(move || seen.load(Ordering::Relaxed)),
        )?;
        let held = Held {
            opened: Some(opened),
            pool: Some(self.clone()),
            _slot: slot,
        };
        Ok(Lease {
            held: Some(held.into()),
            is_abandoned,
        })
    }

    pub(crate) async fn close(&self) {
        let _all_returned = self.0.slots.acquire_many(self.0.size).await;
        self.0.slots.close();
        let idle = std::mem::take(&mut *self.0.idle.lock());
        let closing = spawn_blocking(|| {
            let _turn = CLOSING.lock();
            drop(idle);
        });
        let _ = closing.await;
    }
}

impl Lease {
    /// The work starts at once, not when the future is first polled.
    pub(crate) fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T>> + Send {
        let working = self.held.take().map(|held| {
            spawn_blocking(move || {
                let outcome = match &held.opened {
                    Some(opened) => work(&opened.connection),
                    None => Err(Error::TimedOut),
                };
                (outcome, held)
            })
        });
        let place = &mut self.held;
        let abandon = AbandonOnDrop(Some(&self.is_abandoned));
        async move {
            let mut abandon = abandon;
            let (outcome, held) = working
                .ok_or(Error::TimedOut)?
                .await
                .map_err(Error::unreadable)?;
            abandon.0 = None;
            *place = Some(held);
            outcome
        }
    }

    pub(crate) fn close_on_drop(&mut self) {
        if let Some(held) = &mut self.held {
            held.pool = None;
        }
    }
}

struct AbandonOnDrop<'a>(Option<&'a AtomicBool>);

impl Drop for AbandonOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(is_abandoned) = self.0 {
            is_abandoned.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let Some((opened, Pool(pool))) = self.opened.take().zip(self.pool.take()) else {
            return;
        };
        let connection = &opened.connection;
        if opened.may_stay_open()
            && (connection.is_autocommit() || connection.execute_batch("ROLLBACK").is_ok())
        {
            pool.idle.lock().push(opened);
        }
    }
}
