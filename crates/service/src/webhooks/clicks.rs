//! The event `clicks.recorded`. Each webhook reads the raw clicks in order, and is handed those that came late.

use hoplet_analytics::{
    ClickKey, DelayedClicks, Filter, Question, Range, RawClick, Scope, WebhookPosition,
};
use hoplet_api_types::ClickResponse;
use hoplet_domain::{DeliveryId, limits};
use hoplet_store::{Event, Webhook};
use jiff::Timestamp;
use serde_json::json;

use super::Outbox;
use crate::clicks::{end_of, parse_cursor, write_key};
use crate::{Node, Result};

impl Node {
    pub async fn announce_clicks(&self) -> Result<()> {
        let service = &self.service;
        let webhooks = service.store.webhooks_for_clicks().await?;
        let positions = webhooks.iter().map(|webhook| self.position_of(webhook));
        service
            .clicks
            .assign_delayed(&positions.collect::<Result<Vec<_>>>()?)
            .await?;
        if webhooks.is_empty() {
            return Ok(());
        }
        let until = (service.now() - limits::ANNOUNCEMENT_INTERVAL).as_millisecond();
        service.clicks.let_webhooks_read_until(until).await?;
        // One webhook's failure holds up no other.
        let mut outcome = Ok(());
        for webhook in webhooks {
            outcome = outcome.and(self.announce_clicks_to(webhook, end_of(until)).await);
        }
        outcome
    }

    fn position_of(&self, webhook: &Webhook) -> Result<WebhookPosition> {
        let oldest = self.service.now() - limits::DELIVERY_LIFETIME.min(self.config.keep_clicks);
        Ok(WebhookPosition {
            webhook: webhook.id,
            workspace: webhook.workspace,
            created_at: webhook.created_at.as_millisecond(),
            last_click: parse_cursor(&webhook.last_click)?.max(end_of(oldest.as_millisecond())),
        })
    }

    async fn announce_clicks_to(&self, mut webhook: Webhook, until: ClickKey) -> Result<()> {
        let service = &self.service;
        let event = Event::ClicksRecorded.as_str();
        let waiting = service
            .store
            .count_waiting_deliveries(webhook.id, event)
            .await?;
        for _ in waiting..limits::WAITING_CLICK_DELIVERIES {
            if let Some(delayed) = service.clicks.next_delayed(webhook.id).await? {
                self.announce_delayed(&webhook, delayed).await?;
            } else if let Some(advanced) = self.announce_next_page(&webhook, until).await? {
                webhook = advanced;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// The clicks may be in another database, so the delivery takes their id. A repeat then adds nothing.
    async fn announce_delayed(&self, webhook: &Webhook, delayed: DelayedClicks) -> Result<()> {
        let service = &self.service;
        let id = DeliveryId(delayed.id);
        let mut outbox = Outbox::to(vec![webhook.clone()], service.now()).starting_at(id);
        self.add_clicks(&mut outbox, webhook, delayed.clicks)
            .await?;
        let mut writer = service.store.write().await?;
        if service.store.delivery(webhook.id, id).await?.is_none() {
            outbox.store(&mut writer).await?;
        }
        writer.commit().await?;
        Ok(service.clicks.forget_delayed(delayed.id).await?)
    }

    /// Returns the webhook at its new position, unless there was nothing to read or it has changed.
    async fn announce_next_page(
        &self,
        webhook: &Webhook,
        until: ClickKey,
    ) -> Result<Option<Webhook>> {
        let service = &self.service;
        let after = self.position_of(webhook)?.last_click;
        let question = Question {
            scope: Scope::new(webhook.workspace, None, None),
            range: Range::since(Timestamp::from_millisecond(after.at).unwrap_or_default()),
            filter: Filter::default(),
        };
        let mut clicks = service
            .clicks
            .raw_clicks(question, Some(after), limits::CLICKS_PER_DELIVERY)
            .await?;
        clicks.retain(|click| click.key <= until);
        let Some(last) = clicks.last().map(|click| click.key) else {
            return Ok(None);
        };
        service
            .clicks
            .remove_delayed(webhook.workspace, &mut clicks)
            .await?;
        let mut outbox = Outbox::to(vec![webhook.clone()], service.now());
        self.add_clicks(&mut outbox, webhook, clicks).await?;

        let mut writer = service.store.write().await?;
        let Some(current) = service.store.webhook(webhook.id).await? else {
            return Ok(None);
        };
        if current.last_click != webhook.last_click || !current.wants(Event::ClicksRecorded) {
            return Ok(None);
        }
        let advanced = Webhook {
            last_click: write_key(last),
            ..current
        };
        outbox.store(&mut writer).await?;
        writer.put_webhook(&advanced).await?;
        writer.commit().await?;
        Ok(Some(advanced))
    }

    async fn add_clicks(
        &self,
        outbox: &mut Outbox,
        webhook: &Webhook,
        clicks: Vec<RawClick>,
    ) -> Result<()> {
        if !clicks.is_empty() {
            let named = self.service.name_clicks(clicks).await?;
            let clicks: Vec<_> = named.into_iter().map(ClickResponse::from).collect();
            outbox.add(
                webhook.workspace,
                Event::ClicksRecorded,
                || json!({"clicks": clicks}),
            );
        }
        Ok(())
    }
}
