//! Clicks in ClickHouse, over its HTTP interface.
//!
//! It takes the place of batches, segments and summaries. The SQL store keeps what needs a
//! transaction: which batches have arrived, and each link's totals. An answer adds up what both
//! hold.

mod backup;
mod breakdowns;
mod connection;
mod intake;
mod raw;
mod report;
mod schema;
mod selecting;
mod series;
mod stats;
mod upkeep;
mod variants;

use std::sync::Arc;

use hoplet_db::Result;
use rustls::crypto::CryptoProvider;
use tokio::sync::OnceCell;
use url::Url;

pub struct ClickHouse {
    client: clickhouse::Client,
    may_migrate: bool,
    is_prepared: OnceCell<()>,
}

impl ClickHouse {
    /// Nothing is asked of the server yet, so that a node starts without it.
    pub fn new(url: &Url, tls: Arc<CryptoProvider>, may_migrate: bool) -> Result<Self, String> {
        Ok(Self {
            client: connection::client_for(url, tls)?,
            may_migrate,
            is_prepared: OnceCell::new(),
        })
    }

    pub(crate) async fn prepare(&self) -> Result<()> {
        self.is_prepared
            .get_or_try_init(|| self.migrate())
            .await
            .copied()
    }

    pub async fn ping(&self) -> Result<()> {
        self.select::<(u8,)>("SELECT 1".into()).await?;
        Ok(())
    }
}
