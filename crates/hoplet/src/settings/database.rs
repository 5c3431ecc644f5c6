//! Opening the database that the settings name.

use anyhow::{Result, anyhow, ensure};
use hoplet_service::{Config, Error, Location, Service};

use super::Settings;

impl Settings {
    /// For a command that would give a wrong answer from a database that the server does not use.
    pub(crate) async fn open_existing(&self, config: Config) -> Result<Service> {
        ensure!(
            self.has_database(&config).await?,
            "there is no Hoplet database at {}; give this command the server's {}, or start 'hoplet' once to make one",
            config.database,
            self.database_setting()
        );
        self.open(config).await
    }

    /// For a command with which a new installation can be prepared.
    pub(crate) async fn open_or_create(&self, config: Config) -> Result<Service> {
        let is_new = !self.has_database(&config).await?;
        let database = config.database.clone();
        let service = self.open(config).await?;
        if is_new {
            eprintln!("Created a new database at {database}.");
        }
        Ok(service)
    }

    pub(crate) async fn open(&self, config: Config) -> Result<Service> {
        if self.database_url.is_none() {
            self.create_data_dir()?;
        }
        let database = config.database.clone();
        Service::open(config)
            .await
            .map_err(|error| self.name_setting(&database, error))
    }

    async fn has_database(&self, config: &Config) -> Result<bool> {
        config
            .has_database()
            .await
            .map_err(|error| self.name_setting(&config.database, error))
    }

    fn database_setting(&self) -> &'static str {
        if self.database_url.is_some() {
            "HOPLET_DATABASE_URL"
        } else {
            "HOPLET_DATA_DIR"
        }
    }

    fn name_setting(&self, database: &Location, error: Error) -> anyhow::Error {
        match error {
            Error::Database(cause) => {
                anyhow!(
                    "{}: cannot use the database {database}: {cause}",
                    self.database_setting()
                )
            }
            other => other.into(),
        }
    }
}
