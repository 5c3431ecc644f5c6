//! Text in the answers that are kept for retries.

use hoplet_db::Result;
use sea_query::{Cond, Expr, ExprTrait};

use crate::columns::is;
use crate::links::idempotency::{ERASED_STATUS, TABLE};
use crate::statements::select;
use crate::{Store, Writer};

impl Store {
    /// Returns the ids of the answers that have any of the texts.
    pub async fn answers_with(&self, texts: &[String]) -> Result<Vec<Vec<u8>>> {
        let dialect = self.database.dialect();
        let has_any = texts.iter().fold(Cond::any(), |any, text| {
            any.add(dialect.contains("body", text.as_bytes().to_vec()))
        });
        let mut query = select(TABLE, &["id"]);
        self.all(query.distinct().cond_where(has_any), |row| row.get("id"))
            .await
    }
}

impl Writer {
    /// The record stays, so that a retry does not make the link again.
    pub async fn erase_answer(&mut self, id: &[u8]) -> Result<()> {
        let is_meant = is("id", id.to_vec());
        self.delete(TABLE, is_meant.clone().and(Expr::col("part").gt(0i64)))
            .await?;
        let values = [
            ("status", i64::from(ERASED_STATUS).into()),
            ("body", Vec::<u8>::new().into()),
        ];
        self.update(TABLE, values, is_meant).await?;
        Ok(())
    }
}
