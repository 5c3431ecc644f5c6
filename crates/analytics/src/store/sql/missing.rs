//! The table of the most-visited codes that do not exist.

use hoplet_db::{Result, Row};
use hoplet_domain::{Code, DomainId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use crate::MissingCode;
use crate::store::click_store::ClickStore;

const TABLE: &str = "missing_codes";

impl ClickStore {
    /// The most visited come first. `now` is in milliseconds since 1970.
    pub async fn missing_codes(&self, now: i64) -> Result<Vec<MissingCode>> {
        let mut query = select_ranked();
        query
            .and_where(is_forgotten(now).not())
            .limit(limits::MISSING_CODES as u64);
        self.reports
            .fetch_all(&query)
            .await?
            .iter()
            .map(read)
            .collect()
    }

    pub(crate) async fn add_missing_codes(&self, mut codes: Vec<MissingCode>) -> Result<()> {
        let Some(now) = Iterator::max(codes.iter().map(|missing| missing.last_at)) else {
            return Ok(());
        };
        // In key order, so that two nodes cannot deadlock.
        codes
            .sort_unstable_by(|a, b| (a.domain, a.code.as_str()).cmp(&(b.domain, b.code.as_str())));
        let rows = codes.into_iter().map(|missing| {
            [
                ("domain_id", missing.domain.0.into()),
                ("code", missing.code.as_str().into()),
                ("visits", (missing.visits as i64).into()),
                ("last_at", missing.last_at.into()),
            ]
        });
        let mut transaction = self.background.begin().await?;
        transaction
            .execute(
                Query::delete()
                    .from_table(TABLE)
                    .and_where(is_forgotten(now)),
            )
            .await?;
        let sum = transaction.dialect().stored_plus_inserted(TABLE, "visits");
        let add = OnConflict::columns(["domain_id", "code"])
            .value("visits", sum)
            .update_column("last_at")
            .to_owned();
        transaction.upsert(TABLE, rows.collect(), Some(add)).await?;

        let mut by_time = Query::select();
        by_time
            .column("last_at")
            .from(TABLE)
            .order_by("last_at", Order::Desc);
        if let Some(old) = transaction
            .fetch_optional(by_time.limit(1).offset(limits::RECENT_MISSING_CODES))
            .await?
            && let Some(rare) = transaction
                .fetch_optional(
                    select_ranked()
                        .limit(1)
                        .offset(limits::MISSING_CODES as u64),
                )
                .await?
        {
            let first_too_many = [rare.get("visits")?, rare.get::<i64>("last_at")? + 1];
            let is_rare =
                transaction
                    .dialect()
                    .after(&["visits", "last_at"], &first_too_many, false);
            let is_old = Expr::col("last_at").lte(old.get::<i64>("last_at")?);
            transaction
                .execute(
                    Query::delete()
                        .from_table(TABLE)
                        .and_where(is_rare.and(is_old)),
                )
                .await?;
        }
        transaction.commit().await
    }
}

fn is_forgotten(now: i64) -> Expr {
    Expr::col("last_at").lt(now - limits::MISSING_CODE_LIFETIME.as_millis() as i64)
}

fn select_ranked() -> SelectStatement {
    let mut query = Query::select();
    query
        .columns(["domain_id", "code", "visits", "last_at"])
        .from(TABLE);
    query
        .order_by("visits", Order::Desc)
        .order_by("last_at", Order::Desc)
        .order_by("code", Order::Asc)
        .take()
}

fn read(row: &Row) -> Result<MissingCode> {
    Ok(MissingCode {
        domain: DomainId(row.get("domain_id")?),
        code: Code::trusted(row.get("code")?),
        visits: row.count("visits")?,
        last_at: row.get("last_at")?,
    })
}
