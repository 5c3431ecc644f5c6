//! The address under which people reach this installation.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::Code;
use crate::destination::NOT_FOR_HEADERS;

/// Scheme, host, port and base path. Every short URL is built from this, never from a `Host`
/// header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PublicUrl {
    url: Url,
    base_path: String,
}

impl PublicUrl {
    /// The host is in ASCII and has no port.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// Returns the URL without its base path.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The base path is empty, or a path such as `/go`.
    pub fn base_path(&self) -> &str {
        &self.base_path
    }

    /// Returns what follows the base path and its slash, or `None` for a path outside it.
    pub fn relative_path<'a>(&self, path: &'a str) -> Option<&'a str> {
        match path.strip_prefix(&self.base_path)? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    pub fn short_url(&self, code: &Code) -> String {
        format!(
            "{self}/{}",
            utf8_percent_encode(code.as_str(), NOT_FOR_HEADERS)
        )
    }

    pub fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Returns the decoded path of `url`, without the base path and the leading slash.
    pub(crate) fn path_in(&self, url: &Url) -> Option<String> {
        // The scheme is not compared, as a proxy usually redirects http to https.
        let port = |url: &Url| url.port().filter(|port| !matches!(port, 80 | 443));
        let is_here =
            url.host_str()?.trim_end_matches('.') == self.host() && port(url) == port(&self.url);
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let base = percent_decode_str(&self.base_path).decode_utf8_lossy();
        Some(
            path.strip_prefix(&*base)
                .filter(|_| is_here)?
                .strip_prefix('/')?
                .into(),
        )
    }
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("expected an address such as https://s.example.com")?;
        if url.query().is_some() || url.fragment().is_some() || url.authority().contains('@') {
            return Err("it may have a path, but no user, query or fragment".into());
        }
        Ok(Self {
            base_path: url.path().trim_end_matches('/').to_owned(),
            url,
        })
    }
}

impl TryFrom<String> for PublicUrl {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<PublicUrl> for String {
    fn from(url: PublicUrl) -> Self {
        url.to_string()
    }
}

/// The URL is written without a trailing slash.
impl fmt::Display for PublicUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.url.as_str().trim_end_matches('/'))
    }
}

/// Returns the one spelling of a host name: in lower case and ASCII, without a trailing dot.
pub(crate) fn canonical_host(typed: &str) -> Option<String> {
    Host::parse(typed.trim().trim_end_matches('.'))
        .ok()
        .map(|host| host.to_string())
}
