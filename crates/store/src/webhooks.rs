//! Where a workspace wants to be told of events.

use hoplet_db::{Result, Row};
use hoplet_domain::{UserId, WebhookId, WorkspaceId, named_enum};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::columns::{Columns, flag, is, json, time};
use crate::statements::select;
use crate::{Store, Writer};

const TABLE: &str = "webhooks";

named_enum! {
    pub enum WebhookEvent {
        LinkCreated = "link.created",
        LinkUpdated = "link.updated",
        LinkDeleted = "link.deleted",
        LinkRestored = "link.restored",
        LinkExpired = "link.expired",
        LinkBroken = "link.broken",
        LinkRecovered = "link.recovered",
        ClicksRecorded = "clicks.recorded",
        ConversionCreated = "conversion.created",
    }
}

named_enum! {
    pub enum DisabledBecause {
        /// Someone turned it off.
        Request = "request",
        /// The receiver answered 410.
        Gone = "gone",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WebhookFailure {
    pub since: Timestamp,
    pub last_error: String,
    /// The receiver is overloaded, and gets nothing before this time.
    pub paused_until: Option<Timestamp>,
}

/// A secret that has been replaced. It is stored as JSON, so the fields' names are stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OldSecret {
    pub secret: String,
    pub signs_until: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Webhook {
    pub id: WebhookId,
    pub workspace: WorkspaceId,
    pub url: String,
    /// Signing needs it whole, so it cannot be stored as a hash.
    pub secret: String,
    pub old_secrets: Vec<OldSecret>,
    pub events: Vec<WebhookEvent>,
    pub is_enabled: bool,
    /// Who made it, or last enabled it or changed its URL, and so answers for where the events go.
    pub owner: UserId,
    /// It was disabled because that user may no longer see the events.
    pub needs_owner: bool,
    /// `None` while it is enabled, and where the cause is not known.
    pub disabled_because: Option<DisabledBecause>,
    /// `None` if the latest attempt succeeded.
    pub failure: Option<WebhookFailure>,
    pub last_click: String,
    pub created_at: Timestamp,
}

impl WebhookEvent {
    /// A webhook gets these unless it names others. The rest tell of visitors, and can be very many.
    pub fn about_links() -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|event| event.as_str().starts_with("link."))
    }
}

impl Webhook {
    /// The rest of its URL may be a secret.
    pub fn host(&self) -> String {
        let url = Url::parse(&self.url).ok();
        url.as_ref()
            .and_then(Url::host_str)
            .unwrap_or_default()
            .into()
    }

    pub fn wants(&self, event: WebhookEvent) -> bool {
        self.is_enabled && self.events.contains(&event)
    }
}

impl Store {
    pub async fn webhook(&self, id: WebhookId) -> Result<Option<Webhook>> {
        self.one(select_webhooks().and_where(is("id", id.0)), read)
            .await
    }

    /// The oldest come first.
    pub async fn webhooks(&self, workspace: WorkspaceId) -> Result<Vec<Webhook>> {
        self.all(
            select_webhooks()
                .and_where(is("workspace_id", workspace.0))
                .order_by("created_at", Order::Asc),
            read,
        )
        .await
    }

    /// This needs no lock, as nothing else rests on it.
    pub async fn set_webhook_failure(
        &self,
        id: WebhookId,
        failure: Option<&WebhookFailure>,
    ) -> Result<()> {
        let mut update = Query::update();
        update.table(TABLE).and_where(is("id", id.0));
        update.value(
            "last_error",
            failure.map(|failure| failure.last_error.as_str()),
        );
        update.value("failing_since", time(failure.map(|failure| failure.since)));
        update.value(
            "paused_until",
            time(failure.and_then(|failure| failure.paused_until)),
        );
        self.update_alone(&update).await?;
        Ok(())
    }

    pub async fn webhooks_for_clicks(&self) -> Result<Vec<Webhook>> {
        self.all(select_webhooks().and_where(wants_clicks()), read)
            .await
    }
}

impl Writer {
    pub async fn webhooks(&mut self, workspaces: &[WorkspaceId]) -> Result<Vec<Webhook>> {
        let theirs =
            Expr::col("workspace_id").is_in(workspaces.iter().map(|workspace| workspace.0));
        self.connection
            .fetch_all(select_webhooks().and_where(theirs))
            .await?
            .iter()
            .map(read)
            .collect()
    }

