//! Where a database is. The URL's scheme picks the engine.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use hoplet_domain::limits;
use sqlx::ConnectOptions;
use sqlx::mysql::MySqlConnectOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};

/// Neither `Display`, `Debug` nor a parse error shows the password.
#[derive(Clone)]
pub struct Location(pub(crate) Options);

#[derive(Clone)]
pub(crate) enum Options {
    Sqlite(SqliteConnectOptions),
    Postgres(PgConnectOptions),
    MySql(MySqlConnectOptions),
}

impl Location {
    pub fn sqlite(file: &Path) -> Self {
        Self::from_sqlite(SqliteConnectOptions::new().filename(file))
    }

    /// For bulk data that should not compete for SQLite's one writer: a second file beside this one.
    /// On a server it is the same database.
    pub fn sibling(&self, suffix: &str) -> Self {
        let Options::Sqlite(options) = &self.0 else { return self.clone() };
        let mut name = options.get_filename().file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{suffix}.db"));
        // Bulk data is written many rows at a time, and larger pages take fewer system calls.
        Self::from_sqlite(
            options.clone().filename(options.get_filename().with_file_name(name)).page_size(8_192),
        )
    }

    fn from_sqlite(options: SqliteConnectOptions) -> Self {
        let options = options
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // On macOS a plain fsync stops at the drive's cache.
            .pragma("fullfsync", "ON")
            // A log that grew during a burst is cut back to this many bytes.
            .pragma("journal_size_limit", "67108864")
            // Checkpointing seldom copies a page that keeps changing once rather than after each commit.
            .pragma("wal_autocheckpoint", "6000")
            // Or each insert of many rows would write its own small journal to a file.
            .pragma("temp_store", "MEMORY")
            .busy_timeout(limits::LOCK_TIMEOUT)
            .row_buffer_size(1_024)
            .statement_cache_capacity(32);
        Self(Options::Sqlite(options.disable_statement_logging()))
    }
}

impl FromStr for Location {
    type Err = String;

    fn from_str(url: &str) -> Result<Self, String> {
        let parsed = match url.split_once("://").unwrap_or_default() {
            ("sqlite", path)
                if path.is_empty() || path.contains(":memory:") || path.contains("mode=memory") =>
            {
                return Err("SQLite needs a file, as in sqlite:///var/lib/hoplet/hoplet.db".into());
            }
            ("sqlite", _) => url.parse().map(Self::from_sqlite),
            ("postgres" | "postgresql", _) => PgConnectOptions::from_str(url)
                .map(|o| Self(Options::Postgres(o.disable_statement_logging()))),
            ("mysql" | "mariadb", _) => MySqlConnectOptions::from_str(url)
                .map(|o| Self(Options::MySql(o.disable_statement_logging()))),
            _ => return Err("expected a URL that starts with postgres://, mysql:// or sqlite://".into()),
        };
        parsed.map_err(|error| error.to_string())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, host, port, name) = match &self.0 {
            Options::Sqlite(options) => return options.get_filename().display().fmt(formatter),
            Options::Postgres(o) => ("postgres", o.get_host(), o.get_port(), o.get_database()),
            Options::MySql(o) => ("mysql", o.get_host(), o.get_port(), o.get_database()),
        };
        write!(formatter, "{scheme}://{host}:{port}/{}", name.unwrap_or_default())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
