//! Batches waiting on disk until the store has them, one file each.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use hoplet_domain::limits;

use crate::event::batch::BatchId;

const EXTENSION: &str = "clicks";
/// A file takes at least one block of the disk, however few clicks it holds.
const BLOCK_BYTES: u64 = 4_096;

pub(crate) struct Spool {
    folder: PathBuf,
    /// Keeps a second process on the same data folder out of this one's files.
    _lock: File,
    next: BatchId,
    waiting: VecDeque<Entry>,
    disk_bytes: u64,
    max_disk_bytes: u64,
    memory_bytes: usize,
    /// Consecutive failures to read the oldest batch.
    failed_reads: u32,
}

struct Entry {
    id: BatchId,
    clicks: u64,
    since: SystemTime,
    place: Place,
}

enum Place {
    Disk {
        bytes: u64,
    },
    /// The disk refused it, which need not mean that the store will.
    Memory(Vec<u8>),
}

impl Spool {
    /// Takes the first free folder under `root`, and what stopped processes left in any of them.
    pub(crate) fn open(root: &Path, max_disk_bytes: u64) -> io::Result<Self> {
        let (folder, lock) = claim_folder(root)?;
        for other in fs::read_dir(root)? {
            let other = other?.path();
            if other.is_dir()
                && let Some(_held) = try_lock(&other)?
            {
                for (entry, path) in entries(&other)? {
                    fs::rename(path, folder.join(entry.file_name()))?;
                }
            }
        }
        let mut waiting: Vec<Entry> = entries(&folder)?
            .into_iter()
            .map(|(entry, _)| entry)
            .collect();
        waiting.sort_by_key(|entry| entry.id);
        Ok(Self {
            folder,
            _lock: lock,
            next: BatchId {
                source: rand::random_range(1..i64::MAX),
                number: 1,
            },
            disk_bytes: waiting.iter().map(Entry::disk_bytes).sum(),
            waiting: waiting.into(),
            max_disk_bytes,
            memory_bytes: 0,
            failed_reads: 0,
        })
    }

    /// Returns false if there is no room for the batch.
    pub(crate) fn push(&mut self, clicks: u64, batch: Vec<u8>) -> bool {
        let mut entry = Entry {
            id: self.next,
            clicks,
            since: SystemTime::now(),
            place: Place::Disk {
                bytes: batch.len() as u64,
            },
        };
        // One batch always fits, so that a small limit cannot stop clicks while the store is well.
        if !self.waiting.is_empty() && self.disk_bytes + entry.disk_bytes() > self.max_disk_bytes {
            return false;
        }
        if let Err(error) = self.write(&entry, &batch) {
            tracing::warn!(%error, folder = %self.folder.display(), "cannot write to the click spool");
            if self.memory_bytes + batch.len() > limits::SPOOL_MEMORY_BYTES {
                return false;
            }
            self.memory_bytes += batch.len();
            entry.place = Place::Memory(batch);
        }
        self.next.number += 1;
        self.disk_bytes += entry.disk_bytes();
        self.waiting.push_back(entry);
        true
    }

    /// Returns the batch to deliver next. It stays until it is removed. An error may pass, as with
    /// too many open files; a file that is gone or keeps failing reads as empty, so that it holds
    /// up no other.
    pub(crate) fn oldest(&mut self) -> Option<(BatchId, io::Result<Vec<u8>>)> {
        let entry = self.waiting.front()?;
        let bytes = self.read(entry);
        self.failed_reads = if bytes.is_ok() {
            0
        } else {
            self.failed_reads + 1
        };
        let is_lost = |error: &io::Error| {
            error.kind() == io::ErrorKind::NotFound
                || self.failed_reads >= limits::SPOOL_READ_ATTEMPTS
        };
        Some((
            entry.id,
            bytes.or_else(|error| {
                if is_lost(&error) {
                    Ok(Vec::new())
                } else {
                    Err(error)
                }
            }),
        ))
    }

    /// Returns a later batch, if it can be read and only its own process's batches come before it, without a gap.
    pub(crate) fn following(&self, distance: usize) -> Option<Vec<u8>> {
        let oldest = self.waiting.front()?.id;
        let entry = self.waiting.get(distance)?;
        if entry.id.source != oldest.source || entry.id.number != oldest.number + distance as i64 {
            return None;
        }
        self.read(entry).ok()
    }

    fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        match &entry.place {
            Place::Disk { .. } => fs::read(self.folder.join(entry.file_name())),
            Place::Memory(bytes) => Ok(bytes.clone()),
        }
    }

    pub(crate) fn remove_oldest(&mut self) {
        if let Some(entry) = self.pop() {
            // A file that stays is replayed after a restart, and recognised.
            let _ = fs::remove_file(self.folder.join(entry.file_name()));
        }
    }

    /// Keeps an unreadable file for someone to look at, and says how many clicks it held.
    pub(crate) fn set_oldest_aside(&mut self) -> u64 {
        let Some(entry) = self.pop() else { return 0 };
        let path = self.folder.join(entry.file_name());
        tracing::error!(path = %path.display(), "a spool file cannot be read, and is set aside");
        let _ = fs::rename(&path, path.with_extension("unreadable"));
        entry.clicks
    }

    pub(crate) fn disk_bytes(&self) -> u64 {
        self.disk_bytes
    }

    /// Returns how long the next batch has been waiting.
    pub(crate) fn lag(&self) -> Duration {
        self.waiting
            .front()
            .and_then(|entry| entry.since.elapsed().ok())
            .unwrap_or_default()
    }

    /// Counts the clicks that would not survive a stop.
    pub(crate) fn clicks_in_memory(&self) -> u64 {
        self.waiting
            .iter()
            .filter(|entry| matches!(entry.place, Place::Memory(_)))
            .map(|entry| entry.clicks)
            .sum()
    }

    fn pop(&mut self) -> Option<Entry> {
        let entry = self.waiting.pop_front()?;
        self.disk_bytes -= entry.disk_bytes();
        self.failed_reads = 0;
        if let Place::Memory(bytes) = &entry.place {
            self.memory_bytes -= bytes.len();
        }
        Some(entry)
    }

    fn write(&self, entry: &Entry, batch: &[u8]) -> io::Result<()> {
        let partial = self.folder.join("partial");
        let mut file = File::create(&partial)?;
        file.write_all(batch)?;
        file.sync_data()?;
        fs::rename(partial, self.folder.join(entry.file_name()))
    }
}

impl Entry {
    fn file_name(&self) -> String {
        format!(
            "{}-{}-{}.{EXTENSION}",
            self.id.source, self.id.number, self.clicks
        )
    }

    fn from_file(name: &str, file: &fs::Metadata) -> Option<Self> {
        let mut parts = name.strip_suffix(EXTENSION)?.strip_suffix('.')?.split('-');
        let id = BatchId {
            source: parts.next()?.parse().ok()?,
            number: parts.next()?.parse().ok()?,
        };
        let clicks = parts.next()?.parse().ok()?;
        let since = file.modified().unwrap_or_else(|_| SystemTime::now());
        Some(Self {
            id,
            clicks,
            since,
            place: Place::Disk { bytes: file.len() },
        })
    }

    fn disk_bytes(&self) -> u64 {
        match self.place {
            Place::Disk { bytes } => bytes.next_multiple_of(BLOCK_BYTES),
            Place::Memory(_) => 0,
        }
    }
}

fn claim_folder(root: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        let folder = root.join(number.to_string());
        fs::create_dir_all(&folder)?;
        match try_lock(&folder)? {
            Some(lock) => return Ok((folder, lock)),
            None => number += 1,
        }
    }
}

fn try_lock(folder: &Path) -> io::Result<Option<File>> {
    let file = File::create(folder.join("lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(error)) => Err(error),
    }
}

fn entries(folder: &Path) -> io::Result<Vec<(Entry, PathBuf)>> {
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)? {
        let file = file?;
        let entry = Entry::from_file(&file.file_name().to_string_lossy(), &file.metadata()?);
        entries.extend(entry.map(|entry| (entry, file.path())));
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(spool: &mut Spool) -> Vec<u8> {
        let mut bytes = Vec::new();
        while let Some((_, batch)) = spool.oldest() {
            bytes.extend(batch.unwrap());
            spool.remove_oldest();
        }
        bytes
    }

    #[test]
    fn a_new_process_takes_over_what_stopped_ones_left_in_order() {
        let root = tempfile::tempdir().unwrap();
        let mut running = Spool::open(root.path(), u64::MAX).unwrap();
        let mut stopped = Spool::open(root.path(), u64::MAX).unwrap();
        assert!(running.push(1, vec![99]));
        assert!((0..12).all(|number| stopped.push(1, vec![number])));
        drop(stopped);

        assert_eq!(
            drain(&mut Spool::open(root.path(), u64::MAX).unwrap()),
            Vec::from_iter(0..12)
        );
        assert_eq!(drain(&mut running), [99]);
    }

    #[test]
    fn a_full_spool_refuses_until_there_is_room() {
        let root = tempfile::tempdir().unwrap();
        let mut spool = Spool::open(root.path(), 2 * BLOCK_BYTES).unwrap();
        assert_eq!(
            [1, 2, 3].map(|byte| spool.push(1, vec![byte])),
            [true, true, false]
        );
        assert_eq!(drain(&mut spool), [1, 2]);
        assert!(spool.push(1, vec![4]));
    }

    #[test]
    fn a_file_that_keeps_failing_is_given_up() {
        let root = tempfile::tempdir().unwrap();
        let mut spool = Spool::open(root.path(), u64::MAX).unwrap();
        assert!(spool.push(1, vec![1]));
        let path = spool.folder.join(spool.waiting[0].file_name());
        fs::remove_file(&path)
            .and_then(|()| fs::create_dir(&path))
            .unwrap();
        assert!((1..limits::SPOOL_READ_ATTEMPTS).all(|_| spool.oldest().unwrap().1.is_err()));
        assert!(spool.oldest().unwrap().1.unwrap().is_empty());
    }

    #[test]
    fn a_batch_that_the_disk_refuses_waits_in_memory() {
        let root = tempfile::tempdir().unwrap();
        let mut spool = Spool::open(root.path(), u64::MAX).unwrap();
        fs::remove_dir_all(root.path()).unwrap();
        assert!(spool.push(3, vec![7]));
        assert_eq!(spool.clicks_in_memory(), 3);
        assert_eq!(drain(&mut spool), [7]);
    }
}
