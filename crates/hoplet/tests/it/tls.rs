use std::fs;
use std::path::Path;

use rcgen::{CertifiedKey, generate_simple_self_signed};
use reqwest::Certificate;
use reqwest::redirect::Policy;

use crate::support::{Installation, Program, TestDatabase, URL, eventually, free_port};

/// Writes a new pair, and gives a client that trusts it alone.
fn issue(folder: &Path) -> reqwest::Client {
    let CertifiedKey { cert, signing_key } =
        generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    fs::write(folder.join("chain.pem"), cert.pem()).unwrap();
    fs::write(folder.join("key.pem"), signing_key.serialize_pem()).unwrap();
    hoplet_service::prepare_tls();
    let client =
        reqwest::Client::builder().tls_certs_only([Certificate::from_der(cert.der()).unwrap()]);
    client
        .no_proxy()
        .redirect(Policy::none())
        .pool_max_idle_per_host(0)
        .build()
        .unwrap()
}

#[tokio::test]
async fn it_serves_https_and_takes_up_a_renewed_certificate() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let port = free_port();
    let folder = installation.database.folder();
    let command = |arguments: &[&str]| {
        let mut command = installation.command(arguments);
        command
            .env("HOPLET_TLS_CERT", folder.join("chain.pem"))
            .env("HOPLET_TLS_KEY", folder.join("key.pem"));
        command.env("HOPLET_LISTEN", format!("127.0.0.1:{port}"));
        command
    };
    let first = issue(folder);
    installation.output(&["migrate"]);
    let short_url = String::from_utf8(command(&["shorten", URL]).output().unwrap().stdout).unwrap();
    assert!(short_url.starts_with("https://"));
    let server = Program::start(command(&[]), port, rustix::process::Signal::KILL).await;
    let redirects = async |client: &reqwest::Client| {
        client
            .get(short_url.trim())
            .send()
            .await
            .is_ok_and(|answer| answer.headers()["location"] == URL)
    };
    assert!(redirects(&first).await);
    assert!(
        first
            .get(short_url.trim().replace("https", "http"))
            .send()
            .await
            .is_err()
    );

    let old_chain = fs::read(folder.join("chain.pem")).unwrap();
    let second = issue(folder);
    eventually("the new certificate is served", async || {
        redirects(&second).await
    })
    .await;

    fs::write(folder.join("chain.pem"), old_chain).unwrap();
    eventually("the mismatch is logged", async || {
        server.log().contains("the certificate stays")
    })
    .await;
    assert!(redirects(&second).await);
    let refusal = command(&["--listen=127.0.0.1:0"]).output().unwrap().stderr;
    assert!(
        String::from_utf8_lossy(&refusal)
            .contains("key.pem does not go with the first certificate")
    );
}

#[test]
fn doctor_names_a_domain_that_the_certificate_does_not_cover() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let folder = installation.database.folder();
    issue(folder);
    installation.output(&["migrate"]);
    installation.output(&["domain", "add", "https://other.localhost"]);
    let mut doctor = installation.command(&["doctor", "--listen", "127.0.0.1:0"]);
    doctor
        .env("HOPLET_TLS_CERT", folder.join("chain.pem"))
        .env("HOPLET_TLS_KEY", folder.join("key.pem"));
    let output = doctor.output().unwrap();
    let findings = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success());
    assert!(
        findings.contains("127.0.0.1 has a certificate until"),
        "{findings}"
    );
    assert!(
        findings.contains("FAULT    HOPLET_TLS_CERT: it does not cover other.localhost"),
        "{findings}"
    );
}

#[test]
fn automatic_https_refuses_settings_that_cannot_work() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let local = [
        "--listen=127.0.0.1:0",
        "--http-listen=127.0.0.1:0",
        "--acme-directory=https://127.0.0.1:1",
    ];
    for (arguments, cause) in [
        (&["--tls=auto"][..], "needs a HOPLET_PUBLIC_URL"),
        (
            &["--tls=auto", "--public-url=https://192.0.2.1"],
            "a domain name",
        ),
        (
            &["--tls=auto", "--public-url=http://s.localhost"],
            "with https",
        ),
        (
            &["--tls=auto", "--tls-cert=chain.pem"],
            "its own certificates",
        ),
        (&[], "HOPLET_HTTP_LISTEN redirects to https"),
    ] {
        let refusal = installation.run(&[&local, arguments].concat()).stderr;
        assert!(
            String::from_utf8_lossy(&refusal).contains(cause),
            "{arguments:?}"
        );
    }
}
