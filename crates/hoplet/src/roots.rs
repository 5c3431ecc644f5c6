//! Trusting the certificates in `SSL_CERT_FILE` besides the system's own.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

/// The TLS libraries would trust that file alone, unless `SSL_CERT_DIR` is set too. A process cannot safely change its own
/// environment, so it starts again with that variable.
pub(crate) fn keep_system_roots() -> Result<()> {
    if env::var_os("SSL_CERT_FILE").is_none() || env::var_os("SSL_CERT_DIR").is_some() {
        return Ok(());
    }
    let Some(folder) = openssl_probe::candidate_cert_dirs().next() else {
        return Ok(());
    };
    let error = Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env("SSL_CERT_DIR", folder)
        .exec();
    Err(error)
        .context("SSL_CERT_FILE: cannot add the system's roots; set SSL_CERT_DIR to their folder")
}
