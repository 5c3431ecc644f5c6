//! Where an address is, from the operator's `.mmdb` files or the built-in table of countries.

use std::hash::{BuildHasher, Hash, Hasher};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use arc_swap::ArcSwap;
use foldhash::fast::RandomState;
use hoplet_domain::{Dimension, limits};
use maxminddb::Reader;
use quick_cache::unsync::Cache;
use serde_json::Value;

use super::memo::cached;
use super::new_click::{NewClick, Values, known_values};

/// Where each value stands in a record, best first: in MaxMind's layouts, then in the flat ones.
const FIELDS: [(Dimension, &[&str]); 5] = [
    (
        Dimension::Country,
        &["/country/iso_code", "/country_code", "/country"],
    ),
    (
        Dimension::Region,
        &["/subdivisions/0/names/en", "/state1", "/region"],
    ),
    (Dimension::City, &["/city/names/en", "/city"]),
    (
        Dimension::Isp,
        &[
            "/isp",
            "/traits/isp",
            "/autonomous_system_organization",
            "/traits/autonomous_system_organization",
            "/as_name",
        ],
    ),
    (
        Dimension::Network,
        &["/connection_type", "/traits/connection_type"],
    ),
];

/// The files that could be read, as they are shared with other threads.
pub(super) type Readers = Arc<ArcSwap<Vec<Arc<Reader<Vec<u8>>>>>>;

pub(super) struct Geography {
    pub readers: Readers,
    files: Vec<File>,
    hasher: RandomState,
    /// The key is the records that an address leads to, as there are far fewer of those than
    /// addresses.
    places: Cache<u64, Values>,
}

struct File {
    path: PathBuf,
    /// The size and time at the last look, `Some(None)` if the file was missing then.
    seen: Option<Option<(u64, SystemTime)>>,
    /// The file is read into memory, as a mapped file that is overwritten would end the process.
    reader: Option<Arc<Reader<Vec<u8>>>>,
}

impl Geography {
    /// The files are read at once, as the first visit may meet a rule that needs them.
    pub(super) fn new(paths: &[PathBuf]) -> Self {
        let files = paths
            .iter()
            .map(|path| File {
                path: path.clone(),
                seen: None,
                reader: None,
            })
            .collect();
        let places = Cache::new(limits::MEMOISED_PLACES);
        let mut geography = Self {
            readers: Readers::default(),
            files,
            hasher: RandomState::default(),
            places,
        };
        geography.reload_changed_files();
        geography
    }

    pub(super) fn reload_changed_files(&mut self) {
        if self
            .files
            .iter_mut()
            .map(File::reload_if_changed)
            .filter(|has_changed| *has_changed)
            .count()
            > 0
        {
            self.places.clear();
            self.readers.store(Arc::new(
                self.files
                    .iter()
                    .filter_map(|file| file.reader.clone())
                    .collect(),
            ));
        }
    }

    pub(super) fn describe(&mut self, click: &mut NewClick<'_>) {
        let address = click.hit.visitor.address;
        let readers = || self.files.iter().filter_map(|file| file.reader.as_deref());
        let look_up = |reader| Reader::lookup(reader, address?).ok();
        let registered_in = address.and_then(iptocc::country_code);

        let mut key = self.hasher.build_hasher();
        registered_in.hash(&mut key);
        for reader in readers() {
            look_up(reader)
                .and_then(|found| found.offset())
                .hash(&mut key);
        }
        cached(
            &mut self.places,
            key.finish(),
            |place| click.set_values(place),
            || {
                let values = locate(readers(), address);
                known_values(
                    values
                        .iter()
                        .map(|(dimension, value)| (*dimension, value.as_deref())),
                )
            },
        );
    }
}

/// Returns the type of database that an `.mmdb` file declares.
pub fn geoip_kind(file: &Path) -> Result<String, String> {
    let reader = Reader::open_readfile(file).map_err(|error| error.to_string())?;
    Ok(reader.metadata().database_type.clone())
}

/// The values come in the order of [`FIELDS`].
pub(super) fn locate<'a>(
    readers: impl Iterator<Item = &'a Reader<Vec<u8>>>,
    address: Option<IpAddr>,
) -> [(Dimension, Option<String>); 5] {
    let records: Vec<Value> = readers
        .filter_map(|reader| reader.lookup(address?).ok()?.decode().ok()?)
        .collect();
    let registered_in = address.and_then(iptocc::country_code);
    FIELDS.map(|(dimension, pointers)| {
        let found = pointers.iter().flat_map(|pointer| {
            records
                .iter()
                .filter_map(|record| record.pointer(pointer)?.as_str())
        });
        let mut found = found.filter(|value| !value.is_empty());
        let value = match dimension {
            // Some flat files have a name under `country`.
            Dimension::Country => found
                .chain(registered_in)
                .find(|code| code.len() == 2)
                .map(str::to_uppercase),
            Dimension::Network => found.next().map(str::to_lowercase),
            _ => found.next().map(String::from),
        };
        (dimension, value)
    })
}

impl File {
    /// A file that has gone or is broken leaves the last good one in use.
    fn reload_if_changed(&mut self) -> bool {
        let stamp = self
            .path
            .metadata()
            .ok()
            .and_then(|file| Some((file.len(), file.modified().ok()?)));
        if self.seen.replace(stamp) == Some(stamp) {
            return false;
        }
        let path = self.path.display().to_string();
        let opened = Reader::open_readfile(&self.path);
        metrics::gauge!("hoplet_geoip_file_ok", "path" => path.clone())
            .set(u8::from(opened.is_ok()));
        match opened {
            Ok(reader) => {
                tracing::info!(
                    path,
                    kind = reader.metadata().database_type,
                    "loaded a HOPLET_GEOIP file"
                );
                self.reader = Some(Arc::new(reader));
                true
            }
            Err(error) => {
                tracing::warn!(path, %error, "cannot read a HOPLET_GEOIP file");
                false
            }
        }
    }
}
