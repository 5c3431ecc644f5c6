//! Telling a CDN to forget the redirects that have changed.

use hoplet_domain::{LinkId, limits};
use jiff::Timestamp;
use parking_lot::Mutex;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, StatusCode};
use serde_json::json;
use url::Url;

use crate::kernel::{Error, RequestFailure, Result, client_for, retry_after};

const PLACEHOLDER: &str = "{key}";

/// The values are as they were typed.
#[derive(Clone)]
pub struct PurgeConfig {
    /// `{key}` in it stands for the surrogate key.
    pub url: String,
    pub method: String,
    /// A whole header, such as `Fastly-Key: …`.
    pub header: Option<String>,
}

pub(crate) struct Purger {
    url: String,
    method: Method,
    headers: HeaderMap,
    client: Client,
    /// The CDN has asked for no request before this time.
    paused_until: Mutex<Timestamp>,
}

/// `None` gives the key that every cacheable redirect has besides its own.
pub fn surrogate_key(link: Option<LinkId>) -> String {
    link.map_or("hoplet".into(), |link| format!("hoplet-{:016x}", link.0))
}

impl Purger {
    pub(crate) fn new(
        PurgeConfig {
            url,
            method,
            header,
        }: PurgeConfig,
    ) -> Result<Self> {
        let parsed = Url::parse(&url.replace(PLACEHOLDER, "key"))
            .ok()
            .filter(|url| url.scheme().starts_with("http"));
        let parsed = parsed.ok_or_else(|| {
            Error::Setting("HOPLET_PURGE_URL", "expected an http or https URL".into())
        })?;
        let parse_header = |line: String| {
            let (name, value) = line.split_once(':')?;
            Some((
                HeaderName::try_from(name.trim()).ok()?,
                HeaderValue::try_from(value.trim()).ok()?,
            ))
        };
        let bad_header = || Error::Setting("HOPLET_PURGE_HEADER", "expected 'Name: value'".into());
        Ok(Self {
            method: method.to_uppercase().parse().map_err(|_| {
                Error::Setting(
                    "HOPLET_PURGE_METHOD",
                    "expected a method such as POST".into(),
                )
            })?,
            headers: header
                .map(|line| parse_header(line).ok_or_else(bad_header))
                .into_iter()
                .collect::<Result<_>>()?,
            client: client_for(&parsed, limits::PURGE_TIMEOUT)
                .map_err(|failure| Error::Setting("HOPLET_PURGE_URL", failure.0))?,
            url,
            paused_until: Mutex::new(Timestamp::MIN),
        })
    }

    /// The APIs of Cloudflare and Fastly take a list. A URL has room for one key, and so has Varnish's `PURGE`.
    pub(super) fn keys_per_request(&self) -> usize {
        if self.method == Method::POST && !self.url.contains(PLACEHOLDER) {
            limits::KEYS_PER_PURGE
        } else {
            1
        }
    }

    pub(super) fn is_paused(&self, now: Timestamp) -> bool {
        now < *self.paused_until.lock()
    }

    pub(super) async fn purge(
        &self,
        keys: &[String],
        now: Timestamp,
    ) -> Result<(), RequestFailure> {
        let listed = keys.join(" ");
        let request = self
            .client
            .request(self.method.clone(), self.url.replace(PLACEHOLDER, &listed));
        let request = request
            .header("Surrogate-Key", listed)
            .header("Content-Type", "application/json");
        let response = request
            .headers(self.headers.clone())
            .body(json!({"tags": keys}).to_string())
            .send()
            .await?;
        if response.status().is_success() {
            return Ok(());
        }
        let is_throttled = response.status() == StatusCode::TOO_MANY_REQUESTS;
        let pause =
            retry_after(&response, now).or(is_throttled.then_some(limits::THROTTLED_PURGE_PAUSE));
        *self.paused_until.lock() = now + pause.unwrap_or_default();
        Err(RequestFailure(format!("it answered {}", response.status())))
    }
}
