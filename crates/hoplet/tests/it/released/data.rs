//! What users stored with a release opens, whole.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Release;
use crate::support::{FIREFOX, Installation, PASSWORD, TestApp, TestDatabase, execute};

/// An answer may have gained fields.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, at: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            for (name, then) in fields.iter() {
                assert_holds(&now[name], then, &format!("{at}.{name}"));
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (now, then) in now.iter().zip(then) {
                assert_holds(now, then, at);
            }
        }
        _ => assert_eq!(now, then, "{at}"),
    }
}

/// On the engine under test.
async fn load(release: &Release) -> TestDatabase {
    let old = Installation {
        database: TestDatabase::sqlite(),
    };
    let mut server = TestDatabase::new().await;
    for name in ["hoplet", "hoplet-clicks"] {
        let url = format!("sqlite://{}/{name}.db", old.database.folder().display());
        execute(&url, release.text(&format!("{name}.sql"))).await;
    }
    if server.url.starts_with("sqlite") {
        return old.database;
    }
    old.output(&["copy", "--to", &server.url]);
    server.clickhouse = None;
    server
}

#[tokio::test]
async fn its_database_gives_the_answers_that_it_gave_then() {
    for release in Release::all() {
        let recorded = release.json("answers.json");
        let time = recorded["time"].as_str().unwrap().parse().unwrap();
        let app = TestApp::on(Arc::new(load(&release).await), |settings| {
            settings.app.kernel.clock.set(time);
            // The key comes from the dump, and a new one would show in the audit log.
            settings.makes_key = false;
        })
        .await;
        let client = app.with_key(recorded["key"].as_str().unwrap());

        for (path, then) in recorded["answers"].as_object().unwrap() {
            assert_holds(&client.get(path).await.expect(200).json, then, path);
        }
        for (path, then) in recorded["visits"].as_object().unwrap() {
            let visit = client
                .visit_with(path, &[("User-Agent", &FIREFOX.replace("140", "128"))])
                .await;
            assert_eq!(
                json!([
                    visit.status,
                    (visit.status / 100 == 3).then(|| visit.location())
                ]),
                *then,
                "{path}"
            );
        }
        client
            .submit("/guarded", &format!("password={PASSWORD}"), &[])
            .await
            .expect(303);
        client
            .post(
                "/api/sessions",
                json!({"email": "ada@example.com", "password": PASSWORD}),
            )
            .await
            .expect(201);
        client
            .try_create(json!({"url": "https://example.com/", "alias": "deleted"}))
            .await
            .expect(409);
        client
            .edit("Größe", json!({"title": "Coffee"}))
            .await
            .expect(200);
        assert_eq!(
            client.get("/api/links?q=tea").await.json["links"],
            json!([])
        );

        app.roll_up().await;
        let stats = client.get("/api/links/Größe/stats").await.json;
        assert_eq!(
            [&stats["clicks"], &stats["visitors"]],
            [6, 1],
            "a visitor who returns is known"
        );
    }
}

/// The binary of 0.1.0 made this dump. Each webhook's path tells what became of the owner who added
/// it.
#[tokio::test]
async fn a_webhook_whose_owner_went_before_the_upgrade_is_paused() {
    let old = Installation {
        database: TestDatabase::sqlite(),
    };
    execute(
        &old.database.url,
        include_str!("0.1.0-webhook-owners.sql").into(),
    )
    .await;
    old.output(&["migrate"]);

    let listed = old.output(&["--workspace", "Team", "webhook", "list", "--json"]);
    let listed: Value = serde_json::from_str(&listed).unwrap();
    let mut states = serde_json::Map::new();
    for webhook in listed["webhooks"].as_array().unwrap() {
        let path = webhook["url"]
            .as_str()
            .unwrap()
            .replace("https://example.com/", "");
        states.insert(path, json!([webhook["enabled"], webhook["needsOwner"]]));
    }
    let running = json!([true, false]);
    let paused = json!([false, true]);
    assert_eq!(
        Value::Object(states),
        json!({
            "stays": running,
            "built-in": running,
            "removed": paused,
            "demoted": paused,
            "disabled": paused,
            "blocked": paused,
        })
    );
}

#[tokio::test]
async fn its_links_are_found_with_their_accents_at_once_and_without_them_soon() {
    for release in Release::all() {
        let app = TestApp::on(Arc::new(load(&release).await), |_| {}).await;
        assert_eq!(app.listed("q=größe").await, ["Größe"]);
        let reuse = async || {
            let reused = app
                .try_create(json!({"url": "https://example.com/page?a=1#top", "reuse": true}))
                .await
                .expect(200);
            let found = app
                .post(
                    "/rest/v3/short-urls",
                    json!({"longUrl": "https://example.com/new", "findIfExists": true}),
                )
                .await;
            assert_eq!(found.json["shortCode"], "edited");
            reused.json["code"].clone()
        };
        let before = reuse().await;
        for _ in 0..2 {
            app.run_job("index links anew").await;
        }
        assert_eq!(reuse().await, before);
        for search in ["größe", "grosse"] {
            assert_eq!(app.listed(&format!("q={search}")).await, ["Größe"]);
        }
    }
}
