//! Where the data is, and opening it.

use hoplet_analytics::{ClickHouse, ClickStore};
use hoplet_db::{Database, Location};
use hoplet_domain::limits;
use hoplet_store::Store;
use url::Url;

use super::outbound::client_for;
use super::{Error, Result};

#[derive(Clone)]
pub struct DatabaseConfig {
    pub links: Location,
    /// This is another database for clicks, or other credentials for the same.
    pub clicks: Option<Location>,
    pub clickhouse: Option<Url>,
    pub may_migrate: bool,
    /// Redirects, the API and statistics each get this many.
    pub connections: u32,
}

impl DatabaseConfig {
    /// Tells whether there is an installation, without creating anything.
    pub async fn exists(&self) -> Result<bool> {
        if let Some(file) = self.links.file() {
            // If the folder cannot be read, opening the file will say why.
            return Ok(file.try_exists().unwrap_or(true));
        }
        let database = Database::open(&self.links, 1).await?;
        let has_tables = Store::has_tables(&database).await;
        database.close().await;
        Ok(has_tables?)
    }

    pub(crate) fn clicks_location(&self) -> Location {
        self.clicks
            .clone()
            .unwrap_or_else(|| self.links.sibling("clicks"))
    }

    pub(crate) fn connect_clickhouse(
        &self,
        may_migrate: bool,
    ) -> Result<Option<ClickHouse>, String> {
        let Some(url) = &self.clickhouse else {
            return Ok(None);
        };
        let client = client_for(url, limits::REPORT_TIMEOUT).map_err(|failure| failure.0)?;
        ClickHouse::new(url, client, may_migrate).map(Some)
    }

    pub(super) async fn open_links(&self) -> Result<Store> {
        let database = Database::open(&self.links, self.connections).await?;
        Ok(Store::open(database, self.may_migrate).await?)
    }

    pub(super) async fn open_clicks(&self) -> Result<ClickStore> {
        let clickhouse = self
            .connect_clickhouse(self.may_migrate)
            .map_err(|cause| Error::Setting("HOPLET_CLICKHOUSE_URL", cause))?;
        let location = self.clicks_location();
        let opened =
            ClickStore::open(&location, self.connections, self.may_migrate, clickhouse).await;
        opened.map_err(|error| match &self.clicks {
            Some(database) => Error::Setting(
                "HOPLET_CLICKS_DATABASE_URL",
                format!("cannot use the database {database}: {error}"),
            ),
            None => error.into(),
        })
    }
}
