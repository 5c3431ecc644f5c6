//! Receipts, by which any node can tell that a form has been acted on.
//!
//! They are kept and swept with the idempotency records. Their key decides a race, so they need no
//! lock.

use hoplet_db::{Connection, Result};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Query};

use crate::Store;
use crate::columns::{is, time};
use crate::links::idempotency::TABLE;
use crate::statements::select;

pub struct Receipt {
    pub id: [u8; 32],
    pub body: Vec<u8>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Store {
    pub async fn receipt_body(&self, id: &[u8; 32], now: Timestamp) -> Result<Option<Vec<u8>>> {
        let mut query = select(TABLE, &["body"]);
        query
            .and_where(is("id", id.to_vec()))
            .and_where(Expr::col("expires_at").gt(time(now)));
        self.one(&query, |row| row.get("body")).await
    }

    /// Returns false if there is such a receipt already.
    pub async fn add_receipt(&self, receipt: &Receipt) -> Result<bool> {
        let mut transaction = self.database.begin().await?;
        if !insert_receipt(&mut transaction, receipt).await? {
            return Ok(false);
        }
        transaction.commit().await?;
        Ok(true)
    }

    pub async fn delete_receipt(&self, id: &[u8; 32]) -> Result<()> {
        let mut transaction = self.database.begin().await?;
        transaction
            .execute(
                Query::delete()
                    .from_table(TABLE)
                    .and_where(is("id", id.to_vec())),
            )
            .await?;
        transaction.commit().await
    }
}

/// If it returns false, the transaction must be dropped.
pub(crate) async fn insert_receipt(
    transaction: &mut Connection,
    receipt: &Receipt,
) -> Result<bool> {
    let has_expired = Expr::col("expires_at").lte(time(receipt.created_at));
    let mut delete = Query::delete();
    delete
        .from_table(TABLE)
        .and_where(is("id", receipt.id.to_vec()))
        .and_where(has_expired);
    transaction.execute(&delete).await?;
    let row = [
        ("id", receipt.id.to_vec().into()),
        ("part", 0i64.into()),
        ("fingerprint", receipt.id.to_vec().into()),
        ("status", 0i64.into()),
        ("body", receipt.body.clone().into()),
        ("expires_at", time(receipt.expires_at)),
    ];
    match transaction.insert(TABLE, vec![row]).await {
        Ok(()) => Ok(true),
        Err(error) if error.is_duplicate() => Ok(false),
        Err(error) => Err(error),
    }
}
