//! Writing events in the transaction of what they tell.

use hoplet_api_types::LinkResponse;
use hoplet_domain::{DeliveryId, Link, Policy, WorkspaceId};
use hoplet_store::{Delivery, Event, Webhook, Writer};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::Result;

pub(crate) struct Outbox {
    webhooks: Vec<Webhook>,
    deliveries: Vec<Delivery>,
    /// Ids count up from a random one, which keeps the events of one commit in order.
    first_id: i64,
    now: Timestamp,
}

impl Outbox {
    pub(crate) async fn open(
        writer: &mut Writer,
        workspaces: impl Iterator<Item = WorkspaceId>,
        now: Timestamp,
    ) -> Result<Self> {
        let mut workspaces: Vec<_> = workspaces.collect();
        workspaces.dedup();
        let webhooks = if workspaces.is_empty() {
            Vec::new()
        } else {
            writer.webhooks(&workspaces).await?
        };
        Ok(Self::to(webhooks, now))
    }

    pub(super) fn to(webhooks: Vec<Webhook>, now: Timestamp) -> Self {
        Self {
            webhooks,
            deliveries: Vec::new(),
            first_id: rand::random_range(1..i64::MAX / 2),
            now,
        }
    }

    pub(super) fn starting_at(self, first: DeliveryId) -> Self {
        Self {
            first_id: first.0,
            ..self
        }
    }

    pub(crate) fn add_link(&mut self, event: Event, link: &Link, policy: &Policy) {
        let now = self.now;
        self.add(
            link.workspace,
            event,
            || json!({"link": LinkResponse::new(link.clone(), policy, now)}),
        );
    }

    pub(crate) fn add(&mut self, workspace: WorkspaceId, event: Event, data: impl Fn() -> Value) {
        for webhook in self
            .webhooks
            .iter()
            .filter(|webhook| webhook.workspace == workspace && webhook.wants(event))
        {
            let body = json!({"type": event.as_str(), "timestamp": self.now, "workspaceId": workspace.0.to_string(), "data": data()});
            self.deliveries.push(Delivery {
                id: DeliveryId(self.first_id + self.deliveries.len() as i64),
                webhook: webhook.id,
                event: event.as_str().into(),
                body: body.to_string(),
                due_at: Some(self.now),
                failures: 0,
                attempts: Vec::new(),
                created_at: self.now,
            });
        }
    }

    pub(crate) async fn store(self, writer: &mut Writer) -> Result<()> {
        Ok(writer.insert_deliveries(self.deliveries).await?)
    }
}
