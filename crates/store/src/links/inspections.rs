//! The links whose destinations are to be fetched, and when.

use hoplet_db::Result;
use hoplet_domain::{LinkId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, OnConflict, Order};

use crate::columns::{is, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "inspections";

impl Store {
    pub async fn due_inspections(&self, now: Timestamp) -> Result<Vec<LinkId>> {
        let mut query = select(TABLE, &["link_id"]);
        query
            .and_where(Expr::col("due_at").lte(time(now)))
            .order_by("due_at", Order::Asc);
        self.all(query.limit(limits::EDITS_PER_COMMIT as u64), |row| {
            row.get("link_id").map(LinkId)
        })
        .await
    }

    /// Returns those of `links` whose inspection is scheduled.
    pub async fn scheduled_inspections(&self, links: Vec<LinkId>) -> Result<Vec<LinkId>> {
        let mut query = select(TABLE, &["link_id"]);
        query.and_where(Expr::col("link_id").is_in(links.iter().map(|link| link.0)));
        self.all(&query, |row| row.get("link_id").map(LinkId)).await
    }
}

impl Writer {
    pub async fn schedule_inspections(
        &mut self,
        links: &[LinkId],
        due_at: Timestamp,
    ) -> Result<()> {
        let rows = links
            .iter()
            .map(|link| [("link_id", link.0.into()), ("due_at", time(due_at))])
            .collect();
        self.connection
            .upsert(
                TABLE,
                rows,
                Some(
                    OnConflict::column("link_id")
                        .update_column("due_at")
                        .to_owned(),
                ),
            )
            .await
    }

    /// It stays if it has been scheduled again since `started`.
    pub async fn finish_inspection(&mut self, link: LinkId, started: Timestamp) -> Result<()> {
        self.delete(
            TABLE,
            is("link_id", link.0).and(Expr::col("due_at").lte(time(started))),
        )
        .await?;
        Ok(())
    }
}
