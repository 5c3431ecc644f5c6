//! Turning links whose retention has ended into tombstones.

use hoplet_db::Result;
use hoplet_domain::{Link, LinkId, Routing, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query};

use super::totals;
use crate::Writer;
use crate::columns::{is, sparse_json};
use crate::links::row;
use crate::links::row::{TOMBSTONE, is_named, read_link, select_links};

/// Links that expired, or were deleted, up to these times are due.
#[derive(Clone, Copy)]
pub struct Cutoffs {
    pub expired: Timestamp,
    pub deleted: Timestamp,
}

impl Writer {
    /// Sweeps one batch of due links, among `only` if that is given, and says how many it found.
    pub async fn sweep_links(
        &mut self,
        cutoffs: Cutoffs,
        only: Option<&[LinkId]>,
        now: Timestamp,
    ) -> Result<usize> {
        let deleted = Expr::col("deleted_at").lte(cutoffs.deleted.as_microsecond());
        let expired = Expr::col("idle_since").lte(cutoffs.expired.as_microsecond());
        let mut swept = 0;
        for due in [deleted, expired] {
            let mut query = select_links();
            query
                .and_where(due)
                .limit((limits::SWEEP_BATCH_ROWS - swept) as u64);
            query
                .and_where_option(only.map(|ids| Expr::col("id").is_in(ids.iter().map(|id| id.0))));
            for row in self.connection.fetch_all(&query).await? {
                self.leave_tombstone(&read_link(&row)?, now).await?;
                swept += 1;
            }
        }
        Ok(swept)
    }

    /// It also deletes the link's history and its search words.
    pub async fn leave_tombstone(&mut self, link: &Link, now: Timestamp) -> Result<()> {
        self.delete_terms(link).await?;
        let kept = Routing {
            forward_path: link.options.routing.takes_paths(),
            ..Routing::default()
        };
        let emptied = row::content(link, &[])
            .into_iter()
            .map(|(column, _)| match column {
                "routing" => (column, sparse_json(&kept).into()),
                _ => (column, Expr::null()),
            });
        let mut update = Query::update();
        update
            .table("links")
            .values(emptied)
            .value("kind", TOMBSTONE)
            .value("updated_at", now.as_microsecond());
        self.connection
            .execute(update.and_where(is_named(&link.name)))
            .await?;
        self.delete(totals::TABLE, is("id", link.id.0)).await?;
        self.note_changes(link);
        self.delete_versions(link.id, link.version).await
    }
}
