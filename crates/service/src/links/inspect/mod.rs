//! Fetching destinations in the background: for a title, and to notice when one breaks.

mod page;

use hoplet_domain::has_placeholders;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use hoplet_domain::{Destination, Inspection, Link, LinkId, LinkState, limits};
use hoplet_store::{Lock, MailKind, NameRow, WebhookEvent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::page::FetchOutcome;
use super::inspection_config::InspectionConfig;
use super::room::Links;
use crate::kernel::{Lease, Notice, Result};

const ROUND: &str = "round of checks";

/// A walk through all links.
#[derive(Default, Serialize, Deserialize)]
struct Round {
    started_at: Timestamp,
    /// The code that it has reached. `None` once it is over.
    reached: Option<String>,
}

impl Links {
    /// Takes the links that are due, and then a step of the round, until neither has any left.
    pub(super) async fn inspect_links(&self, lease: &Lease<'_>) -> Result<()> {
        let config = self.config.inspection;
        while config.is_on() && !lease.is_lost() {
            let started = self.kernel.now();
            let due = self.kernel.store.due_inspections(started).await?;
            if !due.is_empty() {
                let links = self
                    .kernel
                    .store
                    .name_rows_by_id(due.iter().copied())
                    .await?
                    .into_values()
                    .filter_map(NameRow::into_link);
                self.inspect(links.collect(), &due, started).await?;
            } else if !self.continue_round(config).await? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the round went on.
    async fn continue_round(&self, config: InspectionConfig) -> Result<bool> {
        let store = &self.kernel.store;
        let now = self.kernel.now();
        let Some(interval) = config.check_interval else {
            return Ok(false);
        };
        let (started_at, reached) = match store.bookmark(ROUND).await? {
            Round {
                started_at,
                reached: Some(reached),
            } => (started_at, reached),
            Round { started_at, .. }
                if started_at
                    .checked_add(interval)
                    .is_ok_and(|next| next <= now) =>
            {
                (now, String::new())
            }
            _ => return Ok(false),
        };
        let (mut links, reached) = store
            .links_after(&reached, limits::EDITS_PER_COMMIT)
            .await?;
        // One that is on its way to being broken has an appointment, which spaces its checks.
        let scheduled = store
            .scheduled_inspections(links.iter().map(|link| link.id).collect())
            .await?;
        links.retain(|link| !scheduled.contains(&link.id));
        self.inspect(links, &[], now).await?;
        let mut transaction = self.kernel.begin(Lock::None).await?;
        transaction
            .set_bookmark(
                ROUND,
                &Round {
                    started_at,
                    reached,
                },
            )
            .await?;
        transaction.commit().await?;
        Ok(true)
    }

    async fn inspect(
        &self,
        mut links: Vec<Link>,
        due: &[LinkId],
        started: Timestamp,
    ) -> Result<()> {
        let config = self.config.inspection;
        let not_yet_active = links.iter().filter(|link| due.contains(&link.id));
        let not_yet_active: Vec<_> = not_yet_active
            .filter_map(|link| {
                Some((
                    link.id,
                    link.options.active_from.filter(|at| *at > started)?,
                ))
            })
            .collect();
        // A guarded destination may be good for one visit only.
        links.retain(|link| {
            link.options.guards.is_empty()
                && link.options.presentation.page.is_none()
                && link.state(&self.kernel.policy(), started) == LinkState::Active
        });
        let findings = self.fetch(&links, config).await;

        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let now = self.kernel.now();

        let pause = config
            .check_interval
            .unwrap_or(Duration::MAX)
            .min(limits::RECHECK_INTERVAL);
        for link in due {
            transaction.finish_inspection(*link, started).await?;
        }
        for (link, active_from) in not_yet_active {
            transaction
                .schedule_inspections(&[link], active_from)
                .await?;
        }
        for seen in &links {
            if seen
                .options
                .destinations()
                .any(|(_, url)| matches!(findings.get(url.as_str()), Some(FetchOutcome::NotAsked)))
            {
                transaction
                    .schedule_inspections(&[seen.id], now + pause)
                    .await?;
                continue;
            }
            let inspection = judge(seen, &findings, config, now);
            if inspection == seen.inspection {
                continue;
            }
            let current = transaction.link(&seen.name).await?;
            let Some(before) =
                current.filter(|link| link.options.destinations().eq(seen.options.destinations()))
            else {
                continue;
            };
            let after = Link {
                inspection,
                clicks: seen.clicks,
                bots: seen.bots,
                ..before.clone()
            };
            transaction.update_link(&before, &after).await?;
            match (
                before.inspection.broken_since,
                after.inspection.broken_since,
            ) {
                (None, Some(_)) => {
                    let notice = self.notice_of_broken(&after);
                    transaction
                        .notify_member(after.workspace, after.created_by, &notice)
                        .await?;
                    transaction
                        .emit_for_links(WebhookEvent::LinkBroken, &[after])
                        .await?
                }
                (Some(_), None) => {
                    transaction
                        .emit_for_links(WebhookEvent::LinkRecovered, &[after])
                        .await?
                }
                (None, None) if after.inspection.failures > 0 => {
                    transaction
                        .schedule_inspections(&[after.id], now + pause)
                        .await?
                }
                _ => {}
            }
        }

        transaction.commit().await
    }

    fn notice_of_broken(&self, link: &Link) -> Notice {
        let values = vec![
            ("url", self.kernel.policy().domains.short_url(&link.name)),
            (
                "cause",
                link.inspection.last_failure.clone().unwrap_or_default(),
            ),
        ];
        Notice {
            kind: MailKind::BrokenLink,
            topic: link.id.0.to_string(),
            values,
        }
    }

    /// Fetches each destination once, and one at a time from each site.
    async fn fetch(
        &self,
        links: &[Link],
        config: InspectionConfig,
    ) -> HashMap<String, FetchOutcome> {
        let mut sites: HashMap<String, HashMap<String, bool>> = HashMap::new();
        for link in links {
            for (field, url) in link.options.destinations() {
                // No page is at a template's own address.
                if link.options.routing.template && has_placeholders(url.as_str()) {
                    continue;
                }
                let wants_title = field == "url" && config.fetch_titles && link.title().is_none();
                if wants_title || config.check_interval.is_some() {
                    *sites
                        .entry(url.site())
                        .or_default()
                        .entry(url.to_string())
                        .or_default() |= wants_title;
                }
            }
        }
        let findings = stream::iter(sites.into_values()).map(|urls| self.fetch_in_turn(urls));
        findings
            .buffer_unordered(limits::CONCURRENT_FETCHES)
            .concat()
            .await
            .into_iter()
            .collect()
    }

    /// The order is not fixed, so that on a slow site it is not always the same URLs that are left
    /// over.
    async fn fetch_in_turn(&self, urls: HashMap<String, bool>) -> Vec<(String, FetchOutcome)> {
        let mut findings = Vec::new();
        let started = Instant::now();
        for (url, wants_title) in urls {
            let finding = if started.elapsed() < limits::SITE_TURN {
                page::fetch_page(&self.kernel.fetcher, &url, wants_title).await
            } else {
                FetchOutcome::NotAsked
            };
            findings.push((url, finding));
        }
        findings
    }
}

fn judge(
    link: &Link,
    findings: &HashMap<String, FetchOutcome>,
    config: InspectionConfig,
    now: Timestamp,
) -> Inspection {
    let finding = |url: &Destination| findings.get(url.as_str());
    let old = &link.inspection;
    let title = match finding(&link.options.url) {
        Some(FetchOutcome::Fine { title: Some(title) }) if link.title().is_none() => {
            Some(title.clone())
        }
        _ => old.title.clone(),
    };
    let failure = link
        .options
        .destinations()
        .find_map(|(field, url)| match finding(url)? {
            FetchOutcome::Failing(cause) => Some(format!("{field} {cause}")),
            _ => None,
        });
    match failure {
        _ if config.check_interval.is_none() => Inspection {
            title,
            ..old.clone()
        },
        None => Inspection {
            title,
            ..Inspection::default()
        },
        last_failure => {
            let failures = limits::FAILURES_OF_A_BROKEN_LINK.min(old.failures + 1);
            let broken_since = old
                .broken_since
                .or((failures == limits::FAILURES_OF_A_BROKEN_LINK).then_some(now));
            Inspection {
                title,
                failures,
                last_failure,
                broken_since,
            }
        }
    }
}
