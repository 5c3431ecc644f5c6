//! Fetching destinations in the background: for a title, and to notice when one breaks.

mod page;

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hoplet_domain::{Destination, Inspection, Link, LinkId, LinkState, limits};
use hoplet_store::{Event, Holder};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::page::Finding;
use crate::webhooks::Outbox;
use crate::{Node, Result};

const ROUND: &str = "round of checks";

#[derive(Clone, Copy, Debug, Default)]
pub struct InspectionConfig {
    pub fetch_titles: bool,
    /// How often each link is checked, if at all.
    pub check_interval: Option<Duration>,
}

/// A walk through all links.
#[derive(Default, Serialize, Deserialize)]
struct Round {
    started_at: Timestamp,
    /// The code that it has reached. `None` once it is over.
    reached: Option<String>,
}

impl InspectionConfig {
    pub(crate) fn is_on(self) -> bool {
        self.fetch_titles || self.check_interval.is_some()
    }
}

impl Node {
    /// Takes the links that are due, and then a step of the round, until neither has any left.
    pub async fn inspect_links(&self) -> Result<()> {
        let (service, config) = (&self.service, self.service.config.inspection);
        while config.is_on() {
            let started = service.now();
            let due = service.store.due_inspections(started).await?;
            if !due.is_empty() {
                let links = service
                    .store
                    .holders_by_id(due.iter().copied())
                    .await?
                    .into_values()
                    .filter_map(Holder::into_link);
                self.inspect(links.collect(), &due, started).await?;
            } else if !self.walk_on(config).await? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the round went on.
    async fn walk_on(&self, config: InspectionConfig) -> Result<bool> {
        let (Some(interval), store, now) = (config.check_interval, &self.service.store, self.service.now())
        else {
            return Ok(false);
        };
        let (started_at, reached) = match store.bookmark(ROUND).await? {
            Round { started_at, reached: Some(reached) } => (started_at, reached),
            Round { started_at, .. } if started_at.checked_add(interval).is_ok_and(|next| next <= now) => {
                (now, String::new())
            }
            _ => return Ok(false),
        };
        let (mut links, reached) = store.links_after(&reached, limits::EDITS_PER_COMMIT).await?;
        // One that is on its way to being broken has its own, spaced, appointments.
        links.retain(|link| !(1..limits::FAILURES_OF_A_BROKEN_LINK).contains(&link.inspection.failures));
        self.inspect(links, &[], now).await?;
        let mut writer = store.write().await?;
        writer.set_bookmark(ROUND, &Round { started_at, reached }).await?;
        Ok(writer.commit().await.map(|()| true)?)
    }

    async fn inspect(&self, mut links: Vec<Link>, due: &[LinkId], started: Timestamp) -> Result<()> {
        let (service, config) = (&self.service, self.service.config.inspection);
        // A guarded destination may be good for one visit only.
        links.retain(|link| {
            link.options.guards.is_empty() && link.state(&service.policy(), started) == LinkState::Active
        });
        let findings = self.fetch(&links, config).await;

        let (mut writer, now) = (service.store.write().await?, service.now());
        let mut outbox = Outbox::open(&mut writer, links.iter().map(|link| link.workspace), now).await?;
        let pause = config.check_interval.unwrap_or(Duration::MAX).min(limits::RECHECK_INTERVAL);
        for link in due {
            writer.finish_inspection(*link, started).await?;
        }
        for seen in &links {
            let inspection = judge(seen, &findings, config, now);
            if inspection == seen.inspection {
                continue;
            }
            let current = writer.link(&seen.name).await?;
            let Some(before) =
                current.filter(|link| link.options.destinations().eq(seen.options.destinations()))
            else {
                continue;
            };
            let after = Link { inspection, ..before.clone() };
            writer.update_link(&before, &after).await?;
            match (before.inspection.broken_since, after.inspection.broken_since) {
                (None, Some(_)) => outbox.add_link(Event::LinkBroken, &after, &service.policy()),
                (Some(_), None) => outbox.add_link(Event::LinkRecovered, &after, &service.policy()),
                (None, None) if after.inspection.failures > 0 => {
                    writer.schedule_inspections(&[after.id], now + pause).await?
                }
                _ => {}
            }
        }
        outbox.store(&mut writer).await?;
        service.memory.commit(writer).await
    }

    /// Each destination once, and one at a time from each site.
    async fn fetch(&self, links: &[Link], config: InspectionConfig) -> HashMap<String, Finding> {
        let mut sites: BTreeMap<String, BTreeMap<String, bool>> = BTreeMap::new();
        for link in links {
            for (field, url) in link.options.destinations() {
                let wants_title = field == "url" && config.fetch_titles && link.title().is_none();
                if wants_title || config.check_interval.is_some() {
                    *sites.entry(url.site()).or_default().entry(url.to_string()).or_default() |= wants_title;
                }
            }
        }
        let findings = stream::iter(sites.into_values()).map(|urls| self.fetch_in_turn(urls));
        findings.buffer_unordered(limits::CONCURRENT_FETCHES).concat().await.into_iter().collect()
    }

    async fn fetch_in_turn(&self, urls: BTreeMap<String, bool>) -> Vec<(String, Finding)> {
        let (mut findings, mut unreachable) = (Vec::new(), Vec::new());
        for (url, wants_title) in urls {
            // A dead site would otherwise cost a time-out for each of its links.
            let finding = match &unreachable[..] {
                [.., _, _, last] => Finding::Unreachable(String::clone(last)),
                _ => page::look_at(&self.service.fetcher, &url, wants_title).await,
            };
            match &finding {
                Finding::Unreachable(cause) => unreachable.push(cause.clone()),
                _ => unreachable.clear(),
            }
            findings.push((url, finding));
        }
        findings
    }
}

fn judge(
    link: &Link,
    findings: &HashMap<String, Finding>,
    config: InspectionConfig,
    now: Timestamp,
) -> Inspection {
    let (finding, old) = (|url: &Destination| findings.get(url.as_str()), &link.inspection);
    let title = match finding(&link.options.url) {
        Some(Finding::Fine { title: Some(title) }) if link.title().is_none() => Some(title.clone()),
        _ => old.title.clone(),
    };
    let failure = link.options.destinations().find_map(|(field, url)| match finding(url)? {
        Finding::Failing(cause) | Finding::Unreachable(cause) => Some(format!("{field} {cause}")),
        Finding::Fine { .. } => None,
    });
    match failure {
        _ if config.check_interval.is_none() => Inspection { title, ..old.clone() },
        None => Inspection { title, ..Inspection::default() },
        last_failure => {
            let failures = limits::FAILURES_OF_A_BROKEN_LINK.min(old.failures + 1);
            let broken_since =
                old.broken_since.or((failures == limits::FAILURES_OF_A_BROKEN_LINK).then_some(now));
            Inspection { title, failures, last_failure, broken_since }
        }
    }
}
