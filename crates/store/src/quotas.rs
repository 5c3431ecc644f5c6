//! How many links a user or a workspace may make in a month.

use hoplet_db::{Result, Row};
use hoplet_domain::named_enum;
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, OnConflict, SelectStatement};

use crate::accounts::keys::read_usage;
use crate::columns::{Columns, is, time};
use crate::statements::select;
use crate::{PageWindow, Store, Usage, Writer};

const TABLE: &str = "quotas";

named_enum! {
    pub enum QuotaKind {
        User = "user",
        Workspace = "workspace",
        /// It allows no link, which stops the creates that were on their way during the deletion.
        DeletedWorkspace = "deleted",
    }
}

#[derive(Clone)]
pub struct Quota {
    pub kind: QuotaKind,
    /// The user's or the workspace's.
    pub id: i64,
    pub links_per_month: u64,
    pub usage: Usage,
    pub created_at: Timestamp,
}

impl Store {
    pub async fn quotas(&self, window: PageWindow) -> Result<Vec<Quota>> {
        let mut query = select_quotas();
        query.and_where(Expr::col("kind").ne(QuotaKind::DeletedWorkspace.as_str()));
        self.newest(&mut query, window, read).await
    }
}

impl Writer {
    pub async fn quotas_of(&mut self, ids: Vec<i64>) -> Result<Vec<Quota>> {
        let mut query = select_quotas();
        let rows = self
            .connection
            .fetch_all(query.and_where(Expr::col("id").is_in(ids)))
            .await?;
        rows.iter().map(read).collect()
    }

    /// A quota that is there already keeps its count.
    pub async fn set_quota(
        &mut self,
        kind: QuotaKind,
        id: i64,
        links: u64,
        now: Timestamp,
    ) -> Result<()> {
        let row = [
            ("id", id.into()),
            ("kind", kind.as_str().into()),
            ("links_per_month", (links as i64).into()),
            ("created_at", time(now)),
        ];
        let replace = OnConflict::columns(["id", "kind"])
            .update_column("links_per_month")
            .to_owned();
        self.connection
            .upsert(TABLE, vec![row], Some(replace))
            .await
    }

    pub async fn set_quota_usage(&mut self, quota: &Quota) -> Result<()> {
        self.update(TABLE, quota.usage.columns(), is_of(quota.kind, quota.id))
            .await?;
        Ok(())
    }

    pub async fn delete_quota(&mut self, kind: QuotaKind, id: i64) -> Result<()> {
        self.delete(TABLE, is_of(kind, id)).await?;
        Ok(())
    }
}

fn is_of(kind: QuotaKind, id: i64) -> Expr {
    is("id", id).and(is("kind", kind.as_str()))
}

fn select_quotas() -> SelectStatement {
    select(
        TABLE,
        &[
            "id",
            "kind",
            "links_per_month",
            "month",
            "month_links",
            "created_at",
        ],
    )
}

fn read(row: &Row) -> Result<Quota> {
    Ok(Quota {
        kind: row.parsed("kind")?,
        id: row.get("id")?,
        links_per_month: row.count("links_per_month")?,
        usage: read_usage(row)?,
        created_at: row.time("created_at")?,
    })
}
