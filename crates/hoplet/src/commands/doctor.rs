//! `doctor`: the settings and this machine here, and the back ends in the service.

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use hoplet_service::{Clock, Config, Finding};
use rustix::fs::statvfs;
use serde_json::json;

use super::doctor_domains::examine_domains;
use super::output::show;
use crate::cli::unknown_variables;
use crate::settings::Settings;

const LOW_DISK_SPACE: ByteSize = ByteSize::gib(1);

pub(super) async fn examine(settings: &Settings, as_json: bool) -> Result<()> {
    let unknown = unknown_variables();
    let mistyped =
        || Finding::Warning("this is not a setting; check its spelling in 'hoplet --help'".into());
    let mut findings = Vec::from_iter(unknown.iter().map(|name| (name.as_str(), mistyped())));
    findings.push(("HOPLET_LISTEN", listening(settings.https.listen())));
    if let Some(address) = settings.https.http_listen() {
        findings.push(("HOPLET_HTTP_LISTEN", listening(address)));
    }
    findings.extend(
        settings
            .metrics_listen
            .map(|address| ("HOPLET_METRICS_LISTEN", listening(address))),
    );
    let parsed = || {
        let config = settings.config(settings.https.listen(), Clock::default())?;
        anyhow::Ok((
            config,
            settings.node_config()?,
            settings.web_config()?,
            settings.https.tls_from_files()?,
        ))
    };
    match parsed() {
        Ok((config, node, web, tls)) => {
            let is_proxied = !web.trusted_proxies.is_empty();
            findings.push((
                "HOPLET_PUBLIC_URL",
                public_url(settings, &config, is_proxied),
            ));
            findings.extend(tls.map(|_| {
                (
                    "HOPLET_TLS_CERT",
                    Finding::Fine("it matches its key".into()),
                )
            }));
            findings.extend(examine_domains(&config, is_proxied).await);
            findings.push(("HOPLET_DATA_DIR", folder(&settings.data_dir)));
            findings.extend(
                settings
                    .archive_dir
                    .as_deref()
                    .map(|path| ("HOPLET_ARCHIVE_DIR", folder(path))),
            );
            if let Some(path) = settings.backups.folder() {
                findings.push(("HOPLET_BACKUP_DIR", folder(&path)));
            }
            findings.extend(Box::pin(hoplet_service::examine(&config, &node)).await);
        }
        Err(error) => findings.push(("settings", Finding::Fault(format!("{error:#}")))),
    }

    // A closed pipe counts as success, so it must not hide a fault.
    let shown = show_findings(&findings, as_json);
    let has_faults = findings
        .iter()
        .any(|(_, finding)| matches!(finding, Finding::Fault(_)));
    ensure!(!has_faults, "mend the faults, and run this again");
    shown
}

fn show_findings(findings: &[(&str, Finding)], as_json: bool) -> Result<()> {
    let entry = |(setting, finding): &(_, Finding)| {
        let mut entry = json!(finding);
        entry["setting"] = json!(setting);
        entry
    };
    let line = |(setting, finding): &(_, Finding)| match finding {
        Finding::Fine(seen) => format!("fine     {setting}: {seen}"),
        Finding::Warning(advice) => format!("warning  {setting}: {advice}"),
        Finding::Fault(advice) => format!("FAULT    {setting}: {advice}"),
    };
    let (entries, lines): (Vec<_>, Vec<_>) = findings
        .iter()
        .map(|found| (entry(found), line(found)))
        .unzip();
    show(as_json, &json!({"findings": entries}), lines.join("\n"))
}

fn listening(address: SocketAddr) -> Finding {
    match TcpListener::bind(address) {
        Ok(_) => Finding::Fine(format!("{address} is free")),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Finding::Warning(format!(
            "{address} is in use; unless that is Hoplet itself, choose another port"
        )),
        // The service may have that right where this shell does not.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Finding::Warning(format!(
            "{address} needs the capability CAP_NET_BIND_SERVICE, or a port above 1023"
        )),
        Err(error) => Finding::Fault(format!(
            "{address}: {error}; name an address of this machine"
        )),
    }
}

fn public_url(settings: &Settings, config: &Config, is_proxied: bool) -> Finding {
    let has_tls = config.certificates.is_some();
    let url = &config.kernel.policy.public_url;
    let is_local = matches!(url.host(), "localhost" | "127.0.0.1" | "[::1]");
    let is_reachable_by_others = !settings.https.listen().ip().is_loopback();
    if !url.is_https() && has_tls && !is_proxied {
        return Finding::Fault(format!(
            "{url} starts with http, but Hoplet speaks only TLS; use https"
        ));
    }
    if is_local && (is_proxied || is_reachable_by_others) {
        return Finding::Warning(format!(
            "short links start with {url}, which nobody else can open; set it to the address that people see"
        ));
    }
    if !url.is_https() && !is_local {
        return Finding::Warning(format!(
            "{url} sends passwords and keys in the clear; use https with HOPLET_TLS=auto or a proxy"
        ));
    }
    // Only a proxy on this host can reach a loopback address, and that one is believed without a
    // setting.
    if url.is_https() && !has_tls && !is_proxied && is_reachable_by_others {
        return Finding::Warning(format!(
            "{url} needs a proxy; add it to HOPLET_TRUSTED_PROXIES, or all visitors will share its address"
        ));
    }
    Finding::Fine(url.to_string())
}

fn folder(path: &Path) -> Finding {
    let folder = path.display();
    let space = tempfile::tempfile_in(path).and_then(|_| Ok(statvfs(path)?));
    match space.map(|disk| ByteSize(disk.f_bavail * disk.f_frsize)) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Finding::Warning(format!("{folder} does not exist; the first start makes it"))
        }
        Err(error) => Finding::Fault(format!(
            "{folder}: {error}; run Hoplet as the folder's owner"
        )),
        Ok(free) if free < LOW_DISK_SPACE => {
            Finding::Warning(format!("{folder} has only {free} free; make room"))
        }
        Ok(free) => Finding::Fine(format!("{folder} has {free} free")),
    }
}
