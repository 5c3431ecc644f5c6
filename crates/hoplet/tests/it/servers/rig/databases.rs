//! A primary and a synchronous replica, of the engine in `HOPLET_TEST_ENGINE`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Signal, geteuid};
use sqlx::{Connection, MySqlConnection, PgConnection, query_scalar};
use tempfile::TempDir;

use super::{Authority, haproxy};
use crate::support::{Program, eventually, execute, free_port};

/// PostgreSQL and PgBouncer refuse to run as root.
const NOBODY: u32 = 65_534;

#[derive(Clone, Copy, PartialEq)]
enum Engine {
    Postgres,
    MariaDb,
    MySql,
}

pub(crate) struct Replicated {
    pub primary: Program,
    pub replica: Program,
    engine: Engine,
    folder: TempDir,
}

impl Replicated {
    pub(crate) async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let engine = match std::env::var("HOPLET_TEST_ENGINE").as_deref() {
            Ok("mariadb") => Engine::MariaDb,
            Ok("mysql") => Engine::MySql,
            _ => Engine::Postgres,
        };
        let (primary, replica) = match engine {
            Engine::Postgres => start_postgres(folder.path()).await,
            _ => start_mysql(engine, folder.path()).await,
        };
        let pair = Self {
            primary,
            replica,
            engine,
            folder,
        };
        eventually("the replica has the database", async || {
            answers(&pair.url(pair.replica.port)).await
        })
        .await;
        pair
    }

    pub(crate) fn url(&self, port: u16) -> String {
        match self.engine {
            Engine::Postgres => format!("postgres://postgres@127.0.0.1:{port}/postgres"),
            _ => format!("mysql://hoplet@127.0.0.1:{port}/hoplet"),
        }
    }

    /// This is for PostgreSQL only.
    pub(crate) async fn turn_tls_on(&self, authority: &Authority) {
        let data = self.folder.path().join("primary");
        fs::copy(&authority.certificate, data.join("server.crt")).unwrap();
        fs::copy(&authority.key, data.join("server.key")).unwrap();
        fs::set_permissions(data.join("server.key"), fs::Permissions::from_mode(0o600)).unwrap();
        run(unprivileged("true", &data));
        let url = self.url(self.primary.port);
        execute(&url, "ALTER SYSTEM SET ssl = on".into()).await;
        execute(&url, "SELECT pg_reload_conf()".into()).await;
        eventually("it speaks TLS", async || {
            answers(&format!("{url}?sslmode=require")).await
        })
        .await;
    }

    /// An address that leads to the primary while it lives, and then to the replica.
    pub(crate) async fn behind_one_address(&self) -> Program {
        let port = free_port();
        let primary = self.primary.port;
        let replica = self.replica.port;
        let config = format!(
            "listen database\n mode tcp\n bind 127.0.0.1:{port}\n timeout connect 1s\n timeout client 1h\n \
             timeout server 1h\n default-server check inter 200ms fall 2\n server primary 127.0.0.1:{primary}\n \
             server replica 127.0.0.1:{replica} backup\n"
        );
        haproxy(&config, port).await
    }

    /// The replica still receives every commit, and applies none.
    pub(crate) async fn pause_replica(&self) {
        self.tell_replica("SELECT pg_wal_replay_pause()", "STOP REPLICA SQL_THREAD")
            .await;
    }

    pub(crate) async fn promote_replica(&self) {
        if self.engine != Engine::Postgres {
            let mut root = MySqlConnection::connect(&root_url(self.replica.port))
                .await
                .unwrap();
            let idle = "SELECT COUNT(*) FROM information_schema.processlist WHERE state LIKE '%has read all relay log%'";
            eventually("the replica has applied all that it received", async || {
                query_scalar::<_, i64>(idle)
                    .fetch_one(&mut root)
                    .await
                    .unwrap()
                    == 1
            })
            .await;
        }
        self.tell_replica(
            "SELECT pg_promote()",
            "STOP REPLICA; SET GLOBAL read_only = 0",
        )
        .await;
    }

    async fn tell_replica(&self, postgres: &str, mysql: &str) {
        match self.engine {
            Engine::Postgres => execute(&self.url(self.replica.port), postgres.into()).await,
            _ => execute(&root_url(self.replica.port), mysql.into()).await,
        }
    }
}

