//! Requests to the hosts that the operator has named in a setting.

use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use hoplet_domain::limits;
use jiff::Timestamp;
use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Response};
use rustls::crypto::CryptoProvider;
use url::{Host, Url};

/// The message has the whole chain of causes, and no URL, which may hold a secret.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RequestFailure(pub String);

impl From<reqwest::Error> for RequestFailure {
    fn from(error: reqwest::Error) -> Self {
        Self::caused_by(&error.without_url())
    }
}

impl RequestFailure {
    pub(crate) fn caused_by(error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(error), |error| error.source());
        Self(
            causes
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(": "),
        )
    }
}

/// It follows no redirect, and goes through the proxy in `HTTPS_PROXY` unless `url` is on this
/// machine.
pub(crate) fn client_for(url: &Url, timeout: Duration) -> Result<Client, RequestFailure> {
    let builder = client_builder(timeout);
    let is_local = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    Ok(if is_local {
        builder.no_proxy()
    } else {
        builder
    }
    .build()?)
}

/// The caller sets the upper limit.
pub(crate) fn doubling_pause(shortest: Duration, earlier_failures: u64) -> Duration {
    shortest * (1 << earlier_failures.min(20))
}

pub(crate) fn client_builder(timeout: Duration) -> ClientBuilder {
    prepare_tls();
    let builder = Client::builder().redirect(Policy::none()).timeout(timeout);
    builder.user_agent(concat!("Hoplet/", env!("CARGO_PKG_VERSION")))
}

/// Chooses the cryptography for every use of TLS.
pub fn prepare_tls() -> Arc<CryptoProvider> {
    #[expect(
        deprecated,
        reason = "the databases' driver uses ring too, and the other provider builds for minutes"
    )]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only if a provider is installed already.
    let _ = provider.clone().install_default();
    Arc::new(provider)
}

/// Returns the pause that the answer asks for, which it may give in seconds or as a date.
pub(crate) fn retry_after(response: &Response, now: Timestamp) -> Option<Duration> {
    let value = response.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let pause = match value.parse() {
        Ok(seconds) => Duration::from_secs(seconds),
        Err(_) => {
            let now = UNIX_EPOCH + Duration::try_from(now.as_duration()).ok()?;
            httpdate::parse_http_date(value)
                .ok()?
                .duration_since(now)
                .ok()?
        }
    };
    Some(pause.min(limits::LONGEST_RETRY_AFTER))
}

pub(crate) async fn read_body(mut response: Response) -> Result<Vec<u8>, RequestFailure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > limits::OUTBOUND_ANSWER_BYTES {
            return Err(RequestFailure("the answer is too large".into()));
        }
    }
    Ok(body)
}
