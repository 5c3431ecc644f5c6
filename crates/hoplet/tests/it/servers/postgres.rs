//! PostgreSQL as it is hosted: behind a pooler, with TLS, with several hosts, and with few rights.

use futures_util::future::join_all;
use serde_json::json;
use sqlx::{Connection, PgConnection, query_scalar};

use super::rig::{Authority, PgBouncer, Replicated};
use crate::support::{Installation, Server, TestDatabase, URL, eventually, execute};

fn at(url: &str) -> Installation {
    Installation {
        database: TestDatabase::at(url),
    }
}

fn doctor(url: &str) -> String {
    String::from_utf8(at(url).run(&["doctor"]).stdout).unwrap()
}

async fn work(node: &Server, other: &Server) {
    let code = node.create(json!({"url": URL, "tags": ["pooled"]})).await;
    assert_eq!(other.visit(&format!("/{code}")).await.location(), URL);
    other
        .edit(&code, json!({"title": "Edited"}))
        .await
        .expect(200);
    node.get("/api/links?tag=pooled").await.expect(200);
    node.get("/api/stats").await.expect(200);
}

#[tokio::test]
#[ignore = "needs PgBouncer, and PostgreSQL in HOPLET_TEST_DATABASE_URL"]
async fn two_nodes_and_the_commands_work_through_a_stock_pgbouncer_in_both_modes() {
    for mode in ["session", "transaction"] {
        let database = TestDatabase::new().await;
        let pooler = PgBouncer::before(&database.url, mode).await;
        let installation = at(&pooler.url);
        let (first, second) = tokio::join!(installation.serve(&[]), installation.serve(&[]));
        // Edits take turns, so more at once would wait past their time limit on a busy machine.
        for _ in 0..8 {
            join_all((0..5).map(|_| work(&first, &second))).await;
        }
        eventually("the clicks are counted", async || {
            first.get("/api/stats").await.json["clicks"] == 40
        })
        .await;

        installation.output(&["doctor"]);
        let backup = format!("{}/backup", installation.database.folder().display());
        installation.output(&["backup", &backup]);
        let empty = TestDatabase::new().await;
        let second_pooler = PgBouncer::before(&empty.url, mode).await;
        let restored = at(&second_pooler.url);
        restored.output(&["restore", &backup]);
        assert_eq!(
            restored.output(&["list"]),
            installation.output(&["list"]),
            "{mode}"
        );

        let mut stranger =
            PgConnection::connect(&pooler.url.replace("127.0.0.1", "localhost")).await;
        assert!(
            stranger.is_err(),
            "a client with the driver's defaults is refused, so the pooler is a stock one"
        );
        stranger = PgConnection::connect(&database.url).await;
        let left_behind = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        let locks: i64 = query_scalar(left_behind)
            .fetch_one(&mut stranger.unwrap())
            .await
            .unwrap();
        assert_eq!(locks, 0);
        for node in [&first, &second] {
            assert!(!node.log().contains("prepared statement"), "{}", node.log());
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_several_hosts_the_primary_is_used_also_after_a_failover() {
    let mut pair = Replicated::start().await;
    let installation = at(&format!(
        "postgres://postgres@127.0.0.1:{},127.0.0.1:{}/postgres?target_session_attrs=read-write",
        pair.replica.port, pair.primary.port
    ));
    let node = installation.serve(&[]).await;
    node.create_alias("before", URL).await;

    pair.primary.kill();
    pair.promote_replica().await;
    eventually("links can be made again", async || {
        node.try_create(json!({"url": URL})).await.status == 201
    })
    .await;
    eventually("the old one is found", async || {
        node.visit("/before").await.status == 302
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_systems_roots_and_channel_binding_both_verify_the_server() {
    let authority = Authority::new();
    let pair = Replicated::start().await;
    pair.turn_tls_on(&authority).await;
    let url = pair
        .url(pair.primary.port)
        .replace("127.0.0.1", "localhost");
    for query in [
        "sslrootcert=system",
        "sslmode=require&channel_binding=require",
    ] {
        let url = format!("{url}?{query}");
        let untrusted = doctor(&url);
        assert!(untrusted.contains("UnknownIssuer"), "{untrusted}");
        let installation = at(&url);
        let mut migrate = installation.command(&["migrate"]);
        let trusted = migrate
            .env("SSL_CERT_FILE", &authority.root)
            .output()
            .unwrap();
        assert!(trusted.status.success(), "{trusted:?}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_doctor_names_a_missing_right_on_the_schema() {
    let pair = Replicated::start().await;
    let url = pair.url(pair.primary.port);
    execute(
        &url,
        "CREATE USER guest; REVOKE CREATE ON SCHEMA public FROM PUBLIC".into(),
    )
    .await;
    let as_guest = url.replace("postgres@", "guest@");
    assert!(doctor(&as_guest).contains("CREATE ON SCHEMA public"));

    execute(&url, "GRANT USAGE, CREATE ON SCHEMA public TO guest".into()).await;
    assert!(doctor(&as_guest).contains("run 'hoplet migrate'"));
    at(&as_guest).output(&["migrate"]);
}
