//! The transaction in which everything is written.

use hoplet_db::{Connection, Error, Result};
use hoplet_domain::{NameKey, limits};
use sea_query::{LockType, Query};

use crate::Store;

/// A transaction that holds the write lock, so whatever it has read stays true until it commits.
/// Dropping it undoes its work.
pub struct Writer {
    pub(crate) connection: Connection,
    pub(crate) last_change: i64,
    changed: Vec<NameKey>,
}

impl Store {
    /// The waits for the connection and for the lock share one deadline.
    pub async fn write(&self) -> Result<Writer> {
        tokio::time::timeout(limits::STATEMENT_TIMEOUT, self.lock()).await?
    }

    async fn lock(&self) -> Result<Writer> {
        let mut connection = self.writing.begin().await?;
        // SQLite has no row locks, but there the transaction already holds the whole file.
        let lock = Query::select().column("last_change").from("installation").lock(LockType::Update).take();
        let row = connection.fetch_optional(&lock).await?;
        let last_change = row.ok_or_else(|| Error::unreadable("no installation row"))?.get("last_change")?;
        Ok(Writer { connection, last_change, changed: Vec::new() })
    }
}

impl Writer {
    /// The names whose cached routes this transaction outdates.
    pub fn changed(&self) -> &[NameKey] {
        &self.changed
    }

    /// Returns once the work and its entries in the change feed are on disk.
    pub async fn commit(mut self) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        self.append_changes(changed).await?;
        self.connection.commit().await
    }

    pub(crate) fn note_change(&mut self, key: NameKey) {
        self.changed.push(key);
    }
}
