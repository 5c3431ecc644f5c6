//! Copying conversions into another workspace.

use hoplet_db::{Error, Result};
use hoplet_domain::{Conversion, WorkspaceId};
use sea_query::{Expr, ExprTrait, Query, SelectStatement, Value};

use super::row::TABLE;
use crate::Writer;
use crate::columns::is;
use crate::statements::select;

const COPIED: [&str; 14] = [
    "id",
    "created_at",
    "happened_at",
    "clicked_at",
    "click_key",
    "had_click_id",
    "event",
    "source",
    "customer_id",
    "external_id",
    "fingerprint",
    "amount",
    "currency",
    "metadata",
];

impl Writer {
    /// A conversion whose external id the target knows already is copied too, and a repeat of that id finds the target's own.
    pub async fn copy_conversions(
        &mut self,
        from: WorkspaceId,
        to: WorkspaceId,
        conversions: &[Conversion],
    ) -> Result<()> {
        let ids = conversions.iter().map(|conversion| conversion.id.0);
        let is_listed = is("workspace_id", from.0).and(Expr::col("id").is_in(ids));
        let mut query = select(TABLE, &["unique_key"]);
        query
            .and_where(is_listed.clone())
            .and_where(Expr::col("unique_key").is_not_null());
        let keys = self.unique_keys(query.lock_exclusive()).await?;
        let mut query = select(TABLE, &["unique_key"]);
        query.and_where(is("workspace_id", to.0).and(Expr::col("unique_key").is_in(keys)));
        let taken = self.unique_keys(&query).await?;
        let is_taken = is_listed.clone().and(Expr::col("unique_key").is_in(taken));
        self.update(TABLE, [("unique_key", Value::String(None))], is_taken)
            .await?;

        let mut source = select(TABLE, &COPIED);
        source
            .column("unique_key")
            .expr(Expr::val(to.0))
            .and_where(is_listed);
        let mut insert = Query::insert();
        insert
            .into_table(TABLE)
            .columns(COPIED.into_iter().chain(["unique_key", "workspace_id"]));
        self.connection
            .execute(insert.select_from(source).map_err(Error::unreadable)?)
            .await?;
        Ok(())
    }

    async fn unique_keys(&mut self, query: &SelectStatement) -> Result<Vec<String>> {
        let rows = self.connection.fetch_all(query).await?;
        rows.iter().map(|row| row.get("unique_key")).collect()
    }
}
