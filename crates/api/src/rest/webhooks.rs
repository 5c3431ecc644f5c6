//! Webhooks.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::WebhookId;
use hoplet_service::{Webhook, WebhookChanges};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::parameters::IdPath;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CreateWebhookRequest {
    #[schema(example = "https://example.com/hook")]
    url: String,
    /// Of `link.created`, `link.updated`, `link.deleted`, `link.restored`, `link.expired`, `link.broken`,
    /// `link.recovered` and `clicks.recorded`. The default is all but the last.
    events: Option<Vec<String>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct EditWebhookRequest {
    url: Option<String>,
    events: Option<Vec<String>>,
    /// While it is not, events are not kept for it.
    enabled: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Webhook)]
pub struct WebhookResponse {
    id: String,
    url: String,
    events: Vec<&'static str>,
    enabled: bool,
    /// The user who made it, or last enabled it or changed its URL.
    owner_id: String,
    /// It was paused when that user stopped being an owner. Whoever enables it takes it over.
    needs_owner: bool,
    /// For verifying signatures. It is shown only when the webhook is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = WebhookList)]
pub struct WebhookListResponse {
    webhooks: Vec<WebhookResponse>,
}

/// List the workspace's webhooks
#[utoipa::path(get, path = "/api/webhooks", tag = "Webhooks", responses(
    (status = 200, description = "The webhooks.", body = WebhookListResponse),
))]
pub(super) async fn list_webhooks(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<WebhookListResponse>, Problem> {
    Ok(Json(state.service().webhooks(&actor).await?.into()))
}

/// Add a webhook
#[utoipa::path(post, path = "/api/webhooks", tag = "Webhooks", request_body = CreateWebhookRequest, responses(
    (status = 201, description = "The webhook, with its secret.", body = WebhookResponse),
    (status = 409, description = "The workspace has 20 already."),
))]
pub(super) async fn create_webhook(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(CreateWebhookRequest { url, events }): Sent<CreateWebhookRequest>,
) -> Result<(StatusCode, Json<WebhookResponse>), Problem> {
    let webhook = state
        .service()
        .create_webhook(
            &actor,
            WebhookChanges {
                url: Some(url),
                events,
                enabled: None,
            },
        )
        .await?;
    Ok((
        StatusCode::CREATED,
        Json(WebhookResponse::with_secret(webhook)),
    ))
}

/// Edit, disable or enable a webhook
#[utoipa::path(patch, path = "/api/webhooks/{id}", tag = "Webhooks", params(IdPath), request_body = EditWebhookRequest, responses(
    (status = 200, description = "The webhook.", body = WebhookResponse),
    (status = 404, description = "There is no such webhook."),
))]
pub(super) async fn edit_webhook(
    State(state): State<AppState>,
    Caller(actor): Caller,
    path: IdPath,
    Sent(EditWebhookRequest {
        url,
        events,
        enabled,
    }): Sent<EditWebhookRequest>,
) -> Result<Json<WebhookResponse>, Problem> {
    Ok(Json(
        state
            .service()
            .edit_webhook(
                &actor,
                WebhookId(path.id),
                WebhookChanges {
                    url,
                    events,
                    enabled,
                },
            )
            .await?
            .into(),
    ))
}

/// Delete a webhook
#[utoipa::path(delete, path = "/api/webhooks/{id}", tag = "Webhooks", params(IdPath), responses(
    (status = 204, description = "Deleted. Nothing more is sent."),
    (status = 404, description = "There is no such webhook."),
))]
pub(super) async fn delete_webhook(
    State(state): State<AppState>,
    Caller(actor): Caller,
    path: IdPath,
) -> Result<StatusCode, Problem> {
    state
        .service()
        .delete_webhook(&actor, WebhookId(path.id))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

impl WebhookResponse {
    pub fn with_secret(webhook: Webhook) -> Self {
        Self {
            secret: Some(webhook.secret.clone()),
            ..webhook.into()
        }
    }
}

impl From<Webhook> for WebhookResponse {
    fn from(webhook: Webhook) -> Self {
        Self {
            id: webhook.id.0.to_string(),
            url: webhook.url,
            events: webhook.events.iter().map(|event| event.as_str()).collect(),
            enabled: webhook.is_enabled,
            owner_id: webhook.owner.0.to_string(),
            needs_owner: webhook.needs_owner,
            secret: None,
            created_at: webhook.created_at,
        }
    }
}

impl From<Vec<Webhook>> for WebhookListResponse {
    fn from(webhooks: Vec<Webhook>) -> Self {
        Self {
            webhooks: webhooks.into_iter().map(Into::into).collect(),
        }
    }
}
