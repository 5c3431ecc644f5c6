//! What the certificates room is made of.

use std::path::PathBuf;
use std::sync::Arc;

use hoplet_domain::Email;
use url::Url;

use super::served::ServedCertificates;
use crate::kernel::Kernel;

#[derive(Clone)]
pub enum CertificateSource {
    /// The operator keeps the chain in this file current.
    File(PathBuf),
    Acme(AcmeConfig),
}

#[derive(Clone)]
pub struct AcmeConfig {
    pub directory: Url,
    pub email: Option<Email>,
}

pub struct Certificates {
    pub(super) kernel: Arc<Kernel>,
    /// It is `None` where Hoplet does not serve https itself.
    pub(super) source: Option<CertificateSource>,
    pub(super) served: Arc<ServedCertificates>,
}

impl Certificates {
    pub(crate) fn new(kernel: Arc<Kernel>, source: Option<CertificateSource>) -> Self {
        Self {
            served: Arc::new(ServedCertificates::new(kernel.public_url().host())),
            kernel,
            source,
        }
    }

    pub(super) fn acme(&self) -> Option<&AcmeConfig> {
        match &self.source {
            Some(CertificateSource::Acme(config)) => Some(config),
            _ => None,
        }
    }

    /// A domain whose URL starts with http needs no certificate.
    pub(super) fn https_hosts(&self) -> Vec<String> {
        let policy = self.kernel.policy();
        let domains = policy.domains.all().into_iter();
        domains
            .filter(|domain| domain.url.is_https())
            .map(|domain| domain.url.host().into())
            .collect()
    }
}