async fn start_postgres(folder: &Path) -> (Program, Program) {
    let command = |line: String| unprivileged(&line, folder);
    let start = async |data: &str, options: &str| {
        let port = free_port();
        let line = format!(
            "postgres -D {data} -h 127.0.0.1 -p {port} --unix_socket_directories= -N 200 {options}"
        );
        let server = Program::start(command(line), port, Signal::QUIT).await;
        eventually("PostgreSQL is up", async || {
            server.log().contains("ready to accept")
        })
        .await;
        server
    };
    run(command(
        "initdb -D primary -U postgres -A trust -E UTF8 --no-locale --no-sync".into(),
    ));
    let primary = start("primary", "--synchronous_standby_names=walreceiver").await;
    run(command(format!(
        "pg_basebackup -h 127.0.0.1 -p {} -U postgres -D replica -R -N -c fast",
        primary.port
    )));
    (primary, start("replica", "").await)
}

async fn start_mysql(engine: Engine, folder: &Path) -> (Program, Program) {
    let user = if geteuid().is_root() {
        "--user=root"
    } else {
        ""
    };
    let start = async |id: u8, options: [&str; 2]| {
        let port = free_port();
        let data = folder.join(id.to_string());
        let common = format!("--no-defaults {user} --datadir={}", data.display());
        let (install, server) = match engine {
            Engine::MariaDb => (
                format!(
                    "mariadb-install-db {common} --auth-root-authentication-method=normal --skip-test-db"
                ),
                format!("mariadbd {common} {}", options[0]),
            ),
            _ => (
                format!("mysqld {common} --initialize-insecure"),
                format!("mysqld {common} --mysqlx=OFF {}", options[1]),
            ),
        };
        run(command(&install, folder));
        let line = format!(
            "{server} --bind-address=127.0.0.1 --port={port} --socket=socket --server-id={id} --log-bin=log"
        );
        let server = Program::start(command(&line, folder), port, Signal::KILL).await;
        eventually("the server is up", async || answers(&root_url(port)).await).await;
        server
    };
    let primary = start(
        1,
        [
            "--rpl-semi-sync-master-enabled --rpl-semi-sync-master-wait-point=AFTER_SYNC --rpl-semi-sync-master-timeout=3600000",
            "--plugin-load=semisync_source.so --rpl-semi-sync-source-enabled --rpl-semi-sync-source-timeout=3600000",
        ],
    )
    .await;
    let replica = start(
        2,
        [
            "--read-only --rpl-semi-sync-slave-enabled",
            "--read-only --plugin-load=semisync_replica.so --rpl-semi-sync-replica-enabled",
        ],
    )
    .await;
    let source = match engine {
        Engine::MariaDb => "MASTER TO MASTER_HOST = '127.0.0.1', MASTER_USER = 'root', MASTER_PORT",
        _ => "REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_USER = 'root', SOURCE_PORT",
    };
    execute(
        &root_url(replica.port),
        format!("CHANGE {source} = {}; START REPLICA", primary.port),
    )
    .await;
    // Root could write to the replica.
    let account = "CREATE DATABASE hoplet; CREATE USER hoplet@'127.0.0.1'; GRANT ALL ON hoplet.* TO hoplet@'127.0.0.1'";
    execute(&root_url(primary.port), account.into()).await;
    (primary, replica)
}

fn root_url(port: u16) -> String {
    format!("mysql://root@127.0.0.1:{port}/mysql")
}

async fn answers(url: &str) -> bool {
    if url.starts_with("mysql") {
        MySqlConnection::connect(url).await.is_ok()
    } else {
        PgConnection::connect(url).await.is_ok()
    }
}

/// The folder and the files in it become that user's.
pub(super) fn unprivileged(line: &str, folder: &Path) -> Command {
    let mut command = command(line, folder);
    if geteuid().is_root() {
        let entries = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for path in entries.chain([folder.into()]) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn command(line: &str, folder: &Path) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder);
    command
}

fn run(mut command: Command) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}
