//! A fresh database for one test.

use std::path::Path;

use hoplet_db::{Database, Location};
use sea_query::{Asterisk, Expr, ExprTrait, Query};
use sqlx::{AssertSqlSafe, Connection, Executor, MySqlConnection, PgConnection};
use tempfile::TempDir;
use url::Url;

use super::Client;

/// Every request reads one of these.
const VITAL_TABLES: [&str; 3] = ["links", "api_keys", "installation"];

pub(crate) struct TestDatabase {
    pub url: String,
    /// A database of its own there too, if `HOPLET_TEST_CLICKHOUSE_URL` is set.
    pub clickhouse: Option<Url>,
    folder: TempDir,
    /// A server's own URL, and the statement that drops what was made on it.
    made: Vec<(String, String)>,
}

impl TestDatabase {
    pub(crate) async fn new() -> Self {
        let mut database = Self::sqlite();
        if let Ok(server) = std::env::var("HOPLET_TEST_DATABASE_URL") {
            database.url = database.make_on(server).await.into();
        }
        if let Ok(server) = std::env::var("HOPLET_TEST_CLICKHOUSE_URL") {
            database.clickhouse = Some(database.make_on(server).await);
        }
        database
    }

    pub(crate) fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}/hoplet.db", folder.path().display());
        Self {
            url,
            clickhouse: None,
            folder,
            made: Vec::new(),
        }
    }

    /// One that the test has made, and will end, by itself.
    pub(crate) fn at(url: &str) -> Self {
        let mut database = Self::sqlite();
        database.url = url.into();
        database
    }

    async fn make_on(&mut self, server: String) -> Url {
        let name = format!("hoplet_test_{:x}", rand::random::<u64>());
        let mut url = Url::parse(&server).unwrap();
        execute(&server, format!("CREATE DATABASE {name}")).await;
        url.set_path(&name);
        let force = if server.starts_with("postgres") {
            "WITH (FORCE)"
        } else {
            ""
        };
        self.made
            .push((server, format!("DROP DATABASE {name} {force}")));
        url
    }

    /// The data folder of the nodes on this database.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn location(&self) -> Location {
        self.url.parse().unwrap()
    }

    pub(crate) async fn open(&self) -> Database {
        Database::open(&self.location(), 1).await.unwrap()
    }

    pub(crate) async fn execute(&self, sql: &str) {
        let is_about_clicks = self.url.starts_with("sqlite")
            && (sql.contains(" click_") || sql.contains(" hidden_click_"));
        let url = if is_about_clicks {
            self.url.replace("hoplet.db", "hoplet-clicks.db")
        } else {
            self.url.clone()
        };
        execute(&url, sql.into()).await;
    }

    pub(crate) async fn count(&self, table: &'static str) -> u64 {
        let location = if (table.contains("click_") && table != "click_tasks")
            || table.starts_with("conversion_")
            || table == "missing_codes"
        {
            self.location().sibling("clicks")
        } else {
            self.location()
        };
        let query = Query::select()
            .expr_as(Expr::col(Asterisk).count(), "n")
            .from(table)
            .take();
        let database = Database::open(&location, 1).await.unwrap();
        database
            .fetch_optional(&query)
            .await
            .unwrap()
            .unwrap()
            .count("n")
            .unwrap()
    }

    /// Makes every query on a table fail, on any engine, until it is shown again.
    pub(crate) async fn hide(&self, table: &str) {
        self.execute(&format!("ALTER TABLE {table} RENAME TO hidden_{table}"))
            .await;
    }

    pub(crate) async fn show(&self, table: &str) {
        self.execute(&format!("ALTER TABLE hidden_{table} RENAME TO {table}"))
            .await;
    }

    pub(crate) async fn take_away(&self) {
        for table in VITAL_TABLES {
            self.hide(table).await;
        }
    }

    pub(crate) async fn bring_back(&self) {
        for table in VITAL_TABLES {
            self.show(table).await;
        }
    }
}

impl Drop for TestDatabase {
    fn drop(&mut self) {
        for (server, statement) in self.made.drain(..) {
            // Not waited for: MySQL waits for transactions that only the test's own runtime can
            // end.
            std::thread::spawn(move || {
                let runtime = tokio::runtime::Builder::new_current_thread()
                    .enable_all()
                    .build()
                    .unwrap();
                runtime.block_on(execute(&server, statement));
            });
        }
    }
}

pub(crate) async fn execute(url: &str, sql: String) {
    if url.starts_with("http") {
        Client::new(url.into(), String::new())
            .submit("", &sql, &[])
            .await
            .expect(200);
        return;
    }
    match url.split_once("://").unwrap() {
        ("sqlite", file) => {
            let file = file.to_owned();
            let run = move || rusqlite::Connection::open(file)?.execute_batch(&sql);
            tokio::task::spawn_blocking(run).await.unwrap().unwrap();
        }
        ("mysql", _) => {
            MySqlConnection::connect(url)
                .await
                .unwrap()
                .execute(AssertSqlSafe(sql))
                .await
                .unwrap();
        }
        _ => {
            PgConnection::connect(url)
                .await
                .unwrap()
                .execute(AssertSqlSafe(sql))
                .await
                .unwrap();
        }
    }
}
