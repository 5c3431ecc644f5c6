//! Inserting a batch, so that a repeat adds nothing.

use hoplet_db::Result;
use hoplet_domain::limits;
use serde::Serialize;

use super::ClickHouse;
use super::connection::failure;
use crate::event::batch::Batch;

impl ClickHouse {
    /// The same `token` must always come with the same batch. If only a view failed, the repeat
    /// fills it.
    pub(crate) async fn insert(&self, token: &str, batch: &Batch) -> Result<()> {
        self.prepare().await?;
        self.insert_rows("clicks", token, batch.click_events())
            .await?;
        self.insert_rows("measurements", token, batch.measurement_events())
            .await
    }

    async fn insert_rows(
        &self,
        table: &str,
        token: &str,
        rows: impl Iterator<Item = impl Serialize>,
    ) -> Result<()> {
        let mut body = Vec::new();
        for (index, row) in rows.enumerate() {
            serde_json::to_writer(&mut body, &row).map_err(failure)?;
            body.push(b'\n');
            // This runs beside the visits.
            if index % 256 == 255 {
                tokio::task::yield_now().await;
            }
        }
        if body.is_empty() {
            return Ok(());
        }
        let query = format!("INSERT INTO {table} FORMAT JSONEachRow");
        let settings = [
            ("insert_deduplicate", "1"),
            ("insert_deduplication_token", token),
            ("deduplicate_blocks_in_dependent_materialized_views", "1"),
            ("date_time_input_format", "best_effort"),
        ];
        self.send_rows(
            &query,
            &settings,
            body,
            limits::BACKGROUND_STATEMENT_TIMEOUT,
        )
        .await
    }
}
