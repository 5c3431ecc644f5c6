//! The settings for listening, with and without TLS.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use hoplet_domain::{Email, PublicUrl};
use hoplet_server::Tls;
use hoplet_service::{AcmeConfig, CertificateSource};
use tokio::net::TcpSocket;
use url::Url;

use super::values::{filled, parse_address};

const LOCAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8080);

#[derive(Args)]
pub(crate) struct HttpsSettings {
    /// The address to serve on [default: 127.0.0.1:8080, or [::]:443 with HOPLET_TLS=auto]
    #[arg(long, env = "HOPLET_LISTEN", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// With auto, get and renew a certificate for every domain, and agree to the authority's terms
    #[arg(long, env = "HOPLET_TLS", default_value = "off")]
    tls: TlsMode,
    /// An address at which the certificate authority may write to you
    #[arg(long, env = "HOPLET_ACME_EMAIL")]
    acme_email: Option<String>,
    /// The certificate authority
    #[arg(
        long,
        env = "HOPLET_ACME_DIRECTORY",
        default_value = "https://acme-v02.api.letsencrypt.org/directory"
    )]
    acme_directory: Url,
    /// The plain port, for the authority's challenges and the redirect to https [default: [::]:80 with HOPLET_TLS=auto]
    #[arg(long, env = "HOPLET_HTTP_LISTEN", value_parser = parse_address)]
    http_listen: Option<SocketAddr>,
    /// A PEM file with a certificate chain of your own; it is read again when it changes
    #[arg(long, env = "HOPLET_TLS_CERT")]
    tls_cert: Option<String>,
    /// A PEM file with its private key
    #[arg(long, env = "HOPLET_TLS_KEY")]
    tls_key: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TlsMode {
    Off,
    Auto,
}

impl HttpsSettings {
    pub(crate) fn is_automatic(&self) -> bool {
        self.tls == TlsMode::Auto
    }

    pub(crate) fn listen(&self) -> SocketAddr {
        match self.listen {
            Some(address) => address,
            None if self.is_automatic() => all_addresses(443),
            None => LOCAL_ADDRESS,
        }
    }

    pub(crate) fn http_listen(&self) -> Option<SocketAddr> {
        self.http_listen
            .or_else(|| self.is_automatic().then(|| all_addresses(80)))
    }

    pub(super) fn source(
        &self,
        public_url: Option<&PublicUrl>,
    ) -> Result<Option<CertificateSource>> {
        let chain = filled(&self.tls_cert);
        if !self.is_automatic() {
            ensure!(
                chain.is_some() || self.http_listen.is_none(),
                "HOPLET_HTTP_LISTEN redirects to https, so it needs HOPLET_TLS=auto or HOPLET_TLS_CERT"
            );
            return Ok(chain.map(|chain| CertificateSource::File(chain.into())));
        }
        ensure!(
            chain.is_none(),
            "HOPLET_TLS=auto gets its own certificates; leave out either that or HOPLET_TLS_CERT"
        );
        let has_name = |url: &PublicUrl| {
            url.host()
                .trim_matches(['[', ']'])
                .parse::<IpAddr>()
                .is_err()
        };
        ensure!(
            public_url.is_some_and(|url| url.is_https() && has_name(url)),
            "HOPLET_TLS=auto needs a HOPLET_PUBLIC_URL with https and a domain name, such as https://s.example.com"
        );
        let email = filled(&self.acme_email).map(|typed| Email::parse("HOPLET_ACME_EMAIL", &typed));
        Ok(Some(CertificateSource::Acme(AcmeConfig {
            directory: self.acme_directory.clone(),
            email: email.transpose()?,
        })))
    }

    pub(crate) fn tls_from_files(&self) -> Result<Option<Tls>> {
        match (filled(&self.tls_cert), filled(&self.tls_key)) {
            (Some(chain), Some(key)) => Tls::load(chain.into(), key.into())
                .map(Some)
                .map_err(anyhow::Error::msg),
            (None, None) => Ok(None),
            _ => bail!("HOPLET_TLS_CERT and HOPLET_TLS_KEY must be set together"),
        }
    }
}

/// A socket for IPv6 takes IPv4 too, but some containers and kernels have no IPv6.
fn all_addresses(port: u16) -> SocketAddr {
    if TcpSocket::new_v6().is_ok() {
        (Ipv6Addr::UNSPECIFIED, port).into()
    } else {
        (Ipv4Addr::UNSPECIFIED, port).into()
    }
}
