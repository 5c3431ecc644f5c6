//! Managing webhooks, and reading their log.

use hoplet_domain::{
    DeliveryId, Destination, Invalid, Refusal, UserId, WebhookId, WorkspaceId, limits,
};
use hoplet_store::{Delivery, DisabledBecause, Lock, OldSecret, Webhook, WebhookEvent};
use serde_json::json;
use url::Url;

use super::room::Webhooks;
use super::signature::new_secret;
use crate::kernel::{Actor, Error, PageRequest, Paged, Permission, Result, Transaction, new_id};
use crate::statistics::{end_of, write_key};

/// The values are as they were typed. `None` keeps a value.
#[derive(Clone, Debug, Default)]
pub struct WebhookChanges {
    pub url: Option<String>,
    pub events: Option<Vec<String>>,
    pub enabled: Option<bool>,
}

impl Webhooks {
    pub async fn list(&self, actor: &Actor) -> Result<Vec<Webhook>> {
        Ok(self
            .kernel
            .store
            .webhooks(actor.may(Permission::ManageWebhooks)?)
            .await?)
    }

    /// Unless `changes` says otherwise, it gets every event about links, and no clicks.
    pub async fn create(&self, actor: &Actor, changes: WebhookChanges) -> Result<Webhook> {
        let workspace = actor.may(Permission::ManageWebhooks)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        if transaction.webhooks(&[workspace]).await?.len() >= limits::WEBHOOKS_PER_WORKSPACE {
            return Err(Error::LimitReached(Refusal::WebhookLimit {
                limit: limits::WEBHOOKS_PER_WORKSPACE,
            }));
        }
        let webhook = Webhook {
            id: WebhookId(new_id()),
            workspace,
            url: String::new(),
            secret: new_secret(),
            old_secrets: Vec::new(),
            events: WebhookEvent::about_links().collect(),
            is_enabled: true,
            owner: actor.user,
            needs_owner: false,
            disabled_because: None,
            failure: None,
            last_click: String::new(),
            created_at: self.kernel.now(),
        };
        self.put_webhook(transaction, actor, "webhook.create", webhook, changes)
            .await
    }

    pub async fn edit(
        &self,
        actor: &Actor,
        id: WebhookId,
        changes: WebhookChanges,
    ) -> Result<Webhook> {
        actor.may(Permission::ManageWebhooks)?;
        let transaction = self.kernel.begin(Lock::Accounts).await?;
        self.put_webhook(
            transaction,
            actor,
            "webhook.edit",
            self.own_webhook(actor, id).await?,
            changes,
        )
        .await
    }

    /// The old secrets go on signing for a while, so that the receiver misses nothing. A second
    /// rotation keeps the first one's secret too, as the receiver may still have only that.
    pub async fn rotate_secret(&self, actor: &Actor, id: WebhookId) -> Result<Webhook> {
        actor.may(Permission::ManageWebhooks)?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        let mut webhook = self.own_webhook(actor, id).await?;
        let now = self.kernel.now();
        let replaced = OldSecret {
            secret: std::mem::replace(&mut webhook.secret, new_secret()),
            signs_until: now + limits::SECRET_OVERLAP,
        };
        webhook.old_secrets.retain(|old| now < old.signs_until);
        webhook.old_secrets.insert(0, replaced);
        webhook.old_secrets.truncate(limits::OVERLAPPING_SECRETS);
        transaction.put_webhook(&webhook).await?;
        transaction.audit(
            actor,
            "webhook.rotate",
            id.0,
            json!({"host": webhook.host()}),
        );
        transaction.commit().await?;
        Ok(webhook)
    }

    pub async fn delete(&self, actor: &Actor, id: WebhookId) -> Result<()> {
        let webhook = self.own_webhook(actor, id).await?;
        let mut transaction = self.kernel.begin(Lock::Accounts).await?;
        transaction.delete_webhook(id).await?;
        let host = Destination::trusted(webhook.url).site();
        transaction.audit(actor, "webhook.delete", id.0, json!({"host": host}));
        transaction.commit().await
    }

    /// They come without their bodies.
    pub async fn deliveries(
        &self,
        actor: &Actor,
        id: WebhookId,
        page: &PageRequest,
    ) -> Result<Paged<Delivery>> {
        self.own_webhook(actor, id).await?;
        page.read(
            |window| self.kernel.store.deliveries(id, window),
            |delivery| (delivery.created_at, delivery.id.0),
        )
        .await
    }

