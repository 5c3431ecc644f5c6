//! An installation's two databases, and copying them to another place.

use hoplet_analytics::ClickStore;
use hoplet_db::{Database, Location, NewFile, Progress, Snapshot};
use hoplet_store::Store;

use crate::kernel::{DatabaseConfig, Error, Result};

/// On a server the two are usually one.
#[derive(Clone)]
pub(super) struct Databases {
    pub links: Location,
    pub clicks: Location,
}

impl Databases {
    pub(super) fn of(config: &DatabaseConfig) -> Self {
        Self {
            links: config.links.clone(),
            clicks: config.clicks_location(),
        }
    }

    pub(super) fn at(links: Location) -> Self {
        Self {
            clicks: links.sibling("clicks"),
            links,
        }
    }

    pub(super) async fn migrate(&self) -> Result<Store> {
        ClickStore::open(&self.clicks, 1, true, None).await?;
        Ok(Store::open(Database::open(&self.links, 1).await?, true).await?)
    }

    /// Refuses a place where a copy would overwrite anything but an unfinished copy into one
    /// database.
    pub(super) async fn require_vacant(&self) -> Result<()> {
        let taken = |place: &dyn std::fmt::Display, what: &str| {
            Err(Error::Transfer(format!(
                "{place} holds {what} already; move it aside or name an empty place, also after a copy that was cut short"
            )))
        };
        // SQLite would apply a log that was left behind to the new file.
        let files = [&self.links, &self.clicks]
            .into_iter()
            .filter_map(Location::file);
        let mut files =
            files.flat_map(|file| [file.to_owned(), format!("{}-wal", file.display()).into()]);
        if let Some(file) = files.find(|file| file.exists()) {
            return taken(&file.display(), "data");
        }
        let links = Database::open(&self.links, 1);
        let links = if self.links.file().is_none() {
            Some(links.await?)
        } else {
            None
        };
        // A database that has only ever held clicks has no tables for links.
        let has_begun = match &links {
            Some(links) if self.clicks.to_string() == self.links.to_string() => {
                Store::open(links.clone(), false).await.is_ok()
            }
            _ => false,
        };
        if self.clicks.file().is_none()
            && !has_begun
            && !ClickStore::open(&self.clicks, 1, true, None)
                .await?
                .is_empty()
                .await?
        {
            return taken(&self.clicks, "clicks");
        }
        if let Some(links) = links
            && Store::open(links, true).await?.secrets().await?.is_some()
        {
            return taken(&self.links, "an installation");
        }
        Ok(())
    }

    /// The links are read first, so that none lacks its imported total, and written last: until
    /// they are all there, the copy does not count as an installation.
    pub(super) async fn copy_to(&self, target: &Self, progress: Progress<'_>) -> Result<()> {
        let links = PendingCopy::begin(&self.links, &target.links).await?;
        let clicks = PendingCopy::begin(&self.clicks, &target.clicks).await?;
        if let PendingCopy::Rows(_, database) = &links {
            Store::open(Database::open(&self.links, 1).await?, false).await?;
            Store::open(Database::clone(database), true).await?;
        }
        if let PendingCopy::Rows(..) = clicks {
            ClickStore::open(&self.clicks, 1, false, None).await?;
            ClickStore::open(&target.clicks, 1, true, None).await?;
        }
        clicks.finish(progress).await?;
        links.finish(progress).await
    }
}

enum PendingCopy {
    File(NewFile),
    Rows(Box<Snapshot>, Box<Database>),
}

impl PendingCopy {
    async fn begin(source: &Location, target: &Location) -> Result<Self> {
        let database = Database::open(source, 1).await?;
        Ok(match source.file().and(target.file()) {
            Some(file) => Self::File(database.copy_to_file(file).await?),
            None => Self::Rows(
                database.consistent_snapshot().await?.into(),
                Database::open(target, 1).await?.into(),
            ),
        })
    }

    async fn finish(self, progress: Progress<'_>) -> Result<()> {
        Ok(match self {
            Self::File(file) => file.keep(),
            Self::Rows(mut snapshot, target) => {
                snapshot.copy_to(&target, "installation", progress).await
            }
        }?)
    }
}
