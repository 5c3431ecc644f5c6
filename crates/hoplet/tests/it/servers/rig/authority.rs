//! A private certificate authority, for the servers that a test starts.

use std::fs;
use std::path::PathBuf;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;

/// It has issued one certificate, for `localhost` and 127.0.0.1.
pub(crate) struct Authority {
    pub root: PathBuf,
    pub certificate: PathBuf,
    pub key: PathBuf,
    pub folder: TempDir,
}

impl Authority {
    pub(crate) fn new() -> Self {
        let mut root = CertificateParams::default();
        root.distinguished_name
            .push(DnType::CommonName, "Test root");
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let root = CertifiedIssuer::self_signed(root, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let names = CertificateParams::new(["localhost".into(), "127.0.0.1".into()]).unwrap();
        let certificate = names.signed_by(&key, &root).unwrap();

        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, pem: String| {
            let path = folder.path().join(name);
            fs::write(&path, pem).unwrap();
            path
        };
        Self {
            root: write("root.pem", root.pem()),
            certificate: write("certificate.pem", certificate.pem()),
            key: write("key.pem", key.serialize_pem()),
            folder,
        }
    }
}
