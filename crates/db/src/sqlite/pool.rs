//! Connections to one file, and running work on them off the async threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use hoplet_domain::limits;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;

use crate::{Error, Result};

const CACHED_STATEMENTS: usize = 64;
const STEPS_BETWEEN_CHECKS: i32 = 10_000;
/// - On macOS a plain fsync stops at the drive's cache.
/// - A log that grew during a burst is cut back.
/// - Checkpointing seldom copies a page that keeps changing once rather than after each commit.
/// - A statement that changes many rows keeps its own small journal out of a file.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; \
    PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 12000; PRAGMA temp_store = MEMORY";

/// The last connection to close folds the log into the file. Two that close at once each leave that to the other.
static CLOSING: Mutex<()> = Mutex::new(());

#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    /// If the file is new.
    pub page_bytes: u32,
    pub writer_cache_kib: u32,
}

#[derive(Clone)]
pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    file: File,
    cache_kib: u32,
    size: u32,
    slots: Arc<Semaphore>,
    idle: Mutex<Vec<Connection>>,
}

/// Dropping it rolls back. If that is in the middle of some work, the work is interrupted first.
pub(crate) struct Lease {
    /// With the thread while it works.
    held: Option<Box<Held>>,
    /// SQLite's own interrupt is forgotten if it comes between two statements.
    is_abandoned: Arc<AtomicBool>,
}

struct Held {
    /// Taken only by `drop`.
    connection: Option<Connection>,
    /// `None` if the connection is to be closed after this use.
    pool: Option<Pool>,
    _slot: OwnedSemaphorePermit,
}

impl Pool {
    pub(crate) fn new(file: File, size: u32, cache_kib: u32) -> Self {
        let slots = Arc::new(Semaphore::new(size as usize));
        Self(Arc::new(Shared { file, cache_kib, size, slots, idle: Mutex::default() }))
    }

    pub(crate) async fn acquire(&self) -> Result<Lease> {
        let slot = self.0.slots.clone().acquire_owned().await.map_err(|_| Error::TimedOut)?;
        let (idle, shared) = (self.0.idle.lock().pop(), self.0.clone());
        let mut connection = match idle {
            Some(connection) => connection,
            None => spawn_blocking(move || shared.connect()).await.map_err(Error::unreadable)??,
        };
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let seen = is_abandoned.clone();
        connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(move || seen.load(Ordering::Relaxed)))?;
        let held = Held { connection: Some(connection), pool: Some(self.clone()), _slot: slot };
        Ok(Lease { held: Some(held.into()), is_abandoned })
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

impl Shared {
    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
        let (connection, started) = (Connection::open_with_flags(&self.file.path, flags)?, Instant::now());
        connection.busy_timeout(limits::LOCK_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let (page, cache) = (self.file.page_bytes, self.cache_kib);
        let settings = format!("PRAGMA page_size = {page}; PRAGMA cache_size = -{cache}; {SETTINGS}");
        // SQLite does not wait for a lock while another process switches a new file to WAL.
        while let Err(error) = connection.execute_batch(&settings) {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
                || started.elapsed() > limits::LOCK_TIMEOUT
            {
                return Err(error);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(connection)
    }
}

impl Lease {
    /// The work starts at once, not when the future is first polled.
    pub(crate) fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T>> + Send {
        let working = self.held.take().map(|held| {
            spawn_blocking(move || (held.connection.as_ref().ok_or(Error::TimedOut).and_then(work), held))
        });
        let (place, abandon) = (&mut self.held, AbandonOnDrop(Some(&self.is_abandoned)));
        async move {
            let mut abandon = abandon;
            let (outcome, held) = working.ok_or(Error::TimedOut)?.await.map_err(Error::unreadable)?;
            (abandon.0, *place) = (None, Some(held));
            outcome
        }
    }

    pub(crate) fn close_on_drop(&mut self) {
        self.held.iter_mut().for_each(|held| held.pool = None);
    }
}

struct AbandonOnDrop<'a>(Option<&'a AtomicBool>);

impl Drop for AbandonOnDrop<'_> {
    fn drop(&mut self) {
        self.0.inspect(|is_abandoned| is_abandoned.store(true, Ordering::Relaxed));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let Some((connection, Pool(pool))) = self.connection.take().zip(self.pool.take()) else { return };
        if connection.is_autocommit() || connection.execute_batch("ROLLBACK").is_ok() {
            pool.idle.lock().push(connection);
        }
    }
}
