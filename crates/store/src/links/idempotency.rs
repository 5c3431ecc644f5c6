//! First answers to requests that carried an `Idempotency-Key`.

use std::collections::HashMap;

use hoplet_db::{Error, Result};
use hoplet_domain::limits;
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, Query};

use crate::Writer;

pub(crate) const TABLE: &str = "idempotency_records";
/// No answer to a create has this status of its own.
pub(crate) const ERASED_STATUS: u16 = 410;

pub struct IdempotencyRecord {
    pub fingerprint: [u8; 32],
    pub status: u16,
    pub body: Vec<u8>,
}

impl IdempotencyRecord {
    pub fn is_erased(&self) -> bool {
        self.status == ERASED_STATUS
    }
}

impl Writer {
    /// Returns the records among `ids` that still hold. Those that have run out are removed to make
    /// room.
    pub async fn idempotency_records(
        &mut self,
        ids: &[[u8; 32]],
        now: Timestamp,
    ) -> Result<HashMap<[u8; 32], IdempotencyRecord>> {
        let mut records = HashMap::new();
        if ids.is_empty() {
            return Ok(records);
        }
        let mut query = Query::select();
        query
            .columns(["id", "fingerprint", "status", "body", "expires_at"])
            .from(TABLE);
        query
            .and_where(Expr::col("id").is_in(ids.iter().map(|id| id.to_vec())))
            .order_by("part", Order::Asc);
        let mut expired = Vec::new();
        for row in self.connection.fetch_all(&query).await? {
            let hash =
                |column| <[u8; 32]>::try_from(row.get::<&[u8]>(column)?).map_err(Error::unreadable);
            if row.get::<i64>("expires_at")? <= now.as_microsecond() {
                expired.push(row.get("id")?);
                continue;
            }
            let fingerprint = hash("fingerprint")?;
            let status = row.count("status")? as u16;
            let record = records.entry(hash("id")?).or_insert(IdempotencyRecord {
                fingerprint,
                status,
                body: Vec::new(),
            });
            record.body.extend_from_slice(row.get("body")?);
        }
        self.delete_records(expired).await?;
        Ok(records)
    }

    pub async fn insert_idempotency_records(
        &mut self,
        records: &HashMap<[u8; 32], IdempotencyRecord>,
        expires_at: Timestamp,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for (id, record) in records {
            for (part, body) in (0i64..).zip(record.body.chunks(limits::BYTES_PER_STATEMENT)) {
                rows.push([
                    ("id", id.to_vec().into()),
                    ("part", part.into()),
                    ("fingerprint", record.fingerprint.to_vec().into()),
                    ("status", i64::from(record.status).into()),
                    ("body", body.to_vec().into()),
                    ("expires_at", expires_at.as_microsecond().into()),
                ]);
            }
        }
        self.connection.insert(TABLE, rows).await
    }

    /// Removes one batch of records that have run out, and says how many it found.
    pub async fn sweep_idempotency_records(&mut self, now: Timestamp) -> Result<usize> {
        let mut query = Query::select();
        query
            .column("id")
            .from(TABLE)
            .and_where(Expr::col("expires_at").lte(now.as_microsecond()));
        let rows = self
            .connection
            .fetch_all(query.limit(limits::SWEEP_BATCH_ROWS as u64))
            .await?;
        self.delete_records(
            rows.iter()
                .map(|row| row.get("id"))
                .collect::<Result<_>>()?,
        )
        .await?;
        Ok(rows.len())
    }

    async fn delete_records(&mut self, ids: Vec<Vec<u8>>) -> Result<()> {
        if !ids.is_empty() {
            self.connection
                .execute(
                    Query::delete()
                        .from_table(TABLE)
                        .and_where(Expr::col("id").is_in(ids)),
                )
                .await?;
        }
        Ok(())
    }
}
