//! Counting the uses of a link that has `max_clicks`.
//!
//! One conditional statement decides, so this is exact without the lock on links.

use hoplet_db::Result;
use hoplet_domain::Name;
use sea_query::{Expr, ExprTrait, Query};

use crate::links::receipts::insert_receipt;
use crate::links::row::is_named;
use crate::statements::select;
use crate::{Receipt, Store, Writer};

impl Store {
    pub async fn uses(&self, name: &Name) -> Result<u64> {
        let uses = self
            .one(
                select("links", &["uses"]).and_where(is_named(name)),
                |row| row.count("uses"),
            )
            .await?;
        Ok(uses.unwrap_or(u64::MAX))
    }

    /// Returns whether a use was spent, and it is then on disk with its receipt.
    /// None is spent if none is left, or if there is such a receipt already.
    pub async fn spend_use(
        &self,
        name: &Name,
        max_clicks: u64,
        receipt: Option<&Receipt>,
    ) -> Result<bool> {
        let mut transaction = self.database.begin().await?;
        if let Some(receipt) = receipt
            && !insert_receipt(&mut transaction, receipt).await?
        {
            return Ok(false);
        }
        let mut spend = Query::update();
        spend
            .table("links")
            .value("uses", Expr::col("uses").add(1i64));
        spend
            .and_where(is_named(name))
            .and_where(Expr::col("uses").lt(max_clicks as i64));
        if transaction.execute(&spend).await? == 0 {
            return Ok(false);
        }
        transaction.commit().await?;
        Ok(true)
    }
}

impl Writer {
    pub async fn set_uses(&mut self, name: &Name, uses: u64) -> Result<()> {
        self.update("links", [("uses", (uses as i64).into())], is_named(name))
            .await?;
        Ok(())
    }
}
