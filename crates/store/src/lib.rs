//! The queries for links and accounts, each written once for all engines.
//!
//! This crate knows no HTTP and no cache. Reads go through [`Store`]. Every write goes through a
//! [`Writer`], which holds the installation's one write lock.

mod audit;
mod blocks;
mod bookmarks;
mod candidates;
mod changes;
mod columns;
mod counted_lists;
mod deliveries;
mod domains;
mod history;
mod id_set;
mod idempotency;
mod inspections;
mod installation;
mod invitations;
mod keys;
mod leases;
mod link_row;
mod links;
mod listing;
mod purges;
mod receipts;
mod renaming;
mod reports;
mod restore;
mod schema;
mod shares;
mod statements;
mod sweep;
mod tags;
mod tokens;
mod users;
mod uses;
mod webhooks;
mod words;
mod workspaces;
mod writer;

use std::time::Duration;

pub use audit::AuditEntry;
pub use blocks::{Block, BlockKind};
pub use changes::{FeedPosition, Versions};
pub use counted_lists::{LinkOrder, LinkTotals, Narrowing, TagSet};
pub use deliveries::{Delivery, DeliveryAttempt};
pub use history::Revision;
use hoplet_db::{Database, Result};
use hoplet_domain::limits;
pub use idempotency::IdempotencyRecord;
pub use installation::Secrets;
pub use invitations::Invitation;
pub use keys::{ApiKey, Usage};
pub use link_row::Holder;
pub use listing::{LinkFilter, Position, Sort};
pub use purges::Purge;
pub use receipts::Receipt;
pub use reports::{AbuseReport, NamedDestination, ReportReason, ReportStatus};
pub use shares::Share;
pub use statements::Window;
pub use sweep::Cutoffs;
pub use tags::Tag;
pub use tokens::Purpose;
pub use webhooks::{Event, Webhook};
pub use writer::{Outdated, Writer};

#[derive(Clone)]
pub struct Store {
    database: Database,
    /// One connection, so that writes which wait for the lock leave the others to reads.
    writing: Database,
}

impl Store {
    pub fn new(database: Database) -> Self {
        Self {
            writing: database.lane(1, limits::STATEMENT_TIMEOUT),
            database,
        }
    }

    /// Brings the schema up to date or, without `may_migrate`, requires it to be.
    pub async fn open(database: Database, may_migrate: bool) -> Result<Self> {
        if may_migrate {
            database.migrate(&schema::SCHEMA).await?
        } else {
            database.require_schema(&schema::SCHEMA).await?
        }
        Ok(Self::new(database))
    }

    pub async fn has_tables(database: &Database) -> Result<bool> {
        database.has_schema(&schema::SCHEMA).await
    }

    /// Shards the large tables with Citus. No query joins one of them to another table.
    pub async fn distribute(&self) -> Result<()> {
        self.database
            .distribute(&[
                ("links", "folded_code"),
                (words::TABLE, "block"),
                (tags::TABLE, "link_id"),
                ("link_versions", "link_id"),
            ])
            .await
    }

    /// The same store through connections of its own.
    pub fn lane(&self, connections: u32, statement_timeout: Duration) -> Self {
        Self {
            database: self.database.lane(connections, statement_timeout),
            writing: self.writing.clone(),
        }
    }

    pub async fn close(&self) {
        tokio::join!(self.database.close(), self.writing.close());
    }
}
