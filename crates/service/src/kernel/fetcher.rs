//! Requests to addresses that users have named: webhooks, and destinations. None reaches a private
//! network.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, OnceLock};

use hoplet_domain::{Networks, Refusal, is_public, limits};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{ACCEPT, HeaderMap, LOCATION};
use reqwest::{Client, Response};
use url::{Host, Url};

use super::outbound::{RequestFailure, client_builder};

pub(crate) struct Fetcher {
    guard: Guard,
    /// The client is built at its first use, as that reads the system's certificates.
    client: OnceLock<Result<Client, String>>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum FetchError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{0}")]
    Failed(String),
}

/// As the client's resolver, it checks the very addresses that are connected to, so that a name
/// cannot answer one way for the check and another for the request.
#[derive(Clone)]
struct Guard(Arc<Networks>);

impl Fetcher {
    pub(crate) fn new(reachable: Networks) -> Self {
        Self {
            guard: Guard(Arc::new(reachable)),
            client: OnceLock::new(),
        }
    }

    /// Checks what can be told without a look-up. The resolver never sees an address that is
    /// written out.
    pub(crate) fn check(&self, url: &Url) -> Result<(), Refusal> {
        let address = match url
            .host()
            .filter(|_| matches!(url.scheme(), "http" | "https"))
            .ok_or(Refusal::NotAWebUrl)?
        {
            Host::Domain(_) => return Ok(()),
            Host::Ipv4(address) => address.into(),
            Host::Ipv6(address) => address.into(),
        };
        self.guard
            .allows(address)
            .then_some(())
            .ok_or(Refusal::PrivateAddress)
    }

    /// It follows no redirect.
    pub(crate) async fn post(
        &self,
        url: Url,
        headers: HeaderMap,
        body: String,
    ) -> Result<Response, FetchError> {
        self.check(&url)?;
        Ok(self
            .client()?
            .post(url)
            .headers(headers)
            .body(body)
            .timeout(limits::DELIVERY_TIMEOUT)
            .send()
            .await?)
    }

    /// The time limit holds for all redirects and the body together.
    pub(crate) async fn get(&self, mut url: Url) -> Result<Response, FetchError> {
        let started = std::time::Instant::now();
        for _ in 0..=limits::FETCH_REDIRECTS {
            self.check(&url)?;
            let request = self
                .client()?
                .get(url.clone())
                .header(ACCEPT, "text/html, */*;q=0.8");
            let response = request
                .timeout(limits::FETCH_TIMEOUT.saturating_sub(started.elapsed()))
                .send()
                .await?;
            let next = response
                .headers()
                .get(LOCATION)
                .filter(|_| response.status().is_redirection());
            match next.and_then(|next| url.join(&String::from_utf8_lossy(next.as_bytes())).ok()) {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        Err(FetchError::Failed(format!(
            "redirects more than {} times",
            limits::FETCH_REDIRECTS
        )))
    }

    fn client(&self) -> Result<&Client, FetchError> {
        // A proxy would resolve the names itself, out of the guard's sight.
        let build = || {
            client_builder(limits::FETCH_TIMEOUT)
                .no_proxy()
                .dns_resolver(self.guard.clone())
                .pool_max_idle_per_host(1)
                .build()
        };
        let client = self
            .client
            .get_or_init(|| build().map_err(|error| RequestFailure::from(error).0));
        client
            .as_ref()
            .map_err(|cause| FetchError::Failed(cause.clone()))
    }
}

impl Guard {
    fn allows(&self, address: IpAddr) -> bool {
        is_public(address) || self.0.contains(address)
    }
}

impl Resolve for Guard {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = self.clone();
        Box::pin(async move {
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            let allowed: Vec<SocketAddr> =
                found.filter(|address| guard.allows(address.ip())).collect();
            if allowed.is_empty() {
                Err(FetchError::Refused(Refusal::PrivateAddress).into())
            } else {
                Ok(Box::new(allowed.into_iter()) as Addrs)
            }
        })
    }
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
            error.source()
        });
        match causes.last() {
            _ if error.is_timeout() => Self::Failed("did not answer in time".into()),
            Some(cause) if cause.is::<Self>() => Self::Refused(Refusal::PrivateAddress),
            cause => Self::Failed(format!(
                "cannot be reached: {}",
                cause.map(ToString::to_string).unwrap_or_default()
            )),
        }
    }
}
