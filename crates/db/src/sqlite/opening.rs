//! Opening a file, also on a full disk.
//!
//! SQLite shares the index of its log with other processes through a file, and cannot even read if there
//! is no room for that. The index is then kept in this process's memory, which shuts other processes out.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use hoplet_domain::limits;
use parking_lot::Mutex;
use rusqlite::ffi::{SQLITE_IOERR_SHMOPEN, SQLITE_IOERR_SHMSIZE};
use rusqlite::{Connection, ErrorCode, OpenFlags, Result};

use super::File;

const CACHED_STATEMENTS: usize = 64;
/// - On macOS a plain fsync stops at the drive's cache.
/// - A log that grew during a burst is cut back.
/// - Checkpointing seldom copies a page that keeps changing once rather than after each commit.
/// - A statement that changes many rows keeps its own small journal out of a file.
const SETTINGS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; \
    PRAGMA journal_size_limit = 67108864; PRAGMA wal_autocheckpoint = 12000; PRAGMA temp_store = MEMORY";
const SHARED_VFS: &str = "unix";
const EXCLUSIVE_VFS: &str = "unix-excl";

/// The files whose index is in memory. All connections of a process must agree on that.
static EXCLUSIVE_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub(super) fn open(file: &File, cache_kib: u32) -> Result<Connection> {
    if EXCLUSIVE_FILES.lock().contains(&file.path) {
        return open_with(EXCLUSIVE_VFS, file, cache_kib);
    }
    match open_with(SHARED_VFS, file, cache_kib) {
        Err(error) if has_no_room_for_index(&error) => {
            tracing::warn!(
                path = %file.path.display(),
                "the disk is full; until this process ends, no other can open the database"
            );
            EXCLUSIVE_FILES.lock().push(file.path.clone());
            open_with(EXCLUSIVE_VFS, file, cache_kib)
        }
        outcome => outcome,
    }
}

fn has_no_room_for_index(error: &rusqlite::Error) -> bool {
    let code = error.sqlite_error().map(|error| error.extended_code);
    matches!(code, Some(SQLITE_IOERR_SHMOPEN | SQLITE_IOERR_SHMSIZE))
}

fn open_with(vfs: &str, file: &File, cache_kib: u32) -> Result<Connection> {
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
    let connection = Connection::open_with_flags_and_vfs(&file.path, flags, vfs)?;
    connection.busy_timeout(limits::LOCK_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
    let page_bytes = file.page_bytes;
    let settings = format!("PRAGMA page_size = {page_bytes}; PRAGMA cache_size = -{cache_kib}; {SETTINGS}");
    let started = Instant::now();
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
