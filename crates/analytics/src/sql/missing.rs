//! The table of the most-visited codes that do not exist.

use hoplet_db::{Result, Row};
use hoplet_domain::{Code, DomainId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use super::ClickStore;
use crate::MissingCode;

const TABLE: &str = "missing_codes";

impl ClickStore {
    /// The most visited first.
    pub async fn missing_codes(&self) -> Result<Vec<MissingCode>> {
        self.reports
            .fetch_all(select_ranked().limit(limits::MISSING_CODES as u64))
            .await?
            .iter()
            .map(read)
            .collect()
    }

    pub(crate) async fn add_missing_codes(&self, mut codes: Vec<MissingCode>) -> Result<()> {
        let Some(now) = Iterator::max(codes.iter().map(|missing| missing.last_at)) else { return Ok(()) };
        // In key order, so that two nodes cannot deadlock.
        codes.sort_unstable_by(|a, b| (a.domain, a.code.as_str()).cmp(&(b.domain, b.code.as_str())));
        let rows = codes.into_iter().map(|missing| {
            [
                ("domain_id", missing.domain.0.into()),
                ("code", missing.code.as_str().into()),
                ("visits", (missing.visits as i64).into()),
                ("last_at", missing.last_at.into()),
            ]
        });
        let mut transaction = self.background.begin().await?;
        let forgotten = Expr::col("last_at").lt(now - limits::MISSING_CODE_LIFETIME.as_millis() as i64);
        transaction.execute(Query::delete().from_table(TABLE).and_where(forgotten)).await?;
        let sum = transaction.dialect().stored_plus_inserted(TABLE, "visits");
        let add = OnConflict::columns(["domain_id", "code"])
            .value("visits", sum)
            .update_column("last_at")
            .to_owned();
        transaction.upsert(TABLE, rows.collect(), Some(add)).await?;

        if let Some(row) =
            transaction.fetch_optional(select_ranked().limit(1).offset(limits::MISSING_CODES as u64)).await?
        {
            let first_too_many = [row.get("visits")?, row.get::<i64>("last_at")? + 1];
            let rest = transaction.dialect().after(&["visits", "last_at"], &first_too_many, false);
            transaction.execute(Query::delete().from_table(TABLE).and_where(rest)).await?;
        }
        transaction.commit().await
    }
}

fn select_ranked() -> SelectStatement {
    let mut query = Query::select();
    query.columns(["domain_id", "code", "visits", "last_at"]).from(TABLE);
    query.order_by("visits", Order::Desc).order_by("last_at", Order::Desc).order_by("code", Order::Asc).take()
}

fn read(row: &Row) -> Result<MissingCode> {
    Ok(MissingCode {
        domain: DomainId(row.get("domain_id")?),
        code: Code::trusted(row.get("code")?),
        visits: row.count("visits")?,
        last_at: row.get("last_at")?,
    })
}
