//! Webhooks and their deliveries.

use askama::Template;
use axum::response::Response;
use hoplet_domain::{DeliveryId, Refusal, Role, User, WebhookId};
use hoplet_service::{Delivery, Error, Paged, Result, Webhook, WebhookChanges, WebhookEvent};
use hoplet_web::{Field, Fields, Form};

use crate::context::{Context, FormOutcome, unknown_action};
use crate::typed::{self, write_flag};

#[derive(Template)]
#[template(path = "settings/webhooks.html")]
struct Webhooks<'a> {
    cx: &'a Context,
    form: Form<'a>,
    webhooks: Vec<Webhook>,
    members: Vec<(User, Role)>,
}

#[derive(Template)]
#[template(path = "settings/webhook.html")]
struct Editor<'a> {
    cx: &'a Context,
    form: Form<'a>,
    webhook: Webhook,
    deliveries: Paged<Delivery>,
    /// The one that `delivery` names, with its body.
    opened: Option<Delivery>,
}

pub(crate) async fn show(cx: &Context) -> Result<Response> {
    let usual = WebhookEvent::about_links();
    let form = cx.form(
        "create",
        usual.map(|event| ("events", event.as_str())).collect(),
    );
    let webhooks = cx.app().webhooks.list(cx.actor()).await?;
    cx.show(&Webhooks {
        cx,
        form,
        webhooks,
        members: cx.app().accounts.members(cx.actor()).await?,
    })
}

pub(crate) async fn create(cx: &Context) -> Result<FormOutcome> {
    let webhook = cx
        .app()
        .webhooks
        .create(cx.actor(), changes(cx, true))
        .await?;
    Ok(FormOutcome::Reveal {
        message: "new-webhook",
        secret: webhook.secret,
        remarks: Vec::new(),
    })
}

pub(crate) async fn show_one(cx: &Context) -> Result<Response> {
    let app = cx.app();
    let id = asked_id(cx);
    let webhook = app
        .webhooks
        .list(cx.actor())
        .await?
        .into_iter()
        .find(|webhook| webhook.id == id);
    let webhook = webhook.ok_or(Error::NotFound(Refusal::WebhookNotFound))?;
    let mut values: Fields = webhook
        .events
        .iter()
        .map(|event| ("events", event.as_str()))
        .collect();
    values.add("url", &webhook.url);
    values.add("enabled", write_flag(webhook.is_enabled));
    let opened = match cx.query.get("delivery").parse() {
        Ok(delivery) => Some(
            app.webhooks
                .delivery(cx.actor(), id, DeliveryId(delivery))
                .await?,
        ),
        Err(_) => None,
    };
    let deliveries = app
        .webhooks
        .deliveries(cx.actor(), id, &cx.paging())
        .await?;
    cx.show(&Editor {
        cx,
        form: cx.form("save", values),
        webhook,
        deliveries,
        opened,
    })
}

pub(crate) async fn act(cx: &Context) -> Result<FormOutcome> {
    let app = cx.app();
    let actor = cx.actor();
    let id = asked_id(cx);
    match cx.action() {
        "save" => app
            .webhooks
            .edit(actor, id, changes(cx, cx.sent.has("enabled")))
            .await
            .map(|_| cx.back("saved")),
        "take-over" => {
            let enabled = WebhookChanges {
                enabled: Some(true),
                ..WebhookChanges::default()
            };
            app.webhooks
                .edit(actor, id, enabled)
                .await
                .map(|_| cx.back("saved"))
        }
        "replay" => app
            .webhooks
            .replay_delivery(actor, id, DeliveryId(cx.id()))
            .await
            .map(|_| cx.back("replayed")),
        "rotate-secret" => Ok(FormOutcome::Reveal {
            message: "rotated-webhook-secret",
            secret: app.webhooks.rotate_secret(actor, id).await?.secret,
            remarks: Vec::new(),
        }),
        "remove" => {
            app.webhooks.delete(actor, id).await?;
            Ok(FormOutcome::Go(
                cx.to("settings/webhooks").with("done", "removed"),
            ))
        }
        _ => unknown_action(),
    }
}

impl Webhooks<'_> {
    /// `None` if they are no member.
    fn owner_of(&self, webhook: &Webhook) -> Option<String> {
        let (user, _) = self
            .members
            .iter()
            .find(|(user, _)| user.id == webhook.owner)?;
        Some(self.cx.who(user.email.as_ref()))
    }
}

fn asked_id(cx: &Context) -> WebhookId {
    WebhookId(cx.query.get("webhook").parse().unwrap_or_default())
}

fn changes(cx: &Context, is_enabled: bool) -> WebhookChanges {
    let url = typed::url(&cx.sent, "url").unwrap_or_default();
    let events = typed::list(&cx.sent, "events");
    WebhookChanges {
        url: Some(url),
        events: Some(events),
        enabled: Some(is_enabled),
    }
}

fn events_field(form: &Form<'_>) -> Field {
    let choices = WebhookEvent::ALL
        .iter()
        .map(|event| (event.as_str().into(), event.as_str().into()));
    form.field("events")
        .choices(choices.collect())
        .kind("checkboxes")
}

/// Returns the class of the delivery's badge, and the name of its state.
fn state_of(delivery: &Delivery) -> (&'static str, &'static str) {
    match delivery.due_at {
        Some(_) => ("caution", "waiting"),
        None if delivery.has_succeeded() => ("good", "delivered"),
        None => ("alarm", "failed"),
    }
}

fn indented(json: &str) -> String {
    jsonxf::pretty_print(json).unwrap_or_else(|_| json.into())
}
