//! Files and folders that are still being written, and clearing away those of a process that was
//! killed.
//!
//! Each is locked while it is in use. The system lifts that lock when its process ends.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

const PREFIX: &str = "hoplet-unfinished-";

/// It is removed when it is dropped.
pub struct UnfinishedFolder {
    folder: TempDir,
    _lock: File,
}

impl UnfinishedFolder {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        let lock = File::open(folder.path())?;
        // Where folders cannot be locked, nothing is cleared away either.
        let _ = lock.lock();
        Ok(Self {
            folder,
            _lock: lock,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// It is removed when it is dropped, unless it has been given its real name.
pub fn unfinished_file_in(folder: &Path) -> io::Result<NamedTempFile> {
    let file = NamedTempFile::with_prefix_in(PREFIX, folder)?;
    let _ = file.as_file().try_lock();
    Ok(file)
}

pub fn remove_abandoned_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_ours = entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(PREFIX.as_bytes());
        if !is_ours || !File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
            continue;
        }
        let removed = if path.is_dir() {
            fs::remove_dir_all(&path)
        } else {
            fs::remove_file(&path)
        };
        if let Err(error) = removed {
            tracing::warn!(%error, path = %path.display(), "cannot remove what an earlier process left unfinished");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_process_is_writing_is_removed() {
        let parent = tempfile::tempdir().unwrap();
        let file = unfinished_file_in(parent.path()).unwrap();
        let folder = UnfinishedFolder::new_in(parent.path()).unwrap();
        let abandoned_file = unfinished_file_in(parent.path())
            .unwrap()
            .into_temp_path()
            .keep()
            .unwrap();
        let abandoned_folder = UnfinishedFolder::new_in(parent.path())
            .unwrap()
            .folder
            .keep();
        let foreign = NamedTempFile::new_in(parent.path()).unwrap();

        remove_abandoned_files(parent.path());
        assert!(file.path().exists() && folder.path().exists() && foreign.path().exists());
        assert!(!abandoned_file.exists() && !abandoned_folder.exists());
    }
}
