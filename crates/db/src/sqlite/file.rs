//! Where a database is.

use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct File {
    pub path: PathBuf,
    /// If the file is new.
    pub page_bytes: u32,
    pub writer_cache_kib: u32,
}
