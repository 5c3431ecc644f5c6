//! Each domain's DNS and certificate, for the domains page and for `doctor`.

use std::collections::HashMap;
use std::path::Path;

use hoplet_domain::{PublicUrl, limits};
use hoplet_store::CertificateOrder;
use jiff::Timestamp;
use rustls::client::verify_server_name;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::server::ParsedCertificate;

use super::dns::{Dns, look_up};
use super::room::{CertificateSource, Certificates};
use super::validity::Validity;
use crate::kernel::{Actor, Error, KernelConfig, Permission, Result};

pub struct DomainCheck {
    pub host: String,
    pub dns: Dns,
    pub certificate: CertificateState,
    /// The cause for which the last order failed, and the time of the next.
    pub failure: Option<(String, Timestamp)>,
}

#[derive(Clone, Copy)]
pub enum CertificateState {
    Valid(Timestamp),
    ExpiresSoon(Timestamp),
    Expired(Timestamp),
    NotYetIssued,
    /// The operator's certificate is for other names.
    NotCovered,
}

impl Certificates {
    /// The list is empty where Hoplet does not serve https itself.
    pub async fn checks(&self, actor: &Actor) -> Result<Vec<DomainCheck>> {
        actor.may(Permission::Administer)?;
        let Some(source) = &self.source else {
            return Ok(Vec::new());
        };
        let orders = self.kernel.store.certificate_orders().await?;
        check(source, self.https_hosts(), orders, self.kernel.now()).await
    }
}

/// It changes nothing. Without a database, it checks the default domain alone.
pub async fn check_domains(
    config: &KernelConfig,
    source: &CertificateSource,
) -> Result<Vec<DomainCheck>> {
    let public_url = &config.policy.public_url;
    let (urls, orders) = read_domains(config)
        .await
        .unwrap_or_else(|| (vec![public_url.clone()], Vec::new()));
    let hosts = urls.iter().filter(|url| url.is_https());
    let hosts = hosts.map(|url| url.host().into()).collect();
    check(source, hosts, orders, config.clock.now()).await
}

async fn read_domains(config: &KernelConfig) -> Option<(Vec<PublicUrl>, Vec<CertificateOrder>)> {
    let store = config.databases.open_existing_links().await?;
    let domains = store.domains(&config.policy.public_url).await.ok()?;
    let urls = domains.all().into_iter().map(|domain| domain.url.clone());
    Some((urls.collect(), store.certificate_orders().await.ok()?))
}

async fn check(
    source: &CertificateSource,
    hosts: Vec<String>,
    orders: Vec<CertificateOrder>,
    now: Timestamp,
) -> Result<Vec<DomainCheck>> {
    let orders: HashMap<_, _> = orders.iter().map(|order| (&order.host, order)).collect();
    let own = match source {
        CertificateSource::File(path) => {
            Some(read_file(path).map_err(|cause| Error::Setting("HOPLET_TLS_CERT", cause))?)
        }
        CertificateSource::Acme(_) => None,
    };
    let mut checks = Vec::new();
    for (dns, host) in look_up(&hosts).await.into_iter().zip(hosts) {
        let order = orders.get(&host).filter(|_| own.is_none());
        let certificate = match (&own, order.and_then(|order| order.expires_at)) {
            (Some((certificate, validity)), _) if covers(certificate, &host) => {
                state_of(validity.expires_at, now)
            }
            (Some(_), _) => CertificateState::NotCovered,
            (None, Some(expires_at)) => state_of(expires_at, now),
            (None, None) => CertificateState::NotYetIssued,
        };
        checks.push(DomainCheck {
            failure: order.and_then(|order| Some((order.last_error.clone()?, order.due_at))),
            host,
            dns,
            certificate,
        });
    }
    Ok(checks)
}

fn read_file(path: &Path) -> Result<(CertificateDer<'static>, Validity), String> {
    let certificate = CertificateDer::from_pem_file(path).map_err(|cause| cause.to_string())?;
    let validity = Validity::of(&certificate)?;
    Ok((certificate, validity))
}

fn covers(certificate: &CertificateDer<'_>, host: &str) -> bool {
    let Ok(name) = ServerName::try_from(host.trim_matches(['[', ']'])) else {
        return false;
    };
    ParsedCertificate::try_from(certificate)
        .is_ok_and(|parsed| verify_server_name(&parsed, &name).is_ok())
}

fn state_of(expires_at: Timestamp, now: Timestamp) -> CertificateState {
    if expires_at <= now {
        CertificateState::Expired(expires_at)
    } else if expires_at <= now + limits::CERTIFICATE_WARNING_TIME {
        CertificateState::ExpiresSoon(expires_at)
    } else {
        CertificateState::Valid(expires_at)
    }
}
