//! What rate limits and lists add to a public redirect, and what a long threat list adds to a
//! create.

use std::hint::black_box;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hoplet::Settings;
use hoplet_domain::{Destination, LinkDraft, LinkPatch};
use hoplet_service::{Actor, App, Clock, Node, Verdict, Visit, Visitor};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

const LINKS: usize = 10_000;
const THREATS: usize = 1_000_000;
const DENIED_NETWORKS: u32 = 10_000;
const VISITS: u32 = 1_000_000;
const ROUNDS: usize = 7;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut threats = tempfile::NamedTempFile::new()?;
    threats.write_all(
        (0..THREATS)
            .map(|number| format!("0.0.0.0 host{number}.example\n"))
            .collect::<String>()
            .as_bytes(),
    )?;
    let networks: Vec<_> = (0..DENIED_NETWORKS)
        .map(|number| Ipv4Addr::from_bits(number * 400_001).to_string())
        .collect();
    let networks = networks.join(",");
    let threat_list = threats.path().to_string_lossy();
    let bare = open(
        folder.path(),
        &["--rate-limits", "off", "--warn-untrusted", "off"],
    )
    .await?;
    let codes = create_links(&bare.app).await?;
    let started = Instant::now();
    let defended = open(
        folder.path(),
        &[
            "--threat-lists",
            &threat_list,
            "--denied-networks",
            &networks,
        ],
    )
    .await?;
    println!(
        "== defences\nstart with {THREATS} threats: {:.2?}",
        started.elapsed()
    );

    let mut best = [[Duration::MAX; 2]; 2];
    for _ in 0..ROUNDS {
        for (node, [visit, screen]) in [&bare, &defended].into_iter().zip(&mut best) {
            *visit = time_a_visit(node, &codes).await?.min(*visit);
            *screen = time_screening(node).min(*screen);
        }
    }
    let [[bare_visit, bare_screen], [visit, screen]] = best;
    println!(
        "a visit: {bare_visit:?} bare, {visit:?} defended, {:?} more",
        visit.saturating_sub(bare_visit)
    );
    println!("screening a new destination: {bare_screen:?} bare, {screen:?} defended");
    Ok(())
}

async fn open(folder: &Path, flags: &[&str]) -> Result<Node> {
    let folder = folder.to_string_lossy();
    // No clicks are recorded, as nothing would empty their queue.
    let common = ["--data-dir", &folder, "--tracking", "none"];
    let settings = Settings::from_flags(&[&common, flags].concat())?;
    let app = App::open(settings.config("127.0.0.1:8080".parse()?, Clock::default())?).await?;
    Ok(Node::open(app, settings.node_config()?).await?)
}

fn url(number: usize) -> String {
    format!("https://www.site{number}.example/page/{number}?ref=mail")
}

async fn create_links(app: &App) -> Result<Vec<String>> {
    let mut codes = Vec::new();
    while codes.len() < LINKS {
        let options = |number| LinkPatch::with_url(url(number));
        let drafts = (codes.len()..).take(1_000).map(|number| {
            Ok(LinkDraft {
                options: options(number),
                ..LinkDraft::default()
            })
        });
        for created in app
            .links
            .create_many(&Actor::ADMINISTRATOR, drafts.collect())
            .await?
        {
            codes.push(created?.link.name.code.to_string());
        }
    }
    Ok(codes)
}

/// Each from another address, which is the worst case for the processor's cache.
async fn time_a_visit(node: &Node, codes: &[String]) -> Result<Duration> {
    let mut random = SmallRng::seed_from_u64(1);
    let started = Instant::now();
    for _ in 0..VISITS {
        let address = IpAddr::from(Ipv4Addr::from_bits(random.random()));
        black_box(node.app.policy().denies(address));
        let visitor = Visitor {
            address: Some(address),
            ..Visitor::default()
        };
        let verdict = node
            .visit(&Visit::to(&codes[random.random_range(0..LINKS)], visitor))
            .await?;
        ensure!(matches!(verdict, Verdict::Redirect { .. }));
    }
    Ok(started.elapsed() / VISITS)
}

fn time_screening(node: &Node) -> Duration {
    let urls: Vec<_> = (0..LINKS)
        .map(|number| Destination::trusted(url(number)))
        .collect();
    let started = Instant::now();
    urls.iter()
        .for_each(|url| _ = black_box(node.app.policy().refusal_for(url)));
    started.elapsed() / LINKS as u32
}
