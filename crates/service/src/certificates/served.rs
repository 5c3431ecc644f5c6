//! The certificates that this node shows to clients.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use arc_swap::ArcSwap;
use hoplet_db::unfinished_file_in;
use hoplet_domain::limits;
use hoplet_store::IssuedCertificate;
use jiff::Timestamp;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use tokio::task::spawn_blocking;

use super::room::Certificates;
use super::validity::Validity;
use crate::kernel::{Result, prepare_tls};

/// It lets a node serve https after a start without its database.
const SAVED_FILE: &str = "saved-certificates";

pub(super) struct ServedCertificates {
    default_host: String,
    by_host: ArcSwap<HashMap<String, Arc<LoadedCertificate>>>,
}

pub(super) struct LoadedCertificate {
    pub issued: IssuedCertificate,
    pub validity: Validity,
    key: Arc<CertifiedKey>,
}

impl LoadedCertificate {
    pub(super) fn parse(issued: IssuedCertificate) -> Result<Self, String> {
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_slice_iter(issued.chain.as_bytes()).collect();
        let chain = chain.map_err(|cause| cause.to_string())?;
        let validity = Validity::of(chain.first().ok_or("the chain is empty")?)?;
        let private_key = PrivateKeyDer::from_pem_slice(issued.private_key.as_bytes())
            .map_err(|cause| cause.to_string())?;
        let key = CertifiedKey::from_der(chain, private_key, &prepare_tls())
            .map_err(|cause| cause.to_string())?;
        Ok(Self {
            issued,
            validity,
            key: Arc::new(key),
        })
    }
}

impl ServedCertificates {
    pub(super) fn new(default_host: &str) -> Self {
        Self {
            default_host: default_host.into(),
            by_host: ArcSwap::default(),
        }
    }

    pub(super) fn first_expiry(&self) -> Option<Timestamp> {
        let by_host = self.by_host.load();
        by_host
            .values()
            .map(|loaded| loaded.validity.expires_at)
            .min()
    }
}

/// A probe that names no host gets the default domain's certificate.
impl ResolvesServerCert for ServedCertificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let by_host = self.by_host.load();
        let named = hello.server_name().and_then(|host| by_host.get(host));
        let loaded = named.or_else(|| by_host.get(&self.default_host))?;
        Some(loaded.key.clone())
    }
}

impl fmt::Debug for ServedCertificates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ServedCertificates")
    }
}

impl Certificates {
    /// Loads the certificates, and returns what picks one for each client.
    pub async fn resolver(&self) -> Result<Arc<dyn ResolvesServerCert>> {
        match &self.kernel.config.saved_cache_folder {
            Some(folder) if self.kernel.has_started_offline => self.load_saved(folder),
            _ => self.load().await?,
        }
        Ok(self.served.clone())
    }

    /// Only the certificates that have changed are read.
    pub(super) async fn load(&self) -> Result<()> {
        let store = &self.kernel.store;
        let hosts: HashSet<_> = self.https_hosts().into_iter().collect();
        let orders = store.certificate_orders().await?;
        let before = self.served.by_host.load_full();
        let mut by_host = HashMap::new();
        let mut changed = Vec::new();
        for order in orders.iter().filter(|order| hosts.contains(&order.host)) {
            let current = before.get(&order.host);
            by_host.extend(current.map(|loaded| (order.host.clone(), loaded.clone())));
            if current.map(|loaded| loaded.issued.revision) != order.revision {
                changed.push(order.host.as_str());
            }
        }
        if changed.is_empty() && by_host.len() == before.len() {
            return Ok(());
        }
        for hosts in changed.chunks(limits::CERTIFICATES_PER_READ) {
            by_host.extend(parse_all(store.issued_certificates(hosts).await?));
        }
        let issued = Vec::from_iter(by_host.values().map(|loaded| loaded.issued.clone()));
        self.served.by_host.store(Arc::new(by_host));
        if let Some(folder) = self.kernel.config.saved_cache_folder.clone()
            && let Err(error) = spawn_blocking(move || save(&folder, &issued)).await?
        {
            tracing::warn!(%error, "cannot save the certificates for a start without the database");
        }
        Ok(())
    }

    fn load_saved(&self, folder: &Path) {
        let read = || {
            let bytes = std::fs::read(folder.join(SAVED_FILE))?;
            std::io::Result::Ok(serde_json::from_slice(&bytes)?)
        };
        match read() {
            Ok(issued) => self.served.by_host.store(Arc::new(parse_all(issued))),
            Err(error) => {
                tracing::warn!(%error, "no certificate is served until the database is back")
            }
        }
    }

    /// Returns what an authority expects for the challenge with this token.
    pub async fn challenge_answer(&self, token: &str) -> Result<Option<String>> {
        let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        if !token.bytes().all(is_base64) {
            return Ok(None);
        }
        Ok(self.kernel.store.challenge_answer(token).await?)
    }
}

/// One damaged certificate takes no other domain down.
fn parse_all(certificates: Vec<IssuedCertificate>) -> HashMap<String, Arc<LoadedCertificate>> {
    let mut by_host = HashMap::new();
    for issued in certificates {
        let host = issued.host.clone();
        match LoadedCertificate::parse(issued) {
            Ok(loaded) => {
                by_host.insert(host, Arc::new(loaded));
            }
            Err(cause) => tracing::error!(host, cause, "cannot use a stored certificate"),
        }
    }
    by_host
}

fn save(folder: &Path, certificates: &[IssuedCertificate]) -> std::io::Result<()> {
    let mut file = unfinished_file_in(folder)?;
    file.write_all(&serde_json::to_vec(certificates)?)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(SAVED_FILE))?;
    Ok(())
}
