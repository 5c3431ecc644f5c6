//! The queries for links and accounts, each written once for all engines.
//!
//! This crate knows no HTTP and no cache. Reads go through [`Store`]. Every write goes through a
//! [`Writer`], which holds a named [`Lock`].

mod abuse;
mod accounts;
mod audit;
mod bookmarks;
mod certificates;
mod changes;
mod channels;
mod click_tasks;
mod columns;
mod conversions;
mod domains;
mod erasure;
mod handover;
mod images;
mod installation;
mod leases;
mod links;
mod locks;
mod migrations;
mod outbox;
mod qr_styles;
mod quotas;
mod restore;
mod search;
mod shares;
mod statements;
mod webhooks;
mod writer;

use std::time::Duration;

use hoplet_db::{Database, Result};
use hoplet_domain::limits;

pub use abuse::blocks::{Block, BlockKind};
pub use abuse::reports::{AbuseReport, NamedDestination, ReportReason, ReportStatus};
pub use accounts::invitations::Invitation;
pub use accounts::keys::{ApiKey, Usage};
pub use accounts::sessions::{SessionOrigin, StoredSession};
pub use accounts::tokens::TokenPurpose;
pub use audit::AuditEntry;
pub use certificates::{CertificateOrder, IssuedCertificate};
pub use changes::{FeedPosition, Versions};
pub use click_tasks::{ClickTask, ClickTaskKind};
pub use conversions::clicks::{ConvertedClickRow, Due};
pub use conversions::erasures::ClickErasure;
pub use conversions::reads::ConversionFilter;
pub use conversions::row::{ConversionRow, UniqueKey};
pub use conversions::stripe::{StripeEndpoint, StripeEventNote};
pub use conversions::waiting_stripe_events::WaitingStripeEvent;
pub use images::Image;
pub use installation::Secrets;
pub use links::bulk_edits::{BulkAction, BulkCounts, BulkEdit};
pub use links::destinations::{REINDEXING_BOOKMARK, Twin};
pub use links::history::Revision;
pub use links::idempotency::IdempotencyRecord;
pub use links::key_changes::KeyChange;
pub use links::receipts::Receipt;
pub use links::row::NameRow;
pub use links::sweep::Cutoffs;
pub use links::tags::{Tag, TagGroup};
pub use locks::Lock;
pub use outbox::deliveries::{Delivery, DeliveryAttempt};
pub use outbox::mails::{MailKind, QueuedMail};
pub use outbox::purges::Purge;
pub use quotas::{Quota, QuotaKind};
pub use search::counted_lists::{LinkOrder, LinkTotals, ListFilter, TagSet};
pub use search::listing::LinkFilter;
pub use search::reindexing::WordCheck;
pub use search::sort::{Position, Sort};
pub use shares::Share;
pub use statements::PageWindow;
pub use webhooks::{DisabledBecause, OldSecret, Webhook, WebhookEvent, WebhookFailure};
pub use writer::{Invalidations, Numbered, Writer};

#[derive(Clone)]
pub struct Store {
    database: Database,
    /// Each lock has one connection, so that those who wait for it leave the others to reads.
    writing_links: Database,
    writing_accounts: Database,
}

impl Store {
    pub fn new(database: Database) -> Self {
        Self {
            writing_links: database.lane(1, limits::STATEMENT_TIMEOUT),
            writing_accounts: database.lane(1, limits::STATEMENT_TIMEOUT),
            database,
        }
    }

    /// Brings the schema up to date or, without `may_migrate`, requires it to be.
    pub async fn open(database: Database, may_migrate: bool) -> Result<Self> {
        if may_migrate {
            database.migrate(&migrations::SCHEMA).await?
        } else {
            database.require_schema(&migrations::SCHEMA).await?
        }
        Ok(Self::new(database))
    }

    pub async fn require_schema(&self) -> Result<()> {
        self.database.require_schema(&migrations::SCHEMA).await
    }

    pub async fn has_tables(database: &Database) -> Result<bool> {
        database.has_schema(&migrations::SCHEMA).await
    }

    /// Shards the large tables with Citus. No query joins two of them.
    pub async fn distribute(&self) -> Result<()> {
        self.database
            .distribute(&[
                ("links", "folded_code"),
                (search::words::TABLE, "block"),
                (links::tags::TABLE, "link_id"),
                ("link_versions", "link_id"),
                (links::external_ids::TABLE, "external_id"),
                (conversions::row::TABLE, "workspace_id"),
                (conversions::clicks::TABLE, "workspace_id"),
            ])
            .await
    }

    /// The same store through connections of its own.
    pub fn lane(&self, connections: u32, statement_timeout: Duration) -> Self {
        Self {
            database: self.database.lane(connections, statement_timeout),
            ..self.clone()
        }
    }

    /// Returns the store for loading routes, and how many queries it should run at once.
    pub fn lane_for_routes(&self, connections: u32) -> (Self, u32) {
        let connections = self.database.useful_connections(connections);
        let database = self
            .database
            .lane_for_lookups(connections, limits::STATEMENT_TIMEOUT);
        (
            Self {
                database,
                ..self.clone()
            },
            connections,
        )
    }

    pub async fn close(&self) {
        tokio::join!(
            self.database.close(),
            self.writing_links.close(),
            self.writing_accounts.close()
        );
    }
}
