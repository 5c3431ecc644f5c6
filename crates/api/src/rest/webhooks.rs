//! Webhooks.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    CreateWebhookRequest, EditWebhookRequest, WebhookListResponse, WebhookResponse,
};
use hoplet_domain::WebhookId;
use hoplet_service::{DisabledBecause, Webhook, WebhookChanges};
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::IdPath;

/// List the workspace's webhooks
#[utoipa::path(get, path = "/api/webhooks", tag = "Webhooks", responses(
    (status = 200, description = "The webhooks.", body = WebhookListResponse),
))]
pub(super) async fn list_webhooks(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<WebhookListResponse>, Problem> {
    Ok(Json(webhook_list_response(
        state.app().webhooks.list(&actor).await?,
    )))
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
        .app()
        .webhooks
        .create(
            &actor,
            WebhookChanges {
                url: Some(url),
                events,
                enabled: None,
            },
        )
        .await?;
    Ok((StatusCode::CREATED, Json(new_webhook_response(webhook))))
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
    Ok(Json(webhook_response(
        state
            .app()
            .webhooks
            .edit(
                &actor,
                WebhookId(path.id),
                WebhookChanges {
                    url,
                    events,
                    enabled,
                },
            )
            .await?,
    )))
}

/// Replace a webhook's secret
///
/// For 24 hours, each delivery is signed with the old secret too.
#[utoipa::path(post, path = "/api/webhooks/{id}/rotate-secret", tag = "Webhooks", params(IdPath), responses(
    (status = 200, description = "The webhook, with its new secret.", body = WebhookResponse),
    (status = 404, description = "There is no such webhook."),
))]
pub(super) async fn rotate_webhook_secret(
    State(state): State<AppState>,
    Caller(actor): Caller,
    path: IdPath,
) -> Result<Json<WebhookResponse>, Problem> {
    let webhook = state
        .app()
        .webhooks
        .rotate_secret(&actor, WebhookId(path.id))
        .await?;
    Ok(Json(new_webhook_response(webhook)))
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
        .app()
        .webhooks
        .delete(&actor, WebhookId(path.id))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub fn new_webhook_response(webhook: Webhook) -> WebhookResponse {
    WebhookResponse {
        secret: Some(webhook.secret.clone()),
        ..webhook_response(webhook)
    }
}

pub fn webhook_response(webhook: Webhook) -> WebhookResponse {
    WebhookResponse {
        id: webhook.id.0.to_string(),
        url: webhook.url,
        events: webhook.events.iter().map(|event| event.as_str()).collect(),
        enabled: webhook.is_enabled,
        owner_id: webhook.owner.0.to_string(),
        needs_owner: webhook.needs_owner,
        disabled_because: webhook.disabled_because.map(DisabledBecause::as_str),
        failing_since: webhook.failure.as_ref().map(|failure| failure.since),
        last_error: webhook.failure.map(|failure| failure.last_error),
        secret: None,
        created_at: webhook.created_at,
    }
}

pub fn webhook_list_response(webhooks: Vec<Webhook>) -> WebhookListResponse {
    WebhookListResponse {
        webhooks: webhooks.into_iter().map(webhook_response).collect(),
    }
}
