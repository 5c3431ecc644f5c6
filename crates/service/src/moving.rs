//! Moving an installation's data to where there is more room.

use hoplet_analytics::ClickStore;
use hoplet_db::{Database, Dialect, Location, Progress};
use hoplet_store::Store;

use crate::access::Permission;
use crate::{Actor, Error, Result, Service};

impl Service {
    /// Nodes do this when they first need ClickHouse, so that they start without it.
    pub async fn migrate_clickhouse(&self) -> Result<()> {
        self.clicks
            .prepare_clickhouse()
            .await
            .map_err(|error| Error::Setting("HOPLET_CLICKHOUSE_URL", error.to_string()))
    }

    /// Shards the links with Citus.
    pub async fn distribute(&self, actor: &Actor) -> Result<()> {
        actor.may(Permission::Administer)?;
        Ok(self.store.distribute().await?)
    }

    /// Copies everything from SQLite to a new database on a server, and compares the two. After an
    /// interruption it can be run again.
    pub async fn copy_to(&self, actor: &Actor, target: &Location, progress: Progress<'_>) -> Result<()> {
        actor.may(Permission::Administer)?;
        let mut links = Database::open(&self.config.database, 1).await?.hold_still().await?;
        let mut clicks = Database::open(&self.config.clicks_location(), 1).await?.hold_still().await?;
        let database = Database::open(target, 2).await?;
        if database.dialect() == Dialect::Sqlite {
            return Err(Error::Conflict("the target must be PostgreSQL or MySQL"));
        }
        if Store::open(database.clone(), true).await?.secrets().await?.is_some() {
            return Err(Error::Conflict(
                "the target holds an installation already; give the copy an empty database",
            ));
        }
        ClickStore::open(target, 1, true, None).await?.make_room_for(&self.clicks).await?;
        clicks.copy_to(&database, "", progress).await?;
        // Until this row is there, the copy does not count as an installation.
        Ok(links.copy_to(&database, "installation", progress).await?)
    }

    /// Moves the raw clicks that SQL holds to ClickHouse. `progress` is told how many have gone so far.
    pub async fn move_clicks(&self, actor: &Actor, progress: impl Fn(u64)) -> Result<u64> {
        actor.may(Permission::Administer)?;
        if self.config.clickhouse.is_none() {
            return Err(Error::Setting("HOPLET_CLICKHOUSE_URL", "must be set to move clicks there".into()));
        }
        Ok(self.clicks.move_to_clickhouse(self.now(), progress).await?)
    }
}
