//! What `doctor` says of each domain's DNS and certificate.

use hoplet_service::{
    CertificateSource, CertificateState, Config, Dns, DomainCheck, Finding, check_domains,
};

pub(super) async fn examine_domains(
    config: &Config,
    is_proxied: bool,
) -> Vec<(&'static str, Finding)> {
    let Some(source) = &config.certificates else {
        return Vec::new();
    };
    let (setting, remedy) = match source {
        CertificateSource::File(_) => ("HOPLET_TLS_CERT", "renew it"),
        CertificateSource::Acme(_) => (
            "HOPLET_TLS",
            "check that a worker runs with HOPLET_TLS=auto",
        ),
    };
    let checks = match Box::pin(check_domains(&config.kernel, source)).await {
        Ok(checks) => checks,
        Err(error) => return vec![(setting, Finding::Fault(error.to_string()))],
    };
    let mut findings = Vec::new();
    for check in &checks {
        findings.push(("DNS", dns(check, &checks[0])));
        findings.push((setting, certificate(check, remedy, is_proxied)));
    }
    findings
}

fn dns(check: &DomainCheck, default: &DomainCheck) -> Finding {
    let host = &check.host;
    let addresses = check.dns.addresses();
    match check.dns {
        Dns::Found(_) => Finding::Fine(format!("{host} points at {addresses}")),
        Dns::Elsewhere(_) => Finding::Warning(format!(
            "{host} points at {addresses}, but {} at {}; unless both are this server, correct its A and AAAA records",
            default.host,
            default.dns.addresses()
        )),
        Dns::Missing => Finding::Warning(format!(
            "{host} has no address; give it an A or AAAA record with this server's"
        )),
        Dns::Unknown => {
            Finding::Warning(format!("the resolver did not answer in time about {host}"))
        }
    }
}

fn certificate(check: &DomainCheck, remedy: &str, is_proxied: bool) -> Finding {
    let host = &check.host;
    let failure = check.failure.as_ref().map(|(cause, due_at)| {
        format!(
            "the last order failed ({cause}); check that port 80 of {host} leads to Hoplet; the next order is due at {due_at:.0}"
        )
    });
    let advice = failure.as_deref().unwrap_or(remedy);
    match check.certificate {
        CertificateState::Valid(end) if failure.is_none() => {
            Finding::Fine(format!("{host} has a certificate until {end}"))
        }
        CertificateState::Valid(end) | CertificateState::ExpiresSoon(end) => {
            Finding::Warning(format!("the certificate of {host} ends at {end}; {advice}"))
        }
        CertificateState::Expired(end) => Finding::Fault(format!(
            "the certificate of {host} ended at {end}; {advice}"
        )),
        CertificateState::NotYetIssued if failure.is_none() => Finding::Warning(format!(
            "{host} has no certificate yet; a running Hoplet gets one"
        )),
        CertificateState::NotYetIssued => {
            Finding::Fault(format!("{host} has no certificate; {advice}"))
        }
        CertificateState::NotCovered if is_proxied => Finding::Warning(format!(
            "it does not cover {host}; unless your proxy has a certificate for that, add the name"
        )),
        CertificateState::NotCovered => Finding::Fault(format!(
            "it does not cover {host}; add the name to it, or use HOPLET_TLS=auto"
        )),
    }
}
