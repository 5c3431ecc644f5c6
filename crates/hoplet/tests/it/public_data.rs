//! Classification against public test data, which `scripts/test-all` points to.
//!
//! The user agents were labelled by the contributors of isbot and uap-core, and the addresses by
//! MaxMind.

use std::collections::BTreeMap;
use std::fs;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hoplet_service::{Visit, Visitor};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{CHROME, TestApp, URL};

fn data(file: &str) -> PathBuf {
    Path::new(&std::env::var("HOPLET_TEST_DATA").unwrap()).join(file)
}

fn read_yaml<T: DeserializeOwned>(file: &str) -> T {
    yaml_serde::from_str(&fs::read_to_string(data(file)).unwrap()).unwrap()
}

async fn app_with_files(files: Vec<PathBuf>) -> TestApp {
    let app = TestApp::with(|settings| settings.node.pipeline.geoip_files = files).await;
    app.create_alias("x", URL).await;
    app
}

/// The stored click of each visitor, in order.
async fn clicks_of<'a>(app: &TestApp, visitors: impl Iterator<Item = Visitor<'a>>) -> Vec<Value> {
    let earlier = app.raw_clicks().await.len();
    for visitor in visitors {
        app.pass(Duration::from_millis(1));
        app.node.visit(&Visit::to("x", visitor)).await.unwrap();
    }
    app.raw_clicks().await.split_off(earlier)
}

async fn clicks_by(user_agents: &[&str]) -> Vec<Value> {
    let visitors = user_agents.iter().map(|text| Visitor {
        user_agent: text.as_bytes(),
        ..Visitor::default()
    });
    clicks_of(&TestApp::with_link().await, visitors).await
}

async fn clicks_from(app: &TestApp, addresses: &[IpAddr]) -> Vec<Value> {
    let visitor = |address: &IpAddr| Visitor {
        address: Some(*address),
        user_agent: CHROME.as_bytes(),
        ..Visitor::default()
    };
    clicks_of(app, addresses.iter().map(visitor)).await
}

