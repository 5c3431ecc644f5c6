//! Describing a visitor on the request's path, for the few links whose rules ask.

use std::hash::BuildHasher;
use std::path::PathBuf;

use foldhash::fast::RandomState;
use hoplet_domain::{Traits, accepted_languages, limits};
use quick_cache::sync::Cache;

use super::client::{Client, Hints};
use super::geography::{Geography, Readers};
use super::{geography, origin};
use crate::Visitor;

/// It agrees with the statistics, and shares no lock with the pipeline.
pub struct Describer {
    readers: Readers,
    hasher: RandomState,
    clients: Cache<u64, Client>,
}

impl Describer {
    /// This is for a process that has no pipeline.
    pub fn new(geoip_files: &[PathBuf]) -> Self {
        Self::with(Geography::new(geoip_files).readers)
    }

    pub(super) fn with(readers: Readers) -> Self {
        Self {
            readers,
            hasher: RandomState::default(),
            clients: Cache::new(limits::MEMOISED_HEADERS),
        }
    }

    /// Whether a geography file may tell a visitor's region and city.
    pub fn knows_cities(&self) -> bool {
        let kinds_without_cities = ["country", "asn", "isp", "connection"];
        self.readers.load().iter().any(|reader| {
            let kind = reader.metadata().database_type.to_lowercase();
            kind.contains("city") || !kinds_without_cities.iter().any(|word| kind.contains(word))
        })
    }

    pub fn describe(
        &self,
        visitor: &Visitor<'_>,
        (with_client, with_place): (bool, bool),
    ) -> Traits {
        let visitor = visitor.cut_to_limits();
        let client = if with_client {
            self.client(&visitor)
        } else {
            Client::default()
        };
        let address = visitor.address.filter(|_| with_place);
        let [country, region, city, ..] =
            geography::locate(self.readers.load().iter().map(|reader| &**reader), address)
                .map(|(_, value)| value);
        Traits {
            device: client.device.map(String::from),
            os: client.os.as_deref().map(String::from),
            browser: client.browser.as_deref().map(String::from),
            country,
            region,
            city,
            language: accepted_languages(&String::from_utf8_lossy(visitor.languages)).next(),
            referrer: origin::host_of(&String::from_utf8_lossy(visitor.referrer)),
            ip: visitor.address,
        }
    }

    fn client(&self, visitor: &Visitor<'_>) -> Client {
        let headers = visitor.client_headers();
        let key = self.hasher.hash_one(visitor.client_headers());
        self.clients.get(&key).unwrap_or_else(|| {
            let [user_agent, brands, platform, mobile] = headers.map(String::from_utf8_lossy);
            let client = Client::parse(
                &user_agent,
                &Hints {
                    brands: &brands,
                    platform: &platform,
                    mobile: &mobile,
                },
            );
            self.clients.insert(key, client.clone());
            client
        })
    }
}