    /// Adds the webhook, or replaces the one with its id. That keeps its place among the clicks, which moves without a lock.
    pub async fn put_webhook(&mut self, webhook: &Webhook) -> Result<()> {
        let row = [
            ("id", webhook.id.0.into()),
            ("workspace_id", webhook.workspace.0.into()),
            ("url", webhook.url.as_str().into()),
            ("secret", webhook.secret.as_str().into()),
            ("old_secrets", json(&webhook.old_secrets)),
            (
                "events",
                Vec::from_iter(webhook.events.iter().map(|event| event.as_str()))
                    .join(" ")
                    .into(),
            ),
            ("is_enabled", flag(webhook.is_enabled)),
            ("owner_id", webhook.owner.0.into()),
            ("needs_owner", flag(webhook.needs_owner)),
            (
                "disabled_because",
                webhook.disabled_because.map(DisabledBecause::as_str).into(),
            ),
            (
                "last_error",
                webhook
                    .failure
                    .as_ref()
                    .map(|failure| failure.last_error.as_str())
                    .into(),
            ),
            (
                "failing_since",
                time(webhook.failure.as_ref().map(|failure| failure.since)),
            ),
            (
                "paused_until",
                time(
                    webhook
                        .failure
                        .as_ref()
                        .and_then(|failure| failure.paused_until),
                ),
            ),
            ("last_click", webhook.last_click.as_str().into()),
            ("created_at", time(webhook.created_at)),
        ];
        let replace = OnConflict::column("id")
            .update_columns([
                "url",
                "secret",
                "old_secrets",
                "events",
                "is_enabled",
                "owner_id",
                "needs_owner",
                "disabled_because",
                "last_error",
                "failing_since",
                "paused_until",
            ])
            .to_owned();
        self.connection
            .upsert(TABLE, vec![row], Some(replace))
            .await
    }

    pub async fn set_last_click(&mut self, id: WebhookId, last_click: &str) -> Result<()> {
        self.update(TABLE, [("last_click", last_click.into())], is("id", id.0))
            .await?;
        Ok(())
    }

    /// Returns whether it did so, which needs the webhook to be still at `seen`'s place, and to want clicks.
    pub async fn advance_last_click(&mut self, seen: &Webhook, last_click: &str) -> Result<bool> {
        let is_unmoved = is("id", seen.id.0).and(is("last_click", seen.last_click.as_str()));
        self.update(
            TABLE,
            [("last_click", last_click.into())],
            is_unmoved.and(wants_clicks()),
        )
        .await
    }

    /// Pauses the user's webhooks in one workspace, or in all.
    pub async fn pause_webhooks_of(
        &mut self,
        owner: UserId,
        workspace: Option<WorkspaceId>,
    ) -> Result<()> {
        let mut condition = is("owner_id", owner.0);
        if let Some(workspace) = workspace {
            condition = condition.and(is("workspace_id", workspace.0));
        }
        self.update(
            TABLE,
            [("is_enabled", flag(false)), ("needs_owner", flag(true))],
            condition,
        )
        .await?;
        Ok(())
    }

    /// Its deliveries go with the sweep.
    pub async fn delete_webhook(&mut self, id: WebhookId) -> Result<()> {
        self.delete(TABLE, is("id", id.0)).await?;
        Ok(())
    }
}

fn wants_clicks() -> Expr {
    is("is_enabled", 1i64)
        .and(Expr::col("events").like(format!("%{}%", WebhookEvent::ClicksRecorded.as_str())))
}

fn select_webhooks() -> SelectStatement {
    select(
        TABLE,
        &[
            "id",
            "workspace_id",
            "url",
            "secret",
            "old_secrets",
            "events",
            "is_enabled",
            "owner_id",
            "needs_owner",
            "disabled_because",
            "last_error",
            "failing_since",
            "paused_until",
            "last_click",
            "created_at",
        ],
    )
}

fn read(row: &Row) -> Result<Webhook> {
    let failure = row
        .optional_time("failing_since")?
        .zip(row.get::<Option<String>>("last_error")?);
    let paused_until = row.optional_time("paused_until")?;
    Ok(Webhook {
        id: WebhookId(row.get("id")?),
        workspace: WorkspaceId(row.get("workspace_id")?),
        url: row.get("url")?,
        secret: row.get("secret")?,
        old_secrets: row.json("old_secrets")?.unwrap_or_default(),
        // A newer release may know more.
        events: row
            .get::<&str>("events")?
            .split(' ')
            .filter_map(|name| name.parse().ok())
            .collect(),
        is_enabled: row.flag("is_enabled")?,
        owner: UserId(row.get("owner_id")?),
        needs_owner: row.flag("needs_owner")?,
        disabled_because: row
            .get::<Option<&str>>("disabled_because")?
            .and_then(|name| name.parse().ok()),
        failure: failure.map(|(since, last_error)| WebhookFailure {
            since,
            last_error,
            paused_until,
        }),
        last_click: row.get("last_click")?,
        created_at: row.time("created_at")?,
    })
}
