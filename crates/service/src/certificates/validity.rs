//! When a certificate is valid.

use jiff::Timestamp;
use rustls::pki_types::CertificateDer;
use x509_parser::parse_x509_certificate;
use x509_parser::time::ASN1Time;

#[derive(Clone, Copy)]
pub(super) struct Validity {
    starts_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Validity {
    pub(super) fn of(certificate: &CertificateDer<'_>) -> Result<Self, String> {
        let (_, parsed) = parse_x509_certificate(certificate).map_err(|cause| cause.to_string())?;
        let convert =
            |time: ASN1Time| Timestamp::from_second(time.timestamp()).unwrap_or(Timestamp::MAX);
        Ok(Self {
            starts_at: convert(parsed.validity().not_before),
            expires_at: convert(parsed.validity().not_after),
        })
    }

    /// Let's Encrypt advises to renew when a third of the lifetime is left.
    pub(super) fn renewal_time(self) -> Timestamp {
        self.expires_at - self.expires_at.duration_since(self.starts_at) / 3
    }
}
