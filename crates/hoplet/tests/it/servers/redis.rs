//! Redis speeds things up, and nothing that it does or fails to do makes an answer wrong.

use std::sync::Arc;

use rustix::process::Signal;
use serde_json::json;

use super::rig::{Authority, Drill, Redis, Topology};
use crate::support::{Installation, Server, TestApp, TestDatabase, URL, eventually};

const FROM_REDIS: &str = r#"hoplet_link_loads_total{source="redis"}"#;

async fn serve(installation: &Installation, redis: &Redis) -> Server {
    let server = installation
        .serve(&[
            "--redis-url",
            &redis.url,
            "--misses-per-minute=5",
            "--trusted-proxies=127.0.0.1",
        ])
        .await;
    eventually("it is connected", async || {
        server.metric("hoplet_redis_up").await == 1.0
    })
    .await;
    server
}

async fn wait_for_entries(redis: &Redis, servers: usize, count: usize) {
    let entries = || {
        (0..servers)
            .map(|server| redis.ask(server, "KEYS *").matches("hoplet:").count())
            .sum::<usize>()
    };
    eventually("Redis has the links", async || entries() == count).await;
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn nodes_share_links_and_rate_limits_through_each_kind_of_redis() {
    for (topology, masters) in [
        (Topology::Single, 1),
        (Topology::Sentinel, 1),
        (Topology::Cluster, 3),
    ] {
        let redis = Redis::start(topology).await;
        let installation = Installation::migrated().await;
        let codes: Vec<_> = (0..8).map(|number| format!("link{number}")).collect();
        for code in codes.iter() {
            installation.output(&["shorten", URL, "--alias", code]);
        }
        let first = serve(&installation, &redis).await;
        let second = serve(&installation, &redis).await;
        first
            .create(json!({"alias": "guarded", "url": URL, "password": "open sesame"}))
            .await;
        first.visit("/guarded").await;
        for node in [&first, &second] {
            for code in &codes {
                assert_eq!(node.visit(&format!("/{code}")).await.location(), URL);
            }
            wait_for_entries(&redis, masters, 8).await;
        }
        assert_eq!(second.metric(FROM_REDIS).await, 8.0, "{topology:?}");

        let scanner = [("X-Forwarded-For", "192.0.2.1")];
        let mut guesses = 0;
        eventually(
            "the scanner's misses on one node stop it on the other",
            async || {
                guesses += 1;
                first
                    .visit_with(&format!("/guess{guesses}"), &scanner)
                    .await;
                // A repeated miss counts once, so this one alone would never reach the limit.
                second.visit_with("/unknown", &scanner).await.status == 429
            },
        )
        .await;
        second.visit_with("/link0", &scanner).await.expect(302);
    }
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_change_is_announced_to_the_other_nodes() {
    let redis = Redis::start(Topology::Single).await;
    let app =
        TestApp::with(|settings| settings.node.resolver.redis = Some(redis.url.parse().unwrap()))
            .await;
    let node = Arc::clone(&app.node);
    tokio::spawn(async move { node.resolver.run_redis_pubsub().await });
    eventually("it listens", async || {
        redis.ask(0, "PUBSUB CHANNELS").contains("hoplet:")
    })
    .await;
    assert!(
        !redis
            .ask(0, "INFO commandstats")
            .contains("cmdstat_publish")
    );

    app.create_alias("x", URL).await;
    eventually("it has spoken", async || {
        redis
            .ask(0, "INFO commandstats")
            .contains("cmdstat_publish")
    })
    .await;
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn old_swapped_or_damaged_entries_revive_nothing_even_on_a_new_node() {
    let mut redis = Redis::start(Topology::Single).await;
    let installation = Installation::migrated().await;
    let codes = ["edited", "deleted", "swapped", "damaged", "kept"];
    for code in codes.iter() {
        installation.output(&["shorten", &format!("{URL}/{code}"), "--alias", code]);
    }
    let first = serve(&installation, &redis).await;
    for code in codes {
        first.visit(&format!("/{code}")).await.expect(302);
    }
    wait_for_entries(&redis, 1, 5).await;
    let [kept, swapped, damaged] =
        ["kept", "swapped", "damaged"].map(|code| redis.ask(0, &format!("KEYS *:{code}")));
    assert_eq!(
        redis
            .ask(
                0,
                &format!("COPY {} {} REPLACE", kept.trim(), swapped.trim())
            )
            .trim(),
        "1"
    );
    redis.ask(0, &format!("APPEND {} x", damaged.trim()));
    redis.ask(0, "SAVE");
    redis.servers[0].kill();
    first.edit("edited", json!({"url": URL})).await.expect(200);
    first.delete("deleted").await.expect(204);
    redis.servers[0].restart().await;
    wait_for_entries(&redis, 1, 5).await;

    let newcomer = serve(&installation, &redis).await;
    assert_eq!(newcomer.visit("/edited").await.location(), URL);
    newcomer.visit("/deleted").await.expect(410);
    for code in ["swapped", "damaged", "kept"] {
        assert_eq!(
            newcomer.visit(&format!("/{code}")).await.location(),
            format!("{URL}/{code}")
        );
    }
    assert_eq!(newcomer.metric(FROM_REDIS).await, 1.0);
}

#[tokio::test]
#[ignore = "needs Redis and HAProxy"]
async fn drill_redis_is_flushed_hung_and_killed() {
    let mut redis = Redis::start(Topology::Single).await;
    let drill = Drill::start(TestDatabase::new().await, &["--redis-url", &redis.url]).await;
    let run_with = async |connected: f64| {
        eventually("the nodes notice", async || {
            drill.metric("hoplet_redis_up").await == connected
        })
        .await;
        drill.flow(10, 50).await;
    };
    redis.ask(0, "FLUSHALL");
    run_with(2.0).await;
    redis.servers[0].signal(Signal::STOP);
    run_with(0.0).await;
    redis.servers[0].signal(Signal::CONT);
    run_with(2.0).await;
    redis.servers[0].kill();
    run_with(0.0).await;
    redis.servers[0].restart().await;
    run_with(2.0).await;
    assert_eq!(
        drill
            .finish("Redis flushed, hung and killed", 0)
            .await
            .failures(),
        [0; 3]
    );
}

#[tokio::test]
#[ignore = "needs Redis and HAProxy"]
async fn drill_redis_fails_over() {
    let mut redis = Redis::start(Topology::Sentinel).await;
    let drill = Drill::start(TestDatabase::new().await, &["--redis-url", &redis.url]).await;
    redis.servers[0].kill();
    eventually("the replica is promoted", async || {
        redis.ask(1, "ROLE").starts_with("master")
    })
    .await;
    redis.ask(1, "FLUSHALL");
    eventually("the nodes fill it", async || {
        redis.ask(1, "KEYS *").contains("hoplet:")
    })
    .await;
    assert_eq!(
        drill.finish("Redis failed over", 0).await.failures(),
        [0; 3]
    );
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_user_without_channels_still_shares_the_cache() {
    let mut redis = Redis::start(Topology::Single).await;
    assert_eq!(
        redis.ask(0, "ACL SETUSER limited on >secret ~* resetchannels +@all"),
        "OK\n"
    );
    redis.url = format!("redis://limited:secret@127.0.0.1:{}", redis.servers[0].port);
    let installation = Installation::migrated().await;
    installation.output(&["shorten", URL, "--alias", "x"]);
    let first = serve(&installation, &redis).await;
    let second = serve(&installation, &redis).await;
    first.visit("/x").await.expect(302);
    wait_for_entries(&redis, 1, 1).await;
    second.visit("/x").await.expect(302);
    assert_eq!(second.metric(FROM_REDIS).await, 1.0);
    let findings = installation.output(&["doctor", "--redis-url", &redis.url]);
    assert!(findings.contains("may not use channels"), "{findings}");
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn tls_needs_a_certificate_that_is_trusted() {
    let authority = Authority::new();
    let redis = Redis::with_tls(&authority).await;
    let installation = Installation::migrated().await;
    let mut doctor = installation.command(&["doctor", "--redis-url", &redis.url]);
    let untrusted = String::from_utf8(doctor.output().unwrap().stdout).unwrap();
    assert!(untrusted.contains("UnknownIssuer"), "{untrusted}");
    let trusted = doctor
        .env("SSL_CERT_FILE", &authority.root)
        .output()
        .unwrap();
    assert!(trusted.status.success(), "{trusted:?}");
}
