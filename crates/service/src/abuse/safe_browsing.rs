//! Asking Google Safe Browsing, by `urls.search` of its version 5.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use hoplet_domain::{Destination, Refusal, limits};
use jiff::Timestamp;
use parking_lot::Mutex;
use prost::Message;
use quick_cache::sync::Cache;
use reqwest::header::CONTENT_TYPE;
use url::Url;

use crate::kernel::{Error, RequestFailure, Result, client_for, read_body};

/// The protocol's own limit.
const URLS_PER_REQUEST: usize = 50;
/// The URLs travel in the query. One that was too long to be asked about would pass if failing
/// open.
const URL_BYTES_PER_REQUEST: usize = 4_000;
const CONCURRENT_REQUESTS: usize = 8;
/// A batch may take this many times as long as one request.
const TIMEOUTS_PER_BATCH: u32 = 5;
const LONGEST_CACHE_SECONDS: i64 = 24 * 60 * 60;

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
    /// Whether a URL is unsafe, and until when that holds.
    verdicts: Cache<blake3::Hash, (bool, Timestamp)>,
}

/// The service answers in Protocol Buffers only. These are the parts of its messages that are read.
#[derive(Message)]
struct SearchUrlsResponse {
    #[prost(bytes = "vec", repeated, tag = "1")]
    threats: Vec<Vec<u8>>,
    #[prost(message, optional, tag = "2")]
    cache_duration: Option<Seconds>,
}

#[derive(Message)]
struct Seconds {
    #[prost(int64, tag = "1")]
    seconds: i64,
}

pub(super) struct Flagged<'a>(HashSet<&'a str>);

impl Flagged<'_> {
    pub(super) fn contains(&self, url: &Destination) -> bool {
        as_sent(url).is_some_and(|url| self.0.contains(url))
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
            verdicts: Cache::new(limits::CACHED_VERDICTS),
        })
    }

    pub(super) async fn flagged<'a>(
        &self,
        urls: Vec<&'a Destination>,
        now: Timestamp,
    ) -> Result<Flagged<'a>> {
        let flagged = Mutex::new(HashSet::new());
        let mut groups = Vec::<Vec<&str>>::new();
        for url in urls.into_iter().filter_map(as_sent).collect::<HashSet<_>>() {
            let has_room = |group: &mut Vec<&str>| {
                group.len() < URLS_PER_REQUEST
                    && group.iter().map(|url| url.len()).sum::<usize>() + url.len()
                        <= URL_BYTES_PER_REQUEST
            };
            match self
                .verdicts
                .get(&blake3::hash(url.as_bytes()))
                .filter(|(_, until)| now < *until)
            {
                Some((is_unsafe, _)) => flagged.lock().extend(is_unsafe.then_some(url)),
                None => {
                    let group = groups.pop_if(has_room).unwrap_or_default();
                    groups.push([group, vec![url]].concat());
                }
            }
        }
        let checks: Vec<_> = groups
            .into_iter()
            .map(|group| self.find_unsafe(group, &flagged, now))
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
        Ok(Flagged(flagged.into_inner()))
    }

    /// An answer may name a part of a URL rather than the URL, so a group with a threat is halved
    /// until it is clear whose it is.
    async fn find_unsafe<'a>(
        &self,
        group: Vec<&'a str>,
        flagged: &Mutex<HashSet<&'a str>>,
        now: Timestamp,
    ) -> Result<(), RequestFailure> {
        let mut open = vec![group];
        while let Some(mut group) = open.pop() {
            let answer = self.search(&group).await?;
            let is_unsafe = !answer.threats.is_empty();
            if is_unsafe && group.len() > 1 {
                open.extend([group.split_off(group.len() / 2), group]);
                continue;
            }
            let seconds = answer
                .cache_duration
                .map_or(0, |time| time.seconds.clamp(0, LONGEST_CACHE_SECONDS));
            for url in group {
                self.verdicts.insert(
                    blake3::hash(url.as_bytes()),
                    (is_unsafe, now + Duration::from_secs(seconds as u64)),
                );
                flagged.lock().extend(is_unsafe.then_some(url));
            }
        }
        Ok(())
    }

    async fn search(&self, urls: &[&str]) -> Result<SearchUrlsResponse, RequestFailure> {
        let mut address = self.config.endpoint.clone();
        address
            .query_pairs_mut()
            .extend_pairs(urls.iter().map(|url| ("urls", url)));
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
        SearchUrlsResponse::decode(&*read_body(response).await?)
            .map_err(|error| RequestFailure::caused_by(&error))
    }
}

/// Drops the fragment, and cuts the URL to what one request can carry. A URL that is not on the web
/// gives `None`.
fn as_sent(url: &Destination) -> Option<&str> {
    let url = url.as_str().split('#').next()?;
    url.get(..url.len().min(URL_BYTES_PER_REQUEST))
        .filter(|url| {
            url.get(..4)
                .is_some_and(|start| start.eq_ignore_ascii_case("http"))
        })
}
