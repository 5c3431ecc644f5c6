//! What is particular to ClickHouse. The modules about clicks run on it too.

use serde_json::Value;

use super::rig::{Authority, Drill, haproxy};
use crate::support::{
    Client, Fault, FaultProxy, Installation, TestApp, TestDatabase, eventually, execute, free_port,
};

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn a_batch_that_got_half_way_is_counted_once() {
    let app = TestApp::with_link().await;
    let clickhouse = app.database.clickhouse.clone().unwrap();
    let rename = async |from: &str, to: &str| {
        let name = &clickhouse.path()[1..];
        execute(
            clickhouse.join("/").unwrap().as_str(),
            format!("RENAME TABLE {name}.{from} TO {name}.{to}"),
        )
        .await;
    };
    app.visit("/x").await;
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));

    app.visit("/x").await;
    rename("breakdowns", "hidden").await;
    assert!(app.node.pipeline.flush().await.is_err());
    rename("hidden", "breakdowns").await;
    app.database.hide("click_totals").await;
    assert!(app.node.pipeline.flush().await.is_err());
    app.database.show("click_totals").await;

    let stats = app.stats("x", "").await;
    assert_eq!(
        [
            &stats["clicks"],
            &stats["breakdowns"]["browser"][0]["clicks"]
        ],
        [2, 2]
    );
    assert_eq!(app.raw_clicks().await.len(), 2);
}

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn moved_clicks_give_the_same_statistics() {
    let mut installation = Installation::new().await;
    let clickhouse = installation.database.clickhouse.take();
    installation.output(&["demo", "--links=20", "--clicks=1500", "--days=5"]);
    let answers = |installation: &Installation| {
        [
            &[][..],
            &["--tz=Asia/Kathmandu"],
            &["--filter=device=mobile"],
        ]
        .map(|options| {
            serde_json::from_str::<Value>(
                &installation.output(&[&["stats", "--json"], options].concat()),
            )
            .unwrap()
        })
    };
    let before = answers(&installation);

    installation.database.clickhouse = clickhouse;
    assert_eq!(answers(&installation), before);
    assert_eq!(
        installation.output(&["move-clicks"]),
        "Moved 1500 clicks to ClickHouse.\n"
    );
    assert_eq!(
        installation.output(&["move-clicks"]),
        "Moved 0 clicks to ClickHouse.\n"
    );
    assert_eq!(installation.database.count("click_segments").await, 0);
    assert_eq!(answers(&installation), before);
}

#[tokio::test]
#[ignore = "needs HAProxy and HOPLET_TEST_CLICKHOUSE_URL"]
async fn drill_clickhouse_is_down_for_a_while() {
    let mut database = TestDatabase::new().await;
    let proxy = FaultProxy::before(database.clickhouse.as_ref().unwrap().as_str()).await;
    database.clickhouse = Some(proxy.url.parse().unwrap());
    let drill = Drill::start(database, &[]).await;
    eventually("clicks arrive", async || drill.stored_clicks().await > 0).await;

    proxy.set(Some(Fault::Cut));
    eventually("clicks wait", async || {
        drill.metric("hoplet_click_lag_seconds").await > 6.0
    })
    .await;
    drill.client.get("/api/stats").await.expect(503);
    proxy.set(None);
    assert_eq!(drill.finish("ClickHouse down", 0).await.failures(), [0; 3]);
}

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn a_backlog_is_one_insert_and_is_repeated_as_that_though_it_has_grown() {
    let app = TestApp::with_link().await;
    let clickhouse = app.database.clickhouse.clone().unwrap();
    let visit_in_vain = async || {
        app.visit("/x").await;
        assert!(app.node.pipeline.flush().await.is_err());
    };
    app.database.hide("click_sources").await;
    for _ in 0..20 {
        visit_in_vain().await;
    }
    app.database.show("click_sources").await;
    // Now ClickHouse takes the insert, and the transaction after it fails.
    app.database.hide("click_totals").await;
    for _ in 0..3 {
        visit_in_vain().await;
    }
    app.database.show("click_totals").await;

    assert_eq!(app.clicks_and_bots("x").await, (23, 0));
    assert_eq!(app.raw_clicks().await.len(), 23);
    let inserts = format!(
        "SELECT throwIf(max(max_block_number) > 8) FROM system.parts WHERE database = '{}' AND table = 'clicks'",
        &clickhouse.path()[1..]
    );
    execute(clickhouse.join("/").unwrap().as_str(), inserts).await;
}

