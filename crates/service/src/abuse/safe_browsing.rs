//! Asking Google Safe Browsing, by `hashes.search` of its version 5.
//!
//! Only the first four bytes of each hash are sent. The answer has the listed hashes that start so,
//! and they are compared here.

use std::collections::HashSet;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::{StreamExt, TryStreamExt, stream};
use hoplet_domain::{Destination, Refusal, limits};
use jiff::Timestamp;
use parking_lot::Mutex;
use prost::Message;
use quick_cache::sync::Cache;
use reqwest::header::CONTENT_TYPE;
use sha2::{Digest, Sha256};
use url::Url;

use super::url_expressions::expressions;
use crate::kernel::{Error, RequestFailure, Result, client_for, read_body};

/// The protocol allows 1,000, but they travel in the query, which should stay under 8 KiB.
const PREFIXES_PER_REQUEST: usize = 200;
const CONCURRENT_REQUESTS: usize = 8;
/// A batch may take this many times as long as one request.
const TIMEOUTS_PER_BATCH: u32 = 5;
/// These are malware, social engineering, unwanted software and harmful applications. The protocol says to ignore any other.
const THREAT_TYPES: [i32; 4] = [1, 2, 3, 4];

type Hash = [u8; 32];
type Prefix = [u8; 4];

#[derive(Clone)]
pub struct SafeBrowsingConfig {
    pub endpoint: Url,
    pub key: String,
    pub timeout: Duration,
    /// Without an answer, links are refused rather than made unchecked.
    pub fails_closed: bool,
}

pub(crate) struct SafeBrowsing {
    config: SafeBrowsingConfig,
    client: reqwest::Client,
    /// The listed hashes with each prefix, and until when that holds.
    answers: Cache<Prefix, (Vec<Hash>, Timestamp)>,
}

/// The service answers in Protocol Buffers only. These are the parts of its messages that are read.
#[derive(Message)]
struct SearchHashesResponse {
    #[prost(message, repeated, tag = "1")]
    full_hashes: Vec<FullHash>,
    #[prost(message, optional, tag = "2")]
    cache_duration: Option<Seconds>,
}

#[derive(Message)]
struct FullHash {
    #[prost(bytes = "vec", tag = "1")]
    hash: Vec<u8>,
    #[prost(message, repeated, tag = "2")]
    threats: Vec<Threat>,
}

#[derive(Message)]
struct Threat {
    #[prost(int32, tag = "1")]
    kind: i32,
    /// An attribute marks an entry as a trial, or as meant for frames only.
    #[prost(int32, repeated, tag = "2")]
    attributes: Vec<i32>,
}

#[derive(Message)]
struct Seconds {
    #[prost(int64, tag = "1")]
    seconds: i64,
}

/// The listed hashes that the look-ups have brought.
pub(super) struct Flagged(HashSet<Hash>);

impl Flagged {
    pub(super) fn contains(&self, url: &Destination) -> bool {
        !self.0.is_empty() && hashes_of(url).any(|hash| self.0.contains(&hash))
    }
}

impl SafeBrowsing {
    pub(crate) fn new(config: SafeBrowsingConfig) -> Result<Self> {
        let client = client_for(&config.endpoint, config.timeout);
        let client =
            client.map_err(|failure| Error::Setting("HOPLET_SAFE_BROWSING_URL", failure.0))?;
        Ok(Self {
            config,
            client,
            answers: Cache::new(limits::CACHED_HASH_PREFIXES),
        })
    }

    pub(super) async fn flagged(&self, urls: Vec<&Destination>, now: Timestamp) -> Result<Flagged> {
        let mut prefixes = HashSet::<Prefix>::new();
        for url in urls {
            prefixes.extend(hashes_of(url).map(|[a, b, c, d, ..]| [a, b, c, d]));
            // A batch has thousands, and this runs beside the visits.
            tokio::task::consume_budget().await;
        }
        let listed = Mutex::new(HashSet::new());
        let mut unknown = Vec::new();
        for prefix in prefixes {
            match self.answers.get(&prefix).filter(|(_, until)| now < *until) {
                Some((hashes, _)) => listed.lock().extend(hashes),
                None => unknown.push(prefix),
            }
        }
        let checks: Vec<_> = unknown
            .chunks(PREFIXES_PER_REQUEST)
            .map(|prefixes| self.look_up(prefixes, &listed, now))
            .collect();
        let all = stream::iter(checks)
            .buffer_unordered(CONCURRENT_REQUESTS)
            .try_collect::<()>();
        let outcome = tokio::time::timeout(self.config.timeout * TIMEOUTS_PER_BATCH, all).await;
        if let Err(cause) =
            outcome.unwrap_or_else(|_| Err(RequestFailure("the batch took too long".into())))
        {
            metrics::counter!("hoplet_safe_browsing_failures_total").increment(1);
            tracing::warn!(%cause, refused = self.config.fails_closed, "Safe Browsing gave no answer");
            if self.config.fails_closed {
                return Err(Error::Unavailable(Refusal::SafeBrowsingUnavailable));
            }
        }
        Ok(Flagged(listed.into_inner()))
    }

    async fn look_up(
        &self,
        prefixes: &[Prefix],
        listed: &Mutex<HashSet<Hash>>,
        now: Timestamp,
    ) -> Result<(), RequestFailure> {
        let answer = self.search(prefixes).await?;
        let seconds = answer.cache_duration.map_or(0, |time| time.seconds.max(0));
        let until =
            now + Duration::from_secs(seconds.unsigned_abs()).min(limits::SAFE_BROWSING_LIFETIME);
        let applies =
            |threat: &Threat| THREAT_TYPES.contains(&threat.kind) && threat.attributes.is_empty();
        let hashes: Vec<Hash> = answer
            .full_hashes
            .into_iter()
            .filter(|entry| entry.threats.iter().any(applies))
            .filter_map(|entry| entry.hash.try_into().ok())
            .collect();
        for prefix in prefixes {
            let matching = hashes.iter().filter(|hash| hash.starts_with(prefix));
            self.answers
                .insert(*prefix, (matching.copied().collect(), until));
        }
        listed.lock().extend(hashes);
        Ok(())
    }

    async fn search(&self, prefixes: &[Prefix]) -> Result<SearchHashesResponse, RequestFailure> {
        let mut address = self.config.endpoint.clone();
        let pairs = prefixes
            .iter()
            .map(|prefix| ("hashPrefixes", BASE64_STANDARD.encode(prefix)));
        address.query_pairs_mut().extend_pairs(pairs);
        let request = self
            .client
            .get(address)
            .header("X-Goog-Api-Key", &self.config.key);
        let response = request.send().await?.error_for_status()?;
        // An empty message means safe, so any other empty answer must not be taken for one.
        let content_type = response
            .headers()
            .get(CONTENT_TYPE)
            .and_then(|value| value.to_str().ok());
        if !content_type.is_some_and(|name| name.contains("protobuf")) {
            return Err(RequestFailure(format!(
                "the answer is {} in {content_type:?}",
                response.status()
            )));
        }
        SearchHashesResponse::decode(&*read_body(response).await?)
            .map_err(|error| RequestFailure::caused_by(&error))
    }
}

fn hashes_of(url: &Destination) -> impl Iterator<Item = Hash> {
    expressions(url.as_str())
        .into_iter()
        .map(|expression| Sha256::digest(expression).into())
}
