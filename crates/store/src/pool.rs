//! The pool of unused random codes.

use hoplet_db::Result;
use hoplet_domain::{Code, limits};
use sea_query::{Expr, ExprTrait, Order};

use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "code_pool";

impl Store {
    pub async fn count_pooled_codes(&self) -> Result<u64> {
        self.count(TABLE, Expr::val(true)).await
    }
}

impl Writer {
    pub async fn add_to_pool(&mut self, codes: &[Code]) -> Result<()> {
        let rows =
            codes.iter().map(|code| [("id", rand::random::<i64>().into()), ("code", code.as_str().into())]);
        self.connection.insert(TABLE, rows.collect()).await
    }

    /// They are the caller's only if this transaction commits. It gets none if the pool is empty.
    pub async fn claim_from_pool(&mut self) -> Result<Vec<Code>> {
        let mut query = select(TABLE, &["id", "code"]);
        let rows = self
            .connection
            .fetch_all(query.order_by("id", Order::Asc).limit(limits::CODES_PER_LEASE))
            .await?;
        if let Some(last) = rows.last() {
            self.delete(TABLE, Expr::col("id").lte(last.get::<i64>("id")?)).await?;
        }
        rows.iter().map(|row| row.get("code").map(Code::trusted)).collect()
    }
}
