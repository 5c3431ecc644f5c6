//! The queries for links and accounts, each written once for all engines.
//!
//! This crate knows no HTTP and no cache. Reads go through [`Store`]. Every write goes through a
//! [`Writer`], which holds the installation's one write lock.

mod changes;
mod idempotency;
mod installation;
mod keys;
mod link_row;
mod links;
mod listing;
mod schema;
mod sweep;
mod terms;
mod writer;

use std::time::Duration;

use hoplet_db::{Database, Result};
use hoplet_domain::limits;

pub use idempotency::IdempotencyRecord;
pub use installation::Secrets;
pub use keys::{ApiKey, NewApiKey};
pub use link_row::Holder;
pub use listing::{LinkFilter, Position, Sort};
pub use sweep::Cutoffs;
pub use writer::Writer;

#[derive(Clone)]
pub struct Store {
    database: Database,
    /// One connection, so that writes which wait for the lock leave the others to reads.
    writing: Database,
}

impl Store {
    /// Brings the schema up to date.
    pub async fn open(database: Database) -> Result<Self> {
        database.migrate(&schema::SCHEMA).await?;
        Ok(Self { writing: database.lane(1, limits::STATEMENT_TIMEOUT), database })
    }

    /// The same store through connections of its own.
    pub fn lane(&self, connections: u32, statement_timeout: Duration) -> Self {
        Self { database: self.database.lane(connections, statement_timeout), writing: self.writing.clone() }
    }

    pub async fn close(&self) {
        tokio::join!(self.database.close(), self.writing.close());
    }
}
