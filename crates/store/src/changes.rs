//! The change feed, from which every node learns what to drop from its cache.

use hoplet_db::{Result, Row};
use hoplet_domain::{DomainId, NameKey, limits};
use sea_query::{Expr, ExprTrait, Query};

use crate::{Store, Writer};

pub(crate) const VERSIONS: &[&str] = &["last_change", "policy_version", "access_version"];

/// How far the database has moved. Each number grows with one kind of change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Versions {
    pub last_change: i64,
    pub policy: i64,
    pub access: i64,
}

pub(crate) fn read_versions(row: &Row) -> Result<Versions> {
    Ok(Versions {
        last_change: row.get("last_change")?,
        policy: row.get("policy_version")?,
        access: row.get("access_version")?,
    })
}

impl Store {
    pub async fn versions(&self) -> Result<Versions> {
        read_versions(&self.installation_row(VERSIONS).await?)
    }

    /// The names changed after `seen` and up to `last`, or `None` if they cannot all be told.
    pub async fn changes_between(&self, seen: i64, last: i64) -> Result<Option<Vec<NameKey>>> {
        if !(0..=limits::CHANGES_PER_POLL).contains(&(last - seen)) {
            return Ok(None);
        }
        let mut query = Query::select();
        query.columns(["domain_id", "folded_code"]).from("changes");
        query.and_where(Expr::col("number").between(seen + 1, last));
        let key = |row: &Row| {
            Ok(NameKey {
                domain: DomainId(row.get("domain_id")?),
                folded: row.get::<&str>("folded_code")?.into(),
            })
        };
        let keys: Vec<NameKey> =
            self.database.fetch_all(&query).await?.iter().map(key).collect::<Result<_>>()?;
        Ok((keys.len() as i64 == last - seen).then_some(keys))
    }
}

impl Writer {
    pub(crate) async fn append_changes(&mut self, after: i64, keys: Vec<NameKey>) -> Result<()> {
        let last = after + keys.len() as i64;
        let row = |(number, key): (i64, NameKey)| {
            [
                ("number", number.into()),
                ("domain_id", key.domain.0.into()),
                ("folded_code", key.folded.as_str().into()),
            ]
        };
        self.connection.insert("changes", (after + 1..).zip(keys).map(row).collect()).await?;

        // Trimmed now and then as it grows, so that it stays bounded without a worker.
        if last / 1_000 != after / 1_000 {
            let old = Expr::col("number").lte(last - limits::CHANGES_KEPT);
            self.connection.execute(Query::delete().from_table("changes").and_where(old)).await?;
        }
        Ok(())
    }
}
