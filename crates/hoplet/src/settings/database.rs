//! Opening the database that the settings name.

use anyhow::{Result, anyhow, ensure};
use hoplet_service::{App, Clock, Config, Error, Location};

use super::Settings;

impl Settings {
    pub(crate) async fn open_for_command(&self, may_create: bool) -> Result<App> {
        let config = self.config(self.https.listen(), Clock::default())?;
        if may_create {
            self.open_or_create(config).await
        } else {
            self.open_existing(config).await
        }
    }

    /// For a command that would give a wrong answer from a database that the server does not use.
    pub(crate) async fn open_existing(&self, config: Config) -> Result<App> {
        ensure!(
            self.has_database(&config).await?,
            "there is no Hoplet database at {}; give this command the server's {}, or start 'hoplet' once to make one",
            config.kernel.databases.links,
            self.database_setting()
        );
        self.open(config).await
    }

    /// For a command with which a new installation can be prepared.
    pub(crate) async fn open_or_create(&self, config: Config) -> Result<App> {
        let is_new = !self.has_database(&config).await?;
        let database = config.kernel.databases.links.clone();
        let app = self.open(config).await?;
        if is_new {
            eprintln!("Created a new database at {database}.");
        }
        Ok(app)
    }

    pub(crate) async fn open(&self, config: Config) -> Result<App> {
        if self.database_url.is_none() {
            self.create_data_dir()?;
        }
        let database = config.kernel.databases.links.clone();
        App::open(config)
            .await
            .map_err(|error| self.name_setting(&database, error))
    }

    async fn has_database(&self, config: &Config) -> Result<bool> {
        config
            .kernel
            .databases
            .exists()
            .await
            .map_err(|error| self.name_setting(&config.kernel.databases.links, error))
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
