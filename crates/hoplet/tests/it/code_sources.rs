//! Promise 2, for each way of making codes.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use futures_util::future::join_all;
use hoplet_service::CodeSource;
use rustix::process::Signal;
use serde_json::json;

use crate::support::{Client, Installation, TestApp, TestDatabase, URL};

async fn create_many(app: &Client, count: usize) -> Vec<String> {
    let reply = app
        .post(
            "/api/batch/links",
            json!({"links": vec![json!({"url": URL}); count]}),
        )
        .await;
    let results = reply.json["results"].as_array().unwrap();
    results
        .iter()
        .map(|result| result["link"]["code"].as_str().unwrap().into())
        .collect()
}

#[tokio::test]
async fn codes_stay_unique_across_nodes_restarts_clock_steps_and_changes_of_the_setting() {
    let first = TestApp::new().await;
    let mut codes = Vec::new();
    let sources = [
        (CodeSource::Ranges, 7),
        (CodeSource::Pool, 7),
        (CodeSource::Snowflake, 11),
    ];
    for (source, length) in [sources, sources].concat() {
        let start = async |_| {
            first
                .second_node_with(|settings| settings.app.links.codes = source)
                .await
        };
        let nodes = join_all((0..2).map(start)).await;
        for _ in 0..2 {
            let made = join_all(nodes.iter().map(|node| create_many(node, 60)))
                .await
                .concat();
            assert!(made.iter().all(|code| code.len() == length), "{made:?}");
            codes.extend(made);
            first.set_clock(first.now() - Duration::from_secs(30));
        }
    }
    assert_eq!(
        (
            codes.iter().collect::<HashSet<_>>().len(),
            first.database.count("links").await
        ),
        (1_440, 1_440)
    );
    for code in codes.iter().step_by(60) {
        first.visit(&format!("/{code}")).await.expect(302);
    }
}

#[tokio::test]
async fn a_data_folder_that_is_put_back_gives_out_no_code_again() {
    for source in ["--codes=ranges", "--codes=pool", "--codes=snowflake"] {
        let installation = Installation {
            database: TestDatabase::sqlite(),
        };
        let folder = installation.database.folder();
        let mut server = installation.serve(&[source]).await;
        let mut codes = create_many(&server, 1).await;
        server.stop(Signal::TERM).await;
        let snapshot = fs::read(folder.join("hoplet.db")).unwrap();

        for _ in 0..2 {
            fs::write(folder.join("hoplet.db"), &snapshot).unwrap();
            let mut server = installation.serve(&[source]).await;
            codes.extend(create_many(&server, 300).await);
            codes.push(
                server
                    .create(json!({"url": URL, "codeStyle": "readable"}))
                    .await,
            );
            server.stop(Signal::TERM).await;
        }
        assert_eq!(codes.iter().collect::<HashSet<_>>().len(), 603, "{source}");
    }
}

#[tokio::test]
async fn nor_does_a_database_that_loses_commits_under_running_nodes() {
    let first = TestApp::new().await;
    let second = first.second_node().await;
    let lost = create_many(&first, 100).await;
    first.database.execute("DELETE FROM links").await;
    first
        .database
        .execute("UPDATE installation SET next_code_number = 0")
        .await;
    assert!(
        create_many(&second, 100)
            .await
            .iter()
            .all(|code| !lost.contains(code))
    );
}
