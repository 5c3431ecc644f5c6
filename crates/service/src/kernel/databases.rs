//! Where the data is, and opening it.

use hoplet_analytics::{ClickHouse, ClickStore};
use hoplet_db::{Database, Location};
use hoplet_domain::limits;
use hoplet_store::Store;
use url::Url;

use super::outbound::prepare_tls;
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
        ClickHouse::new(url, prepare_tls(), may_migrate).map(Some)
    }

    pub(super) async fn open_links(&self) -> Result<Store> {
        let database = Database::open(&self.links, self.connections).await?;
        Ok(Store::open(database, self.may_migrate).await?)
    }

    /// It is `None` unless there is an installation that is up to date.
    pub(crate) async fn open_existing_links(&self) -> Option<Store> {
        if !self.exists().await.ok()? {
            return None;
        }
        let database = Database::open(&self.links, 1).await.ok()?;
        Store::open(database, false).await.ok()
    }

    pub(super) fn lazy_links(&self) -> Store {
        Store::new(Database::lazy(
            &self.links,
            self.connections,
            limits::STATEMENT_TIMEOUT,
        ))
    }

    pub(super) fn lazy_clicks(&self) -> Result<ClickStore> {
        Ok(ClickStore::lazy(
            &self.clicks_location(),
            self.connections,
            self.own_clickhouse()?,
        ))
    }

    fn own_clickhouse(&self) -> Result<Option<ClickHouse>> {
        self.connect_clickhouse(self.may_migrate)
            .map_err(|cause| Error::Setting("HOPLET_CLICKHOUSE_URL", cause))
    }

    /// With `may_be_away`, this release has run here before, so the tables are known to be there.
    pub(super) async fn open_clicks(&self, may_be_away: bool) -> Result<ClickStore> {
        let location = self.clicks_location();
        let clickhouse = self.own_clickhouse()?;
        let opened =
            ClickStore::open(&location, self.connections, self.may_migrate, clickhouse).await;
        if let Err(error) = &opened
            && may_be_away
            && error.is_outage()
        {
            tracing::warn!(%error, "starting without the database of clicks");
            return self.lazy_clicks();
        }
        opened.map_err(|error| match &self.clicks {
            Some(database) => Error::Setting(
                "HOPLET_CLICKS_DATABASE_URL",
                format!("cannot use the database {database}: {error}"),
            ),
            None => error.into(),
        })
    }
}
