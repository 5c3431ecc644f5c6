//! The transaction in which everything is written.

use hoplet_db::{Connection, Error, Result};
use hoplet_domain::{Link, Name, NameKey, limits};
use sea_query::{Expr, LockType};

use crate::changes::{VERSIONS, read_versions};
use crate::statements::select;
use crate::{AuditEntry, Store, Versions};

/// A transaction that holds the write lock. Whatever is read meanwhile, here or through the [`Store`],
/// stays true until it commits. Dropping it undoes its work.
pub struct Writer {
    pub(crate) connection: Connection,
    pub(crate) outdated: Outdated,
    pub(crate) audit_entries: Vec<AuditEntry>,
    versions: Versions,
    last_audit_entry: i64,
}

/// What a node must forget once a transaction has committed.
#[derive(Clone, Default)]
pub struct Outdated {
    pub names: Vec<NameKey>,
    /// Domains, blocks and who is untrusted.
    pub policy: bool,
    /// What some key or session may do.
    pub access: bool,
}

impl Store {
    /// The waits for the connection and for the lock share one deadline.
    pub async fn write(&self) -> Result<Writer> {
        tokio::time::timeout(limits::STATEMENT_TIMEOUT, self.lock()).await?
    }

    async fn lock(&self) -> Result<Writer> {
        let mut connection = self.writing.begin().await?;
        // SQLite has no row locks, but there the transaction already holds the whole file.
        let lock = select("installation", VERSIONS)
            .column("last_audit_entry")
            .lock(LockType::Update)
            .take();
        let row = connection
            .fetch_optional(&lock)
            .await?
            .ok_or_else(|| Error::unreadable("no installation row"))?;
        Ok(Writer {
            connection,
            outdated: Outdated::default(),
            audit_entries: Vec::new(),
            versions: read_versions(&row)?,
            last_audit_entry: row.get("last_audit_entry")?,
        })
    }
}

impl Writer {
    pub fn outdated(&self) -> &Outdated {
        &self.outdated
    }

    /// The number that the last of its changes will have in the feed.
    pub fn last_change(&self) -> i64 {
        self.versions.links.number + self.outdated.names.len() as i64
    }

    /// Returns once the work and its entries in the change feed and the audit log are on disk.
    pub async fn commit(mut self) -> Result<()> {
        let Outdated {
            names,
            policy,
            access,
        } = std::mem::take(&mut self.outdated);
        let (before, entries) = (self.versions, self.audit_entries.len() as i64);
        let links = self.append_changes(before.links, names).await?;
        self.append_audit_entries(self.last_audit_entry + 1).await?;
        let renewed = |version, is_outdated| if is_outdated { rand::random() } else { version };
        let after = Versions {
            links,
            policy: renewed(before.policy, policy),
            access: renewed(before.access, access),
        };
        if after != before || entries > 0 {
            let values = [
                ("last_change", links.number),
                ("last_stamp", links.stamp),
                ("policy_version", after.policy),
                ("access_version", after.access),
                ("last_audit_entry", self.last_audit_entry + entries),
            ];
            self.update(
                "installation",
                values.map(|(column, value)| (column, value.into())),
                Expr::val(true),
            )
            .await?;
        }
        self.connection.commit().await
    }

    pub(crate) fn note_changes(&mut self, link: &Link) {
        self.outdated.names.extend(link.names().map(Name::key));
    }
}
