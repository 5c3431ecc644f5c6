//! The cache on disk, from which a node starts when its database is away.
//!
//! One file holds a header, the routes and a checksum. A journal beside it lists the names that have changed
//! since, so that a link which this node saw deleted never comes back after a crash.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use hoplet_db::unfinished_file_in;
use hoplet_domain::{DomainId, NameKey, Route};
use hoplet_store::{Secrets, Versions};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::policy::PolicyRows;

const FILE: &str = "saved-cache";
const JOURNAL: &str = "saved-cache-changes";
/// Another release may encode a route differently, and does not read the file.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub struct SavedCache {
    pub(crate) header: Header,
    pub(crate) changed: Vec<NameKey>,
    encoded_routes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub secrets: Secrets,
    /// The routes are at least as new as these.
    pub versions: Versions,
    pub confirmed_at: Timestamp,
    pub policy: PolicyRows,
}

impl SavedCache {
    /// A file that is missing, damaged or of another release counts as none.
    pub fn read(folder: &Path) -> Option<Self> {
        let mut bytes = fs::read(folder.join(FILE)).ok()?;
        let (content, checksum) = bytes.split_last_chunk()?;
        if blake3::hash(content) != *checksum {
            tracing::warn!("the saved cache is damaged, and is not used");
            return None;
        }
        let ((release, header), routes): ((&str, &str), _) =
            postcard::take_from_bytes(content).ok()?;
        if release != RELEASE {
            return None;
        }
        let header = serde_json::from_str(header).ok()?;
        let routes_start = content.len() - routes.len();
        bytes.truncate(content.len());
        bytes.drain(..routes_start);

        let journal = fs::read(folder.join(JOURNAL)).ok()?;
        let key = |(domain, folded): (DomainId, String)| NameKey {
            domain,
            folded: folded.into(),
        };
        Some(Self {
            header,
            changed: records(&journal).map(key).collect(),
            encoded_routes: bytes,
        })
    }

    pub fn secrets(&self) -> &Secrets {
        &self.header.secrets
    }

    pub fn remove(folder: &Path) {
        // It may be gone already, and nothing more can be done otherwise.
        let _ = fs::remove_file(folder.join(FILE));
    }

    /// Each item holds the routes of all spellings of one name.
    pub(crate) fn routes(&self) -> impl Iterator<Item = Vec<Route>> {
        records(&self.encoded_routes)
    }

    /// It starts a new journal, and returns the size of the file.
    pub(crate) fn write(
        folder: &Path,
        header: &Header,
        entries: impl Iterator<Item = impl Serialize>,
    ) -> io::Result<u64> {
        let file = unfinished_file_in(folder)?;
        let mut output = BufWriter::new(file.as_file());
        let mut hasher = blake3::Hasher::new();
        let header = encode(&(RELEASE, serde_json::to_string(header)?));
        for record in [header]
            .into_iter()
            .chain(entries.map(|routes| encode(&routes)))
        {
            let record = record?;
            hasher.update(&record);
            output.write_all(&record)?;
        }
        output.write_all(hasher.finalize().as_bytes())?;
        output.into_inner()?.sync_all()?;
        file.persist(folder.join(FILE))?;
        File::create(folder.join(JOURNAL))?;
        Ok(hasher.count())
    }

    pub(crate) fn add_to_journal(folder: &Path, changed: &[NameKey]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for key in changed {
            bytes.extend(encode(&(key.domain, key.folded.as_str()))?);
        }
        let mut journal = File::options()
            .append(true)
            .create(true)
            .open(folder.join(JOURNAL))?;
        journal.write_all(&bytes)?;
        journal.sync_data()
    }
}

fn encode(record: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(record).map_err(io::Error::other)
}

/// A record that a crash has cut short ends the list.
fn records<T: DeserializeOwned>(mut bytes: &[u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let record;
        (record, bytes) = postcard::take_from_bytes(bytes).ok()?;
        Some(record)
    })
}
