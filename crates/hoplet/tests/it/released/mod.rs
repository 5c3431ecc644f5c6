//! What each release offered and stored, in a folder beside this file. A folder never changes: if a
//! test here fails, the change breaks someone's program or data.

mod data;
mod offers;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

struct Release(PathBuf);

impl Release {
    fn all() -> Vec<Self> {
        let entries =
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/released")).unwrap();
        let folders = entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir());
        let mut releases = Vec::from_iter(folders.map(Self));
        releases.sort_by(|one, other| one.0.cmp(&other.0));
        assert!(!releases.is_empty());
        releases
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }
}