    pub async fn delivery(
        &self,
        actor: &Actor,
        webhook: WebhookId,
        id: DeliveryId,
    ) -> Result<Delivery> {
        self.own_webhook(actor, webhook).await?;
        self.kernel
            .store
            .delivery(webhook, id)
            .await?
            .ok_or(Error::NotFound(Refusal::DeliveryNotFound))
    }

    /// Sends it again under the same id, with a new round of retries.
    pub async fn replay_delivery(
        &self,
        actor: &Actor,
        webhook: WebhookId,
        id: DeliveryId,
    ) -> Result<Delivery> {
        if !self.own_webhook(actor, webhook).await?.is_enabled {
            return Err(Error::Conflict(Refusal::WebhookDisabled));
        }
        let delivery = Delivery {
            due_at: Some(self.kernel.now()),
            failures: 0,
            ..self.delivery(actor, webhook, id).await?
        };
        self.kernel.store.update_delivery(&delivery).await?;
        Ok(delivery)
    }

    /// An actor's rights can be a second old, and a removal in that second would not pause this
    /// webhook.
    async fn require_owner_now(&self, actor: &Actor, workspace: WorkspaceId) -> Result<()> {
        if actor.user != UserId::ADMINISTRATOR {
            let user = self.accounts.user(actor.user).await?;
            self.accounts
                .actor(&user, workspace, actor.credential)
                .await?
                .may(Permission::ManageWebhooks)?;
        }
        Ok(())
    }

    async fn own_webhook(&self, actor: &Actor, id: WebhookId) -> Result<Webhook> {
        let workspace = actor.may(Permission::ManageWebhooks)?;
        self.kernel
            .store
            .webhook(id)
            .await?
            .filter(|webhook| webhook.workspace == workspace)
            .ok_or(Error::NotFound(Refusal::WebhookNotFound))
    }

    async fn put_webhook(
        &self,
        mut transaction: Transaction,
        actor: &Actor,
        action: &str,
        mut webhook: Webhook,
        changes: WebhookChanges,
    ) -> Result<Webhook> {
        let wanted_clicks = webhook.wants(WebhookEvent::ClicksRecorded);
        let typed = changes.url.as_deref().unwrap_or(&webhook.url).trim();
        Invalid::check_text("url", typed, limits::DESTINATION_BYTES, &[])?;
        let url = Url::parse(typed).map_err(|cause| {
            Invalid::new(
                "url",
                Refusal::InvalidWebhookUrl {
                    cause: cause.to_string(),
                },
            )
        })?;
        if changes.url.is_some() {
            self.kernel
                .fetcher
                .check(&url)
                .map_err(|refusal| Invalid::new("url", refusal))?;
        }
        if let Some(names) = changes.events {
            let parse = |(index, name): (usize, &String)| {
                WebhookEvent::parse(&format!("events[{index}]"), name)
            };
            let events = names
                .iter()
                .enumerate()
                .map(parse)
                .collect::<Result<Vec<_>, _>>()?;
            if events.is_empty() {
                return Err(Invalid::new("events", Refusal::NoEvents).into());
            }
            webhook.events = WebhookEvent::ALL
                .iter()
                .copied()
                .filter(|event| events.contains(event))
                .collect();
        }
        let is_enabled = changes.enabled.unwrap_or(webhook.is_enabled);
        if webhook.url != url.as_str() || (is_enabled && !webhook.is_enabled) {
            self.require_owner_now(actor, webhook.workspace).await?;
            webhook.owner = actor.user;
            webhook.needs_owner = false;
            webhook.failure = None;
        }
        if is_enabled != webhook.is_enabled {
            webhook.disabled_because = (!is_enabled).then_some(DisabledBecause::Request);
        }
        webhook.url = url.to_string();
        webhook.is_enabled = is_enabled;
        transaction.put_webhook(&webhook).await?;
        if !wanted_clicks {
            webhook.last_click = write_key(end_of(self.kernel.now().as_millisecond() - 1));
            transaction
                .set_last_click(webhook.id, &webhook.last_click)
                .await?;
        }
        // The rest of its URL is often a secret.
        let events = Vec::from_iter(webhook.events.iter().map(|event| event.as_str()));
        let details =
            json!({"host": url.host_str(), "events": events, "enabled": webhook.is_enabled});
        transaction.audit(actor, action, webhook.id.0, details);
        transaction.commit().await?;
        Ok(webhook)
    }
}
