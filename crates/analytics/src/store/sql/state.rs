//! How far the roll-up and the retention have got.

use hoplet_db::{Connection, Result};
use sea_query::Query;

pub(crate) const TABLE: &str = "click_state";

#[derive(Default)]
pub(crate) struct State {
    pub last_segment: i64,
    /// No click in a segment is later than this.
    pub latest_at: i64,
    /// Raw clicks before this quarter hour may be gone.
    pub raw_from: i64,
}

impl State {
    pub(crate) async fn read(connection: &mut Connection) -> Result<Self> {
        let query = Query::select()
            .columns(["last_block", "latest_at", "raw_from"])
            .from(TABLE)
            .take();
        let Some(row) = connection.fetch_optional(&query).await? else {
            return Ok(Self::default());
        };
        Ok(Self {
            last_segment: row.get("last_block")?,
            latest_at: row.get("latest_at")?,
            raw_from: row.get("raw_from")?,
        })
    }
}
