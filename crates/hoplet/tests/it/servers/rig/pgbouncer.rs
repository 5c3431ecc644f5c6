//! PgBouncer with its default settings, before a test's database.

use std::fs;

use rustix::process::Signal;
use tempfile::TempDir;
use url::Url;

use super::databases::unprivileged;
use crate::support::{Program, free_port};

pub(crate) struct PgBouncer {
    pub url: String,
    _program: Program,
    _folder: TempDir,
}

impl PgBouncer {
    pub(crate) async fn before(database_url: &str, pool_mode: &str) -> Self {
        let mut url = Url::parse(database_url).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let port = free_port();
        let config = format!(
            "[databases]\n* = host={} port={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\n\
             unix_socket_dir =\nauth_type = trust\nauth_file = users\npool_mode = {pool_mode}\n",
            url.host_str().unwrap(),
            url.port().unwrap_or(5432)
        );
        let user = format!(
            "\"{}\" \"{}\"\n",
            url.username(),
            url.password().unwrap_or_default()
        );
        fs::write(folder.path().join("pgbouncer.ini"), config).unwrap();
        fs::write(folder.path().join("users"), user).unwrap();
        let command = unprivileged("pgbouncer pgbouncer.ini", folder.path());
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(port)).unwrap();
        Self {
            url: url.into(),
            _program: Program::start(command, port, Signal::KILL).await,
            _folder: folder,
        }
    }
}
