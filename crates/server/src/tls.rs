//! TLS, with the certificates from ACME, or with files that are read again when they have been renewed.

use std::path::PathBuf;
use std::sync::Arc;

use arc_swap::ArcSwap;
use hoplet_domain::limits;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ResolvesServerCert, WantsServerCert};
use rustls::{ConfigBuilder, ServerConfig};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;

#[derive(Clone)]
pub struct Tls {
    /// It is `None` with ACME, whose certificates change within one configuration.
    files: Option<Files>,
    current: Arc<ArcSwap<ServerConfig>>,
}

#[derive(Clone)]
struct Files {
    chain: PathBuf,
    key: PathBuf,
}

impl Tls {
    /// Both files are PEM. The error names the setting at fault.
    pub fn load(chain: PathBuf, key: PathBuf) -> Result<Self, String> {
        let files = Files { chain, key };
        Ok(Self {
            current: Arc::new(ArcSwap::from_pointee(
                files.configure(&files.read_chain()?)?,
            )),
            files: Some(files),
        })
    }

    pub fn automatic(certificates: Arc<dyn ResolvesServerCert>) -> Result<Self, rustls::Error> {
        let config = server_config()?.with_cert_resolver(certificates);
        Ok(Self {
            files: None,
            current: Arc::new(ArcSwap::from_pointee(config)),
        })
    }

    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        self.current.load_full().into()
    }

    /// A renewal writes one file after the other, so a pair that does not match is tried again.
    pub(crate) async fn keep_current(&self) {
        let Some(files) = &self.files else { return };
        let mut in_use = Vec::new();
        let mut last_failure = None;
        loop {
            let tls = self.clone();
            let files = files.clone();
            let known = in_use.clone();
            match spawn_blocking(move || tls.reload(&files, &known)).await {
                Ok(Ok(chain)) => (in_use, last_failure) = (chain, None),
                Ok(Err(cause)) if last_failure.as_ref() != Some(&cause) => {
                    tracing::warn!(cause, "the certificate stays as it was");
                    last_failure = Some(cause);
                }
                _ => {}
            }
            sleep(limits::CERTIFICATE_POLL_INTERVAL).await;
        }
    }

    fn reload(
        &self,
        files: &Files,
        in_use: &[CertificateDer<'static>],
    ) -> Result<Vec<CertificateDer<'static>>, String> {
        let chain = files.read_chain()?;
        if chain != in_use {
            self.current.store(Arc::new(files.configure(&chain)?));
            tracing::info!(path = %files.chain.display(), "loaded the certificate");
        }
        Ok(chain)
    }
}

impl Files {
    fn read_chain(&self) -> Result<Vec<CertificateDer<'static>>, String> {
        let refused = |cause: &dyn std::fmt::Display| {
            format!(
                "HOPLET_TLS_CERT: cannot use {}: {cause}",
                self.chain.display()
            )
        };
        let chain: Result<Vec<_>, _> =
            CertificateDer::pem_file_iter(&self.chain).and_then(Iterator::collect);
        let chain = chain.map_err(|cause| refused(&cause))?;
        if chain.is_empty() {
            Err(refused(&"it holds no certificate in PEM"))
        } else {
            Ok(chain)
        }
    }

    fn configure(&self, chain: &[CertificateDer<'static>]) -> Result<ServerConfig, String> {
        let file = self.key.display();
        let key = PrivateKeyDer::from_pem_file(&self.key).map_err(|cause| {
            format!("HOPLET_TLS_KEY: {file} must hold a key in PEM, without a passphrase: {cause}")
        })?;
        let config =
            server_config().and_then(|builder| builder.with_single_cert(chain.to_vec(), key));
        config.map_err(|cause| {
            format!("HOPLET_TLS_KEY: {file} does not go with the first certificate: {cause}")
        })
    }
}

fn server_config() -> Result<ConfigBuilder<ServerConfig, WantsServerCert>, rustls::Error> {
    let builder = ServerConfig::builder_with_provider(hoplet_service::prepare_tls());
    Ok(builder
        .with_safe_default_protocol_versions()?
        .with_no_client_auth())
}
