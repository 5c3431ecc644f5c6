//! Certificates for the domains: getting them by ACME, serving them, and checking them.

mod acme;
mod checks;
mod dns;
mod jobs;
mod orders;
mod room;
mod served;
mod validity;

pub use self::checks::{CertificateState, DomainCheck, check_domains};
pub use self::dns::Dns;
pub use self::room::{AcmeConfig, CertificateSource, Certificates};
