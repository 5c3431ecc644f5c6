//! Starting from the database or, while that is away, from the saved cache.

use hoplet_analytics::ClickStore;
use hoplet_domain::limits;
use hoplet_redirect::{Caches, SavedCache};
use hoplet_store::{Secrets, Store};
use tokio::time::sleep;

use super::{Error, Kernel, KernelConfig, Result};

pub(super) struct Opened {
    pub store: Store,
    pub clicks: ClickStore,
    pub secrets: Secrets,
    pub caches: Caches,
    pub is_offline: bool,
}

pub(super) async fn open(config: &KernelConfig) -> Result<Opened> {
    let saved = config
        .saved_cache_folder
        .as_deref()
        .and_then(SavedCache::read);
    match (connect(config, saved.as_ref()).await, saved) {
        (Err(Error::Database(error)), Some(saved)) if error.is_outage() => {
            tracing::error!(%error, "starting from the saved cache, as the database is away");
            Ok(Opened {
                store: config.databases.lazy_links(),
                clicks: config.databases.lazy_clicks()?,
                secrets: saved.secrets().clone(),
                caches: Caches::from_saved(&saved, config.cache_bytes, config.policy.clone())?,
                is_offline: true,
            })
        }
        (outcome, _) => outcome,
    }
}

async fn connect(config: &KernelConfig, saved: Option<&SavedCache>) -> Result<Opened> {
    let store = config.databases.open_links().await?;
    let secrets = if config.databases.may_migrate {
        store.install(config.clock.now()).await?
    } else {
        let secrets = store.secrets().await?;
        secrets.ok_or(hoplet_db::Error::NotMigrated("links"))?
    };
    let saved = saved.filter(|saved| *saved.secrets() == secrets);
    let clicks = config.databases.open_clicks(saved.is_some()).await?;
    let policy = config.policy.clone();
    let caches = Caches::open(&store, config.cache_bytes, policy, config.clock.now()).await?;
    if let Some(saved) = saved {
        caches.warm_up(&store, saved).await?;
    }
    Ok(Opened {
        store,
        clicks,
        secrets,
        caches,
        is_offline: false,
    })
}

impl Kernel {
    /// A node that started without its database makes up for the checks of a start. On an error, it must start again.
    pub async fn check_database_on_return(&self) -> Result<()> {
        if !self.has_started_offline {
            return Ok(());
        }
        let cause = loop {
            match self.is_same_installation().await {
                Ok(true) => {
                    tracing::info!("the database is back");
                    return Ok(());
                }
                Ok(false) => break "it holds another installation".into(),
                Err(error) if error.is_outage() => sleep(limits::FEED_POLL_INTERVAL).await,
                Err(error) => break error.to_string(),
            }
        };
        Err(Error::Setting(
            "HOPLET_DATABASE_URL",
            format!(
                "the database does not go with the saved cache, so start Hoplet again: {cause}"
            ),
        ))
    }

    async fn is_same_installation(&self) -> hoplet_db::Result<bool> {
        let is_same = self.store.secrets().await?.as_ref() == Some(&self.secrets);
        self.store.require_schema().await?;
        Ok(is_same)
    }
}