#[tokio::test]
#[ignore = "needs public test data in HOPLET_TEST_DATA"]
async fn crawlers_are_bots_and_browsers_are_not() {
    // The groups named ZZZ are where isbot files glitches and bots too rare to block, Yahoo! Slurp
    // among them. Hoplet counts those as bots, so it misses 1 % on the whole file.
    for (file, left_out, is_bot, most_wrong) in [
        ("isbot/crawlers.yml", None, true, 0.02),
        ("isbot/browsers.yml", Some("ZZZ"), false, 0.01),
        ("isbot/browsers.yml", None, false, 0.025),
    ] {
        let mut groups: BTreeMap<String, Vec<String>> = read_yaml(file);
        groups.retain(|name, _| left_out.is_none_or(|prefix| !name.starts_with(prefix)));
        let clicks = clicks_by(
            &groups
                .values()
                .flatten()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
        .await;
        let wrong: Vec<_> = clicks
            .iter()
            .filter(|click| click["bot"].is_string() != is_bot)
            .map(|click| &click["userAgent"])
            .collect();
        println!(
            "{file} without {left_out:?}: {} of {} wrong",
            wrong.len(),
            clicks.len()
        );
        assert!(
            clicks.len() > 500 && wrong.len() as f64 <= most_wrong * clicks.len() as f64,
            "{wrong:#?}"
        );
    }
}

#[tokio::test]
#[ignore = "needs public test data in HOPLET_TEST_DATA"]
async fn browsers_and_systems_agree_with_uap_core() {
    for (file, field) in [
        ("uap-core/test_ua.yaml", "browser"),
        ("uap-core/test_os.yaml", "os"),
    ] {
        let cases = read_yaml::<Value>(file)["test_cases"]
            .as_array()
            .unwrap()
            .clone();
        let clicks = clicks_by(
            &cases
                .iter()
                .map(|case| case["user_agent_string"].as_str().unwrap())
                .collect::<Vec<_>>(),
        )
        .await;
        let agrees = |(case, click): &(&Value, &Value)| {
            case["family"] == click[field].as_str().unwrap_or("Other")
        };
        let agreeing = cases.iter().zip(&clicks).filter(agrees).count();
        println!("{file}: {agreeing} of {} agree", cases.len());
        assert!(cases.len() > 400 && agreeing as f64 >= 0.97 * cases.len() as f64);
    }
}

#[tokio::test]
#[ignore = "needs public test data in HOPLET_TEST_DATA"]
async fn maxminds_files_give_their_recorded_values() {
    for (name, fields) in [
        (
            "GeoLite2-City",
            &[
                ("country", "/country/iso_code"),
                ("region", "/subdivisions/0/names/en"),
                ("city", "/city/names/en"),
            ][..],
        ),
        ("GeoIP2-ISP", &[("isp", "/isp")]),
        (
            "GeoLite2-ASN",
            &[("isp", "/autonomous_system_organization")],
        ),
        ("GeoIP2-Connection-Type", &[("network", "/connection_type")]),
    ] {
        let source = fs::read_to_string(data(&format!("maxmind/{name}-Test.json"))).unwrap();
        let records: Vec<_> = serde_json::from_str::<Vec<BTreeMap<String, Value>>>(&source)
            .unwrap()
            .into_iter()
            .flatten()
            .collect();
        let addresses: Vec<IpAddr> = records
            .iter()
            .map(|(network, _)| network.split('/').next().unwrap().parse().unwrap())
            .collect();
        let clicks = clicks_from(
            &app_with_files(vec![data(&format!("maxmind/{name}-Test.mmdb"))]).await,
            &addresses,
        )
        .await;

        let mut compared = 0;
        for ((network, record), click) in records.iter().zip(&clicks) {
            for (field, recorded) in fields
                .iter()
                .filter_map(|(field, pointer)| Some((*field, record.pointer(pointer)?.as_str()?)))
            {
                assert_eq!(
                    click[field],
                    if field == "network" {
                        recorded.to_lowercase()
                    } else {
                        recorded.into()
                    },
                    "{network} in {name}"
                );
                compared += 1;
            }
        }
        assert!(compared > 15);
    }
}

#[tokio::test]
#[ignore = "needs public test data in HOPLET_TEST_DATA"]
async fn files_combine_and_are_reloaded_and_a_broken_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("places.mmdb");
    let app = app_with_files(vec![file.clone(), data("maxmind/GeoIP2-ISP-Test.mmdb")]).await;
    let place = async || {
        let click = clicks_from(&app, &["89.160.20.112".parse().unwrap()])
            .await
            .remove(0);
        json!([click["country"], click["city"], click["isp"]])
    };

    assert_eq!(place().await, json!(["SE", null, "Bredband2 AB"]));
    fs::write(
        &file,
        fs::read(data("maxmind/GeoLite2-City-Test.mmdb")).unwrap(),
    )
    .unwrap();
    assert_eq!(place().await, json!(["SE", "Linköping", "Bredband2 AB"]));
    fs::write(&file, "half a download").unwrap();
    assert_eq!(place().await, json!(["SE", "Linköping", "Bredband2 AB"]));
}

#[tokio::test]
#[ignore = "needs a file in the flat layout in HOPLET_TEST_FLAT_MMDB"]
async fn a_file_in_the_flat_layout_is_read() {
    // Spread over networks whose blocks are often used outside the country that registered them.
    let addresses: Vec<IpAddr> = (0..=255)
        .map(|second| IpAddr::from([34, second, 1, 1]))
        .collect();
    let flat = app_with_files(vec![std::env::var("HOPLET_TEST_FLAT_MMDB").unwrap().into()]).await;
    let countries = async |app| -> std::collections::HashSet<Value> {
        clicks_from(app, &addresses)
            .await
            .iter()
            .map(|click| click["country"].clone())
            .collect()
    };
    let built_in = TestApp::with_link().await;
    assert!(countries(&flat).await.len() > countries(&built_in).await.len() + 5);
}
