//! What a CDN has yet to be told to forget. An entry commits with the change that calls for it.

use hoplet_db::{Result, Row};
use hoplet_domain::{LinkId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, OnConflict, Order};

use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "purges";

#[derive(Clone, Copy)]
pub struct Purge {
    /// `None` is all of them.
    pub link: Option<LinkId>,
    pub changed_at: Timestamp,
}

impl Store {
    /// Returns the oldest purges, up to `until`.
    pub async fn purges(&self, until: Timestamp) -> Result<Vec<Purge>> {
        let mut query = select(TABLE, &["link_id", "changed_at"]);
        query
            .and_where(Expr::col("changed_at").lte(time(until)))
            .order_by("changed_at", Order::Asc);
        let read = |row: &Row| {
            Ok(Purge {
                link: Some(LinkId(row.get("link_id")?)).filter(|link| link.0 != 0),
                changed_at: row.time("changed_at")?,
            })
        };
        self.all(query.limit(limits::SWEEP_BATCH_ROWS as u64), read)
            .await
    }
}

impl Writer {
    pub async fn add_purge(&mut self, purge: Purge) -> Result<()> {
        let row = [
            ("link_id", purge.link.map_or(0, |link| link.0).into()),
            ("changed_at", time(purge.changed_at)),
        ];
        self.connection
            .upsert(
                TABLE,
                vec![row],
                Some(
                    OnConflict::column("link_id")
                        .update_column("changed_at")
                        .to_owned(),
                ),
            )
            .await
    }

    /// It stays if the link has changed again.
    pub async fn finish_purge(&mut self, purge: Purge) -> Result<()> {
        let link = is("link_id", purge.link.map_or(0, |link| link.0));
        self.delete(TABLE, link.and(is("changed_at", time(purge.changed_at))))
            .await?;
        Ok(())
    }
}
