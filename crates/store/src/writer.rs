//! The transaction in which everything is written.

use hoplet_db::{Connection, Error, Result};
use hoplet_domain::{Link, Name, NameKey, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, Query, Value};

use crate::changes::{VERSIONS, read_versions};
use crate::statements::select;
use crate::{AuditEntry, Lock, Store, audit, changes};

/// A transaction that holds a [`Lock`]. Dropping it undoes its work.
pub struct Writer {
    pub(crate) connection: Connection,
    pub(crate) invalidations: Invalidations,
    audit_entries: Vec<AuditEntry>,
}

/// A transaction that has its place in the change feed. Others that need one wait until it has committed.
pub struct Numbered {
    connection: Connection,
    pub invalidations: Invalidations,
    /// The number of its last change, if it has any.
    pub last_change: i64,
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
    pub async fn write(&self, lock: Lock) -> Result<Writer> {
        tokio::time::timeout(limits::STATEMENT_TIMEOUT, self.begin(lock)).await?
    }

    async fn begin(&self, lock: Lock) -> Result<Writer> {
        let lane = match lock {
            Lock::Links | Lock::Both => &self.writing_links,
            Lock::Accounts => &self.writing_accounts,
            Lock::None => &self.database,
        };
        let mut connection = lane.begin().await?;
        lock.take(&mut connection).await?;
        Ok(Writer {
            connection,
            invalidations: Invalidations::default(),
            audit_entries: Vec::new(),
        })
    }
}

impl Writer {
    /// Writes the entries of the change feed and of the audit log. It is the last step before the commit, as it locks the counters.
    pub async fn number(mut self) -> Result<Numbered> {
        let Invalidations {
            names,
            policy,
            access,
        } = &self.invalidations;
        let has_entries = !names.is_empty() || *policy || *access || !self.audit_entries.is_empty();
        let last_change = if has_entries {
            self.append_entries().await?
        } else {
            0
        };
        Ok(Numbered {
            connection: self.connection,
            invalidations: self.invalidations,
            last_change,
        })
    }

    /// Returns the number of the feed's last change.
    async fn append_entries(&mut self) -> Result<i64> {
        let mut counters = select("installation", VERSIONS);
        counters.column("last_audit_id").lock_exclusive();
        let row = self
            .connection
            .fetch_optional(&counters)
            .await?
            .ok_or_else(|| Error::unreadable("no installation row"))?;
        let before = read_versions(&row)?;
        let last_audit_id: i64 = row.get("last_audit_id")?;

        let links = changes::append(
            &mut self.connection,
            before.links,
            &self.invalidations.names,
        )
        .await?;
        let audit_entries = std::mem::take(&mut self.audit_entries);
        let entries = audit_entries.len() as i64;
        audit::append(&mut self.connection, last_audit_id + 1, audit_entries).await?;

        let renewed = |version, is_outdated| if is_outdated { rand::random() } else { version };
        let values = [
            ("last_change", links.number),
            ("last_stamp", links.stamp),
            (
                "policy_version",
                renewed(before.policy, self.invalidations.policy),
            ),
            (
                "access_version",
                renewed(before.access, self.invalidations.access),
            ),
            ("last_audit_id", last_audit_id + entries),
        ];
        self.update(
            "installation",
            values.map(|(column, value)| (column, value.into())),
            Expr::val(true),
        )
        .await?;
        Ok(links.number)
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

impl Numbered {
    /// Returns once the work and its entries are on disk.
    pub async fn commit(self) -> Result<()> {
        self.connection.commit().await
    }
}
