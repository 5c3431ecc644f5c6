//! `demo`: made-up visitors follow made-up links through the real redirect, on a clock that runs
//! fast.

mod cast;
mod customers;

use std::io::{IsTerminal, stderr};
use std::time::Duration;

use anyhow::{Result, ensure};
use hoplet_domain::{CLICK_ID_PARAMETER, limits};
use hoplet_service::{Actor, Clock, Measurement, Node, RateLimits, Verdict, Visit};
use jiff::{SignedDuration, Timestamp};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use self::cast::Person;
use self::customers::Customers;
use super::output::print;
use crate::cli::DemoArgs;
use crate::settings::Settings;

const QUARTER: SignedDuration = SignedDuration::from_mins(15);
/// Fewer would spend the time on syncing the disk.
const CLICKS_PER_ROLL_UP: u64 = 2_500;
/// Well within what the click queue holds.
const CLICKS_PER_FLUSH: u64 = 50_000;

pub(super) async fn fill(settings: &Settings, args: DemoArgs) -> Result<()> {
    let end = Timestamp::now();
    let start = end - SignedDuration::from_hours(24 * i64::from(args.days));
    let clock = Clock::stopped(start);
    let mut config = settings.config(settings.https.listen(), clock.clone())?;
    config.kernel.rate_limits = RateLimits::NONE;
    let app = settings.open_or_create(config).await?;
    ensure!(
        app.links.is_unused().await?,
        "the database has links already, and made-up ones would mix with them; give the demo its own --data-dir"
    );
    let mut node_config = settings.node_config()?;
    node_config.pipeline.kafka = None;
    // Nothing follows the change feed here, so the cache must not go stale by this clock.
    node_config.resolver.max_stale = Duration::MAX;
    let node = Node::open(app, node_config).await?;

    let mut codes = Vec::new();
    while codes.len() < args.links as usize {
        let drafts = (codes.len()..args.links as usize)
            .take(limits::BATCH_LINKS)
            .map(|number| Ok(cast::link(number, !args.no_conversions)));
        for created in node
            .app
            .links
            .create_many(&Actor::ADMINISTRATOR, drafts.collect())
            .await?
        {
            codes.push(created?.link.name.code.to_string());
        }
    }
    let mut simulation = Simulation {
        node: &node,
        clock,
        codes,
        random: SmallRng::seed_from_u64(1),
        people: args.clicks / 2 + 1,
        customers: (!args.no_conversions).then(Customers::new),
    };
    simulation.run(start, end, args.clicks).await?;
    node.jobs.run_once("copy totals").await?;
    node.close().await;
    print(format!(
        "Made up {} links, tagged 'demo', and {} visits over {} days. Try 'hoplet list' and 'hoplet stats'.",
        args.links, args.clicks, args.days
    ))
}

struct Simulation<'a> {
    node: &'a Node,
    clock: Clock,
    /// The most popular first.
    codes: Vec<String>,
    random: SmallRng,
    people: u64,
    /// `None` if there are to be no conversions.
    customers: Option<Customers>,
}

impl Simulation<'_> {
    async fn run(&mut self, start: Timestamp, end: Timestamp, clicks: u64) -> Result<()> {
        let starts =
            std::iter::successors(Some(start), |at| Some(*at + QUARTER)).take_while(|at| *at < end);
        let quarters: Vec<_> = starts.map(|at| (at, cast::busyness(at, start))).collect();
        let total: f64 = quarters.iter().map(|(_, busyness)| busyness).sum();
        let mut passed = 0.0;
        let mut done = 0;
        let mut stored = 0;
        for (at, busyness) in quarters {
            passed += busyness;
            while done < (clicks as f64 * passed / total).round() as u64 {
                self.clock.set(at + QUARTER.mul_f64(self.random.random()));
                self.visit().await?;
                done += 1;
                if done - stored == CLICKS_PER_FLUSH {
                    stored = self.store(done, clicks).await?;
                }
            }
            if done - stored >= CLICKS_PER_ROLL_UP {
                stored = self.store(done, clicks).await?;
            }
        }
        self.store(done, clicks).await?;
        if let Some(customers) = self.customers.take() {
            self.clock.set(end);
            customers.record(self.node, end).await?;
        }
        Ok(())
    }

    async fn visit(&mut self) -> Result<()> {
        let code = &self.codes[cast::by_popularity(&mut self.random, self.codes.len())];
        let person = Person::numbered(self.random.random_range(0..self.people));
        let (referrer, is_scan) = cast::origin(&mut self.random);
        let verdict = self
            .node
            .visit(&Visit::to(code, person.visitor(referrer, is_scan)))
            .await?;
        if let Verdict::Redirect { location, .. } = verdict
            && let Some((_, click_id)) = location.split_once(&format!("{CLICK_ID_PARAMETER}="))
        {
            if let Some(customers) = &mut self.customers {
                customers.consider(click_id, &location, referrer, self.clock.now());
            }
            let went_on = self.random.random_bool(0.45);
            let milliseconds = self
                .random
                .random_range(2_000..if went_on { 240_000 } else { 40_000 });
            self.node.resolver.measure(
                click_id,
                Measurement::parse(
                    Some(person.screen),
                    person.network,
                    Some(milliseconds),
                    went_on,
                )?,
            )?;
        }
        Ok(())
    }

    async fn store(&self, done: u64, clicks: u64) -> Result<u64> {
        self.node.pipeline.flush().await?;
        self.node.app.statistics.roll_up_clicks(0).await?;
        self.node.jobs.run_once("merge segments").await?;
        if stderr().is_terminal() {
            eprint!(
                "\r{done} of {clicks} visits{}",
                if done == clicks { "\n" } else { "" }
            );
        }
        Ok(done)
    }
}
