//! When the cache is saved.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hoplet_domain::limits;
use hoplet_store::Secrets;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;

use super::Resolver;
use crate::SavedCache;
use crate::caches::Header;

pub struct CacheSaver {
    resolver: Arc<Resolver>,
    folder: PathBuf,
    secrets: Secrets,
    /// The lock is held while writing. It is `None` while there is no file of this process.
    last_save: Mutex<Option<LastSave>>,
}

struct LastSave {
    policy_generation: u64,
    next_due: Timestamp,
}

impl CacheSaver {
    pub fn new(resolver: Arc<Resolver>, folder: PathBuf, secrets: Secrets) -> Arc<Self> {
        resolver.caches.start_noting_changes();
        Arc::new(Self {
            resolver,
            folder,
            secrets,
            last_save: Mutex::new(None),
        })
    }

    /// It always writes down the names that have changed, and the whole cache if that is due or `is_forced`.
    pub async fn save(self: &Arc<Self>, is_forced: bool) -> io::Result<()> {
        let saver = self.clone();
        let saved = spawn_blocking(move || saver.write(is_forced)).await?;
        // A file that lacks a change would bring an old link back.
        saved.inspect_err(|_| SavedCache::remove(&self.folder))
    }

    fn write(&self, is_forced: bool) -> io::Result<()> {
        let caches = &self.resolver.caches;
        let mut last_save = self.last_save.lock();
        let last = last_save.take();
        let changes = caches.take_changes();
        if !changes.names.is_empty() {
            SavedCache::add_to_journal(&self.folder, &changes.names)?;
        }
        let now = self.resolver.clock.now();
        let policy_generation = caches.policy.get().generation;
        let is_recent =
            |last: &LastSave| last.policy_generation == policy_generation && now < last.next_due;
        if !is_forced && !changes.has_gap && last.as_ref().is_some_and(is_recent) {
            *last_save = last;
            return Ok(());
        }

        // These are read before the routes, which can then only be newer.
        let (versions, confirmed_at) = caches.last_confirmation();
        let header = Header {
            secrets: self.secrets.clone(),
            versions,
            confirmed_at,
            policy: caches.policy.rows(),
        };
        let bytes = SavedCache::write(&self.folder, &header, caches.routes.unguarded_entries())?;
        *last_save = Some(LastSave {
            policy_generation,
            next_due: now + pause_after(bytes),
        });
        Ok(())
    }
}

fn pause_after(bytes: u64) -> Duration {
    Duration::from_secs(bytes / limits::SAVED_CACHE_BYTES_PER_SECOND).clamp(
        limits::SHORTEST_CACHE_SAVE_PAUSE,
        limits::LONGEST_CACHE_SAVE_PAUSE,
    )
}
