//! Where a database is. The URL's scheme picks the engine.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use sqlx::ConnectOptions;
use sqlx::mysql::MySqlConnectOptions;

use crate::postgres::Hosts;
use crate::sqlite::File;

/// Neither `Display`, `Debug` nor a parse error shows the password.
#[derive(Clone)]
pub struct Location(pub(crate) Options);

#[derive(Clone)]
pub(crate) enum Options {
    Sqlite(File),
    Postgres(Hosts),
    MySql(Box<MySqlConnectOptions>),
}

impl Location {
    pub fn sqlite(file: &Path) -> Self {
        Self(Options::Sqlite(File {
            path: file.into(),
            page_bytes: 4_096,
            writer_cache_kib: 16_000,
        }))
    }

    /// `None` on a server.
    pub fn file(&self) -> Option<&Path> {
        let Options::Sqlite(file) = &self.0 else {
            return None;
        };
        Some(&file.path)
    }

    /// Names a second file beside this one, for bulk data that should not compete for SQLite's one
    /// writer. On a server it is the same database.
    pub fn sibling(&self, suffix: &str) -> Self {
        let Some(file) = self.file() else {
            return self.clone();
        };
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{suffix}.db"));
        // Bulk data is written in key order, which needs little cache, and larger pages take fewer
        // system calls.
        Self(Options::Sqlite(File {
            path: file.with_file_name(name),
            page_bytes: 8_192,
            writer_cache_kib: 8_000,
        }))
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        let parsed = match url.split_once("://").unwrap_or_default() {
            ("sqlite", path)
                if path.is_empty() || path.contains(":memory:") || path.contains('?') =>
            {
                return Err(
                    "SQLite needs a file and no options, as in sqlite:///var/lib/hoplet/hoplet.db"
                        .into(),
                );
            }
            ("sqlite", path) => Ok(Self::sqlite(Path::new(
                &*percent_decode_str(path).decode_utf8_lossy(),
            ))),
            ("postgres" | "postgresql", _) => {
                url.parse().map(|hosts| Self(Options::Postgres(hosts)))
            }
            ("mysql" | "mariadb", _) => MySqlConnectOptions::from_str(url)
                .map(|o| Self(Options::MySql(o.disable_statement_logging().into()))),
            _ => {
                return Err(
                    "expected a URL that starts with postgres://, mysql:// or sqlite://".into(),
                );
            }
        };
        parsed.map_err(|error| error.to_string())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, hosts, name) = match &self.0 {
            Options::Sqlite(file) => return file.path.display().fmt(formatter),
            Options::Postgres(Hosts(hosts)) => {
                let places = hosts
                    .iter()
                    .map(|host| format!("{}:{}", host.get_host(), host.get_port()));
                (
                    "postgres",
                    Vec::from_iter(places).join(","),
                    hosts[0].get_database(),
                )
            }
            Options::MySql(host) => (
                "mysql",
                format!("{}:{}", host.get_host(), host.get_port()),
                host.get_database(),
            ),
        };
        write!(formatter, "{scheme}://{hosts}/{}", name.unwrap_or_default())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
