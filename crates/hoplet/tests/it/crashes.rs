//! Promises 1 to 3 and 9 on the real binary: killed, stopped, and out of disk.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use reqwest::Method;
use rustix::process::Signal;
use serde_json::json;

use crate::support::{Client, Installation, Reply, TestDatabase, URL, eventually};

async fn try_create(client: &Client, name: &str) -> reqwest::Result<Reply> {
    let body = json!({"url": format!("{URL}/{name}")}).to_string();
    Reply::try_to(
        client
            .signed(Method::POST, "/api/links")
            .header("Idempotency-Key", name)
            .body(body),
    )
    .await
}

#[tokio::test]
async fn a_kill_during_creates_loses_no_acknowledged_link_and_reuses_no_code() {
    let installation = Installation::new().await;
    let acknowledged = RefCell::new(HashMap::new());
    let mut unanswered = Vec::new();
    for round in 1..=3 {
        let server = installation.serve(&[]).await;
        let create_until_killed = async |worker: usize| {
            let mut number = 0;
            loop {
                let name = format!("{round}-{worker}-{number}");
                let Ok(reply) = try_create(&server, &name).await else {
                    return name;
                };
                acknowledged
                    .borrow_mut()
                    .insert(name, reply.expect(201).code());
                if acknowledged.borrow().len() == round * 80 {
                    server.signal(Signal::KILL);
                }
                number += 1;
            }
        };
        unanswered.extend(join_all((0..16).map(create_until_killed)).await);
    }

    let server = installation.serve(&[]).await;
    let mut links = acknowledged.into_inner();
    for (name, code) in &links {
        assert_eq!(
            &try_create(&server, name).await.unwrap().code(),
            code,
            "a retry gets the first answer"
        );
    }
    for name in unanswered {
        let code = try_create(&server, &name).await.unwrap().expect(201).code();
        links.insert(name, code);
    }
    for (name, code) in &links {
        assert_eq!(
            server.visit(&format!("/{code}")).await.location(),
            format!("{URL}/{name}")
        );
    }
    assert_eq!(links.values().collect::<HashSet<_>>().len(), links.len());
    assert_eq!(
        installation.database.count("links").await,
        links.len() as u64
    );
}

fn stored_clicks(installation: &Installation) -> usize {
    let stats: serde_json::Value =
        serde_json::from_str(&installation.output(&["stats", "x", "--json"])).unwrap();
    stats["clicks"].as_u64().unwrap() as usize
}

#[tokio::test]
async fn a_clean_stop_under_traffic_loses_no_click() {
    let installation = Installation::new().await;
    let mut server = installation.serve(&["--rate-limits=off"]).await;
    server.create_alias("x", URL).await;
    let client = Client::clone(&server);
    let redirects = RefCell::new(0);

    // Each connection keeps changing between the plain path and hyper, so the stop meets some in
    // between.
    let visits = [
        ("/x", "a=b", 302),
        ("/x", "hoplet_session=ended", 302),
        ("/nothing", "a=b", 404),
    ];
    let visit_until_stopped = async |first| {
        for (path, cookie, status) in visits.into_iter().cycle().skip(first) {
            let visit = client.anonymous(Method::GET, path).header("Cookie", cookie);
            let Ok(reply) = Reply::try_to(visit).await else {
                break;
            };
            reply.expect(status);
            *redirects.borrow_mut() += usize::from(status == 302);
        }
    };
    let stop = async {
        eventually("traffic flows", async || *redirects.borrow() > 500).await;
        server.stop(Signal::TERM).await
    };
    let (_, exit) = tokio::join!(join_all((0..8).map(visit_until_stopped)), stop);
    assert!(exit.success());
    assert_eq!(stored_clicks(&installation), redirects.into_inner());
}

#[tokio::test]
async fn clicks_survive_a_stop_or_a_kill_while_their_store_is_down() {
    let installation = Installation::migrated().await;
    installation.output(&["shorten", URL, "--alias", "x"]);
    installation.database.hide("click_sources").await;
    for signal in [Signal::KILL, Signal::INT] {
        let mut server = installation.serve(&[]).await;
        server.visit("/x").await.expect(302);
        if signal == Signal::KILL {
            eventually("the click is spooled", async || {
                server.metric("hoplet_click_spool_bytes").await > 0.0
            })
            .await;
        }
        server.stop(signal).await;
    }

    installation.database.show("click_sources").await;
    let server = installation.serve(&[]).await;
    eventually("the spool is replayed", async || {
        server.metric("hoplet_clicks_stored_total").await == 2.0
    })
    .await;
    assert_eq!(stored_clicks(&installation), 2);
}

#[tokio::test]
async fn a_full_disk_gives_503_and_loses_nothing() {
    let installation = Installation {
        database: TestDatabase::sqlite(),
    };
    let mut server = installation.serve_with_limit("-f 2000").await;
    let mut codes = Vec::new();
    let refusal = loop {
        match server
            .try_create(json!({"url": format!("{URL}/{}", "a".repeat(4_000))}))
            .await
        {
            reply if reply.status == 201 && codes.len() < 1_000 => codes.push(reply.code()),
            reply => break reply,
        }
    };
    assert_eq!(refusal.expect(503).header("retry-after"), "2");
    server.visit(&format!("/{}", codes[0])).await.expect(302);
    server.stop(Signal::KILL).await;

    let server = installation.serve(&[]).await;
    assert_eq!(server.listed("sort=oldest&limit=1000").await, codes);
    server.create(json!({"url": URL})).await;
}

#[tokio::test]
async fn a_server_starts_again_on_a_full_disk_and_redirects() {
    for signal in [Signal::INT, Signal::KILL] {
        let installation = Installation {
            database: TestDatabase::sqlite(),
        };
        let mut server = installation.serve(&[]).await;
        server.create_alias("x", URL).await;
        server.stop(signal).await;

        // That is room for the test's log, and for no write of SQLite's.
        let server = installation.serve_with_limit("-S -f 8").await;
        server.visit("/x").await.expect(302);
        server.get("/api/links/x").await.expect(200);
        server.try_create(json!({"url": URL})).await.expect(503);

        server.lift_file_size_limit();
        server.create(json!({"url": URL})).await;
        eventually("another process can write", async || {
            installation.run(&["shorten", URL]).status.success()
        })
        .await;
    }
}

#[tokio::test]
async fn a_killed_upload_or_restore_leaves_nothing_behind() {
    let installation = Installation::new().await;
    let folder = installation.database.folder();
    let mut server = installation.serve(&[]).await;
    let head = format!(
        "POST /api/import HTTP/1.1\r\nHost: x\r\nX-Api-Key: {}\r\nContent-Length: 99000000\r\n\r\n",
        server.key
    );
    // This is more than the system's buffers hold, so the server has stored some by the time it is
    // sent.
    let rows = "https://example.com/,203.0.113.77\n".repeat(1_000_000);
    let _upload = server.connect((head + &rows).as_bytes()).await;
    server.stop(Signal::KILL).await;
    let staged_restore = folder.join("hoplet-unfinished-AbC123");
    std::fs::create_dir(&staged_restore).unwrap();
    std::fs::write(staged_restore.join("hoplet.db"), "203.0.113.77").unwrap();

    let _restarted = installation.serve(&[]).await;
    assert!(!staged_restore.exists());
    for entry in std::fs::read_dir(folder).unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("203.0.113.77"));
    }
}
