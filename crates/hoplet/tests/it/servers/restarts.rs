//! A redirect node that restarts, with and without its database.

use rustix::process::Signal;

use crate::support::{Fault, FaultProxy, Installation, Server, URL, eventually};

/// Returns a node with every role, and a redirect node that has served `warm` and `doomed`.
async fn two_nodes(installation: &Installation, arguments: &[&str]) -> (Server, Server) {
    let api = installation.serve(&[]).await;
    for alias in ["warm", "doomed", "cold"] {
        api.create_alias(alias, URL).await;
    }
    let node = installation.serve(arguments).await;
    for path in ["/warm", "/doomed"] {
        node.visit(path).await.expect(302);
    }
    (api, node)
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_node_that_is_killed_in_an_outage_serves_its_links_and_loses_no_later_click() {
    let installation = Installation::new().await;
    let proxy = FaultProxy::before(&installation.database.url).await;
    let folder = tempfile::tempdir().unwrap();
    let arguments = [
        "--role",
        "redirect",
        "--database-url",
        &proxy.url,
        "--data-dir",
        folder.path().to_str().unwrap(),
    ];
    let (api, mut node) = two_nodes(&installation, &arguments).await;
    eventually("the cache is saved", async || {
        let saved = std::fs::read(folder.path().join("saved-cache")).unwrap_or_default();
        String::from_utf8_lossy(&saved).contains("doomed")
    })
    .await;
    let clicks = async || {
        api.get("/api/links/warm").await.json["clicks"]
            .as_u64()
            .unwrap()
    };
    eventually("the first click is stored", async || clicks().await == 1).await;

    proxy.set(Some(Fault::Cut));
    node.stop(Signal::KILL).await;
    api.delete("doomed").await.expect(204);
    let node = installation.serve(&arguments).await;
    for _ in 0..10 {
        assert_eq!(node.visit("/warm").await.location(), URL);
    }
    node.visit("/readyz").await.expect(200);
    for path in ["/cold", "/unknown"] {
        node.visit(path).await.expect(503);
    }

    proxy.set(None);
    eventually("the deletion holds", async || {
        node.visit("/doomed").await.status == 410
    })
    .await;
    node.visit("/cold").await.expect(302);
    eventually("the clicks are stored", async || clicks().await == 11).await;
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_link_that_was_deleted_while_the_node_was_stopped_is_never_served() {
    let installation = Installation::new().await;
    let folder = tempfile::tempdir().unwrap();
    let arguments = [
        "--role",
        "redirect",
        "--drain-time",
        "0s",
        "--data-dir",
        folder.path().to_str().unwrap(),
    ];
    let (api, mut node) = two_nodes(&installation, &arguments).await;
    node.stop(Signal::TERM).await;
    api.delete("doomed").await.expect(204);

    let node = installation.serve(&arguments).await;
    node.visit("/doomed").await.expect(410);
    installation.database.hide("links").await;
    node.visit("/warm").await.expect(302);
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_node_stops_if_another_installation_answers_after_the_outage() {
    let installation = Installation::new().await;
    let mut node = installation.serve(&["--drain-time", "0s"]).await;
    node.stop(Signal::TERM).await;
    let other = Installation::migrated().await;
    let proxy = FaultProxy::before(&other.database.url).await;
    proxy.set(Some(Fault::Cut));
    let node = installation.serve(&["--database-url", &proxy.url]).await;
    proxy.set(None);
    eventually("it names the cause", async || {
        node.log().contains("it holds another installation")
    })
    .await;
}
