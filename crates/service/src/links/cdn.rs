//! Telling a CDN to forget the redirects that have changed.

use hoplet_domain::{LinkId, limits};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method};
use url::Url;

use crate::kernel::{Error, RequestFailure, Result, client_for};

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
        })
    }

    pub(super) async fn purge(&self, key: &str) -> Result<(), RequestFailure> {
        let request = self
            .client
            .request(self.method.clone(), self.url.replace(PLACEHOLDER, key));
        let request = request
            .header("Surrogate-Key", key)
            .header("Content-Type", "application/json");
        let response = request
            .headers(self.headers.clone())
            .body(format!(r#"{{"tags":["{key}"]}}"#))
            .send()
            .await?;
        if response.status().is_success() {
            Ok(())
        } else {
            Err(RequestFailure(format!("it answered {}", response.status())))
        }
    }
}
