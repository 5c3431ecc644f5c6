//! The transaction in which everything is written.

use hoplet_db::{Connection, Error, Result};
use hoplet_domain::{Link, Name, NameKey, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, LockType, Order, Query, Value};

use crate::changes::{VERSIONS, read_versions};
use crate::statements::select;
use crate::{AuditEntry, Store, Versions, audit, changes};

/// A transaction that holds the write lock. Whatever is read meanwhile, here or through the
/// [`Store`], stays true until it commits. Dropping it undoes its work.
pub struct Writer {
    pub(crate) connection: Connection,
    pub(crate) invalidations: Invalidations,
    audit_entries: Vec<AuditEntry>,
    versions: Versions,
    last_audit_entry: i64,
}

/// What a node must forget once a transaction has committed.
#[derive(Clone, Default)]
pub struct Invalidations {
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
            invalidations: Invalidations::default(),
            audit_entries: Vec::new(),
            versions: read_versions(&row)?,
            last_audit_entry: row.get("last_audit_entry")?,
        })
    }
}

impl Writer {
    pub fn invalidations(&self) -> &Invalidations {
        &self.invalidations
    }

    /// The number that the last of its changes will have in the feed.
    pub fn last_change(&self) -> i64 {
        self.versions.links.number + self.invalidations.names.len() as i64
    }

    /// Returns once the work and its entries in the change feed and the audit log are on disk.
    pub async fn commit(mut self) -> Result<()> {
        let Invalidations {
            names,
            policy,
            access,
        } = std::mem::take(&mut self.invalidations);
        let before = self.versions;
        let audit_entries = std::mem::take(&mut self.audit_entries);
        let entries = audit_entries.len() as i64;
        let links = changes::append(&mut self.connection, before.links, names).await?;
        audit::append(
            &mut self.connection,
            self.last_audit_entry + 1,
            audit_entries,
        )
        .await?;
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

    /// The entry gets its id when it is committed.
    pub fn add_audit_entry(&mut self, entry: AuditEntry) {
        self.audit_entries.push(entry);
    }

    /// Removes one batch of entries up to `cutoff`, and says whether there may be more.
    pub async fn sweep_audit_log(&mut self, cutoff: Timestamp) -> Result<bool> {
        self.sweep_oldest(audit::TABLE, cutoff).await
    }

    pub(crate) fn note_changes(&mut self, link: &Link) {
        self.invalidations.names.extend(link.names().map(Name::key));
    }
}

impl Writer {
    /// Returns whether any row matched.
    pub(crate) async fn update(
        &mut self,
        table: &'static str,
        values: impl IntoIterator<Item = (&'static str, Value)>,
        condition: Expr,
    ) -> Result<bool> {
        let values = values
            .into_iter()
            .map(|(column, value)| (column, value.into()));
        let update = Query::update()
            .table(table)
            .values(values)
            .and_where(condition)
            .to_owned();
        Ok(self.connection.execute(&update).await? > 0)
    }

    /// Removes one batch of the rows made up to `cutoff`, and says whether there may be more.
    pub(crate) async fn sweep_oldest(
        &mut self,
        table: &'static str,
        cutoff: Timestamp,
    ) -> Result<bool> {
        let is_due = |last: i64| Expr::col("created_at").lte(last);
        let mut query = select(table, &["created_at"]);
        query
            .and_where(is_due(cutoff.as_microsecond()))
            .order_by("created_at", Order::Asc);
        let last = self
            .connection
            .fetch_optional(query.limit(1).offset(limits::SWEEP_BATCH_ROWS as u64))
            .await?;
        let until = last
            .as_ref()
            .map_or(Ok(cutoff.as_microsecond()), |row| row.get("created_at"))?;
        self.delete(table, is_due(until))
            .await
            .map(|_| last.is_some())
    }

    /// Returns whether any row matched.
    pub(crate) async fn delete(&mut self, table: &'static str, condition: Expr) -> Result<bool> {
        Ok(self
            .connection
            .execute(Query::delete().from_table(table).and_where(condition))
            .await?
            > 0)
    }
}
