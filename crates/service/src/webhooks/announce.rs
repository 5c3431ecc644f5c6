//! The events that no request causes: expiries, and batches of clicks.

use hoplet_analytics::{Filter, Question, Range, Scope};
use hoplet_domain::{Link, limits};
use hoplet_store::{Event, Webhook};
use jiff::Timestamp;
use serde_json::json;

use super::Outbox;
use crate::clicks::{end_of, parse_cursor, write_key};
use crate::{ClickResponse, Node, Result};

const EXPIRIES: &str = "expiries";

impl Node {
    pub async fn announce_expiries(&self) -> Result<()> {
        let service = &self.service;
        loop {
            let (after, now) = (service.store.bookmark(EXPIRIES).await?, service.now());
            let links = service.store.expired_links(after, now - limits::ANNOUNCEMENT_INTERVAL).await?;
            let place =
                |link: &Link| (link.options.expires_at.map_or(0, Timestamp::as_microsecond), link.id.0);
            let Some(last) = links.last().map(place) else { return Ok(()) };

            let mut writer = service.store.write().await?;
            if service.store.bookmark::<(i64, i64)>(EXPIRIES).await? != after {
                return Ok(());
            }
            let mut outbox = Outbox::open(&mut writer, links.iter().map(|link| link.workspace), now).await?;
            for link in links.iter().filter(|link| link.deleted_at.is_none()) {
                outbox.add_link(Event::LinkExpired, link, &service.policy());
            }
            outbox.store(&mut writer).await?;
            writer.set_bookmark(EXPIRIES, &last).await?;
            writer.commit().await?;
        }
    }

    /// One webhook's failure holds up no other.
    pub async fn announce_clicks(&self) -> Result<()> {
        let mut outcome = Ok(());
        for webhook in self.service.store.webhooks_for_clicks().await? {
            outcome = outcome.and(self.announce_clicks_to(webhook).await);
        }
        outcome
    }

    /// Its place moves only as far as the last click sent, so one that arrives late is missed only if a
    /// later one from another node has passed it.
    async fn announce_clicks_to(&self, mut webhook: Webhook) -> Result<()> {
        let (service, now) = (&self.service, self.service.now());
        let settled = end_of((now - limits::ANNOUNCEMENT_INTERVAL).as_millisecond());
        let oldest = end_of((now - limits::DELIVERY_LIFETIME.min(self.config.keep_clicks)).as_millisecond());
        let waiting =
            service.store.count_waiting_deliveries(webhook.id, Event::ClicksRecorded.as_str()).await?;
        for _ in waiting..limits::WAITING_CLICK_DELIVERIES {
            let after = parse_cursor(&webhook.last_click)?.max(oldest);
            let range = Range::since(Timestamp::from_millisecond(after.at).unwrap_or_default());
            let question = Question {
                scope: Scope::new(webhook.workspace, None, None),
                range,
                filter: Filter::default(),
            };
            let mut clicks =
                service.clicks.raw_clicks(question, Some(after), limits::CLICKS_PER_DELIVERY).await?;
            clicks.retain(|click| click.key <= settled);
            let Some(last) = clicks.last().map(|click| click.key) else { break };
            let clicks: Vec<_> =
                service.name_clicks(clicks).await?.into_iter().map(ClickResponse::from).collect();

            let mut writer = service.store.write().await?;
            let current = service.store.webhook(webhook.id).await?;
            let Some(current) = current.filter(|current| current.last_click == webhook.last_click) else {
                break;
            };
            webhook = Webhook { last_click: write_key(last), ..current };
            let mut outbox = Outbox::to(vec![webhook.clone()], service.now());
            outbox.add(webhook.workspace, Event::ClicksRecorded, || json!({"clicks": clicks}));
            outbox.store(&mut writer).await?;
            writer.put_webhook(&webhook).await?;
            writer.commit().await?;
        }
        Ok(())
    }
}
