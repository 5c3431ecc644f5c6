//! The change feed, from which every node learns what to drop from its cache.

use hoplet_db::{Result, Row};
use hoplet_domain::{DomainId, NameKey, limits};
use sea_query::{Expr, ExprTrait, Query};

use crate::{Store, Writer};

impl Store {
    pub async fn last_change(&self) -> Result<i64> {
        self.installation_row("last_change").await?.get("last_change")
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
    pub(crate) async fn append_changes(&mut self, keys: Vec<NameKey>) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let last = self.last_change + keys.len() as i64;
        let row = |(number, key): (i64, NameKey)| {
            [
                ("number", number.into()),
                ("domain_id", key.domain.0.into()),
                ("folded_code", key.folded.as_str().into()),
            ]
        };
        self.connection.insert("changes", (self.last_change + 1..).zip(keys).map(row).collect()).await?;
        self.connection.execute(Query::update().table("installation").value("last_change", last)).await?;

        // Trimmed now and then as it grows, so that it stays bounded without a worker.
        if last / 1_000 != self.last_change / 1_000 {
            let old = Expr::col("number").lte(last - limits::CHANGES_KEPT);
            self.connection.execute(Query::delete().from_table("changes").and_where(old)).await?;
        }
        Ok(())
    }
}