#[tokio::test]
#[ignore = "needs HOPLET_TEST_CLICKHOUSE_URL"]
async fn a_backup_brings_back_raw_clicks_and_the_sums_of_expired_days() {
    let source = Installation::new().await;
    source.output(&["demo", "--links=20", "--clicks=3000", "--days=12"]);
    source.output(&["move-clicks"]);
    let folder = tempfile::tempdir().unwrap();
    let earlier_backup = format!("{}/earlier", folder.path().display());
    source.output(&["backup", &earlier_backup]);
    let server = source.serve(&["--keep-clicks=5d"]).await;
    eventually("old raw clicks have gone", async || {
        server.get("/api/stats?device=mobile").await.status == 422
    })
    .await;
    let clickhouse = source.database.clickhouse.clone().unwrap();
    let old_clicks = format!(
        "SELECT count() FROM {}.clicks WHERE toDate(time) < toDate(now('UTC')) - 5",
        &clickhouse.path()[1..]
    );
    let engine = Client::new(clickhouse.join("/").unwrap().into(), String::new());
    eventually("all of them have", async || {
        engine.submit("", &old_clicks, &[]).await.text == "0\n"
    })
    .await;
    drop(server);
    let backup = format!("{}/backup", folder.path().display());
    source.output(&["backup", &backup]);
    source.output(&["backup", "--verify", &backup]);
    let recently = format!(
        "--from={}",
        (jiff::Timestamp::now() - std::time::Duration::from_hours(24)).strftime("%F")
    );
    let answers = |installation: &Installation| {
        [
            &[][..],
            &["--tz=Asia/Tokyo"],
            &["--filter=device=mobile", &recently],
        ]
        .map(|options| installation.output(&[&["stats", "--json"], options].concat()))
    };
    let expected = answers(&source);
    assert!(expected[0].contains("Chrome"));
    let restore = |target: &Installation, backup: &str| {
        let output = target.run(&["restore", backup]);
        let warnings = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{warnings}");
        warnings
    };

    let target = Installation::new().await;
    assert!(!restore(&target, &backup).contains("ClickHouse"));
    assert_eq!(answers(&target), expected);

    let mut beside = Installation {
        database: TestDatabase::sqlite(),
    };
    beside.database.clickhouse = Some(clickhouse);
    assert!(restore(&beside, &earlier_backup).contains("left as it is"));
    assert_eq!(answers(&beside), expected);
    // Its own backup has the days that have expired since the earlier one.
    let later_backup = format!("{}/later", folder.path().display());
    beside.output(&["backup", &later_backup]);
    let successor = Installation::new().await;
    restore(&successor, &later_backup);
    assert_eq!(answers(&successor), expected);

    let without = Installation {
        database: TestDatabase::sqlite(),
    };
    assert!(restore(&without, &backup).contains("HOPLET_CLICKHOUSE_URL"));

    std::fs::write(format!("{backup}/clickhouse/series.tsv.gz"), "").unwrap();
    assert!(
        !source
            .run(&["backup", "--verify", &backup])
            .status
            .success()
    );
}

#[tokio::test]
#[ignore = "needs HAProxy and HOPLET_TEST_CLICKHOUSE_URL"]
async fn tls_needs_a_certificate_that_is_trusted_and_carries_the_password() {
    let mut installation = Installation::migrated().await;
    let plain = installation.database.clickhouse.take().unwrap();
    let authority = Authority::new();
    let bundle = authority.folder.path().join("bundle.pem");
    let pems = [&authority.certificate, &authority.key].map(|file| std::fs::read(file).unwrap());
    std::fs::write(&bundle, pems.concat()).unwrap();
    let port = free_port();
    let config = format!(
        "frontend secure
            mode http
            bind 127.0.0.1:{port} ssl crt {}
            acl is_ada req.fhdr(X-ClickHouse-User) -m str ada
            acl has_password req.fhdr(X-ClickHouse-Key) -m str p@ss/word
            http-request return status 403 content-type text/plain string \"wrong password\" unless is_ada has_password
            http-request del-header X-ClickHouse- -m beg
            default_backend plain
        backend plain
            mode http
            server engine {}\n",
        bundle.display(),
        plain.authority()
    );
    let _proxy = haproxy(&config, port).await;
    let doctor = |password: &str, is_trusted: bool| {
        let url = format!("https://ada:{password}@localhost:{port}{}", plain.path());
        let mut command = installation.command(&["doctor", "--clickhouse-url", &url]);
        if is_trusted {
            command.env("SSL_CERT_FILE", &authority.root);
        }
        let output = command.output().unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stdout).unwrap(),
        )
    };

    let (_, findings) = doctor("p%40ss%2Fword", false);
    assert!(findings.contains("UnknownIssuer"), "{findings}");
    let (_, findings) = doctor("other", true);
    assert!(findings.contains("wrong password"), "{findings}");
    let (has_passed, findings) = doctor("p%40ss%2Fword", true);
    assert!(has_passed, "{findings}");
    installation.database.clickhouse = Some(plain);
}
