//! `webhook`.

use anyhow::Result;
use hoplet_api::{
    delivery_list_response, delivery_response, new_webhook_response, webhook_list_response,
    webhook_response,
};
use hoplet_domain::{DeliveryId, WebhookId};
use hoplet_service::WebhookChanges;
use serde_json::json;

use super::context::Context;
use crate::cli::WebhookCommand;

impl Context<'_> {
    pub(super) async fn webhook(&self, command: WebhookCommand) -> Result<()> {
        let Self { app, actor, .. } = self;
        match command {
            WebhookCommand::Add { url, events } => {
                let webhook = app
                    .webhooks
                    .create(
                        actor,
                        WebhookChanges {
                            url: Some(url),
                            events,
                            enabled: None,
                        },
                    )
                    .await?;
                let secret = webhook.secret.clone();
                self.show(&new_webhook_response(webhook), secret)
            }
            WebhookCommand::List => {
                let columns = [
                    ("ID", "/id"),
                    ("ENABLED", "/enabled"),
                    ("NEEDS OWNER", "/needsOwner"),
                    ("URL", "/url"),
                    ("EVENTS", "/events"),
                    ("LAST ERROR", "/lastError"),
                ];
                self.show_list(
                    &webhook_list_response(app.webhooks.list(actor).await?),
                    "webhooks",
                    &columns,
                )
            }
            WebhookCommand::Edit {
                id,
                url,
                events,
                enabled,
            } => {
                let webhook = app
                    .webhooks
                    .edit(
                        actor,
                        WebhookId(id),
                        WebhookChanges {
                            url,
                            events,
                            enabled,
                        },
                    )
                    .await?;
                self.show(&webhook_response(webhook), "The webhook is changed.")
            }
            WebhookCommand::RotateSecret { id } => {
                let webhook = app.webhooks.rotate_secret(actor, WebhookId(id)).await?;
                let secret = webhook.secret.clone();
                self.show(&new_webhook_response(webhook), secret)
            }
            WebhookCommand::Remove { id } => {
                app.webhooks.delete(actor, WebhookId(id)).await?;
                self.show(&json!({}), "The webhook is deleted.")
            }
            WebhookCommand::Deliveries { id, page } => {
                let columns = [
                    ("ID", "/id"),
                    ("MADE", "/createdAt"),
                    ("EVENT", "/event"),
                    ("STATE", "/state"),
                    ("LAST ERROR", "/attempts/0/error"),
                ];
                let deliveries = app
                    .webhooks
                    .deliveries(actor, WebhookId(id), &page.into())
                    .await?;
                self.show_list(&delivery_list_response(deliveries), "deliveries", &columns)
            }
            WebhookCommand::Replay { id, delivery } => {
                let delivery = app
                    .webhooks
                    .replay_delivery(actor, WebhookId(id), DeliveryId(delivery))
                    .await?;
                self.show(&delivery_response(delivery), "A worker will send it again.")
            }
        }
    }
}
