//! A webhook's log.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use hoplet_domain::{DeliveryId, WebhookId};
use hoplet_service::{Delivery, Paged};
use hoplet_web::{AppState, Caller, Problem};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::parameters::{IdPath, PageQuery, Query};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Delivery)]
pub struct DeliveryResponse {
    /// The receiver gets it in `webhook-id`, after `msg_`.
    id: String,
    event: String,
    /// `pending`, `delivered` or `failed`.
    state: &'static str,
    #[schema(value_type = Option<String>, format = DateTime)]
    next_attempt_at: Option<Timestamp>,
    /// The last 20, the newest first.
    attempts: Vec<AttemptResponse>,
    /// What is sent. It is left out of a list.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    body: Option<Value>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Attempt)]
struct AttemptResponse {
    #[schema(value_type = String, format = DateTime)]
    time: Timestamp,
    /// Null if there was no answer.
    status: Option<u16>,
    /// Null on success.
    error: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = DeliveryList)]
pub struct DeliveryListResponse {
    /// Those of the last seven days, the newest first.
    deliveries: Vec<DeliveryResponse>,
    next_cursor: Option<String>,
}

type Ids = Result<Path<(i64, i64)>, PathRejection>;

/// List a webhook's deliveries
#[utoipa::path(get, path = "/api/webhooks/{id}/deliveries", tag = "Webhooks", params(IdPath, PageQuery), responses(
    (status = 200, description = "One page.", body = DeliveryListResponse),
    (status = 404, description = "There is no such webhook."),
))]
pub(super) async fn list_deliveries(
    State(state): State<AppState>,
    Caller(actor): Caller,
    path: IdPath,
    page: Query<PageQuery>,
) -> Result<Json<DeliveryListResponse>, Problem> {
    Ok(Json(
        state
            .service()
            .deliveries(&actor, WebhookId(path.id), &page.into())
            .await?
            .into(),
    ))
}

/// Get a delivery, with its body
#[utoipa::path(get, path = "/api/webhooks/{id}/deliveries/{delivery}", tag = "Webhooks",
    params(IdPath, ("delivery" = String, Path)),
    responses(
        (status = 200, description = "The delivery.", body = DeliveryResponse),
        (status = 404, description = "There is no such webhook or delivery."),
    ),
)]
pub(super) async fn get_delivery(
    State(state): State<AppState>,
    Caller(actor): Caller,
    ids: Ids,
) -> Result<Json<DeliveryResponse>, Problem> {
    let (webhook, delivery) = parse(ids);
    Ok(Json(
        state
            .service()
            .delivery(&actor, webhook, delivery)
            .await?
            .into(),
    ))
}

/// Send a delivery again
#[utoipa::path(post, path = "/api/webhooks/{id}/deliveries/{delivery}/replay", tag = "Webhooks",
    params(IdPath, ("delivery" = String, Path)),
    responses(
        (status = 202, description = "It is pending again, under the same id.", body = DeliveryResponse),
        (status = 404, description = "There is no such webhook or delivery."),
        (status = 409, description = "The webhook is disabled."),
    ),
)]
pub(super) async fn replay_delivery(
    State(state): State<AppState>,
    Caller(actor): Caller,
    ids: Ids,
) -> Result<(StatusCode, Json<DeliveryResponse>), Problem> {
    let (webhook, delivery) = parse(ids);
    Ok((
        StatusCode::ACCEPTED,
        Json(
            state
                .service()
                .replay_delivery(&actor, webhook, delivery)
                .await?
                .into(),
        ),
    ))
}

/// No row has the id 0.
fn parse(ids: Ids) -> (WebhookId, DeliveryId) {
    let (webhook, delivery) = ids.map(|path| path.0).unwrap_or_default();
    (WebhookId(webhook), DeliveryId(delivery))
}

impl From<Delivery> for DeliveryResponse {
    fn from(delivery: Delivery) -> Self {
        let state = match delivery.due_at {
            Some(_) => "pending",
            None if delivery.has_succeeded() => "delivered",
            None => "failed",
        };
        let attempts = delivery.attempts.into_iter().rev();
        Self {
            id: delivery.id.0.to_string(),
            event: delivery.event,
            state,
            next_attempt_at: delivery.due_at,
            attempts: attempts
                .map(|attempt| AttemptResponse {
                    time: attempt.at,
                    status: attempt.status,
                    error: attempt.error,
                })
                .collect(),
            body: serde_json::from_str(&delivery.body).ok(),
            created_at: delivery.created_at,
        }
    }
}

impl From<Paged<Delivery>> for DeliveryListResponse {
    fn from(page: Paged<Delivery>) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(Into::into);
        Self {
            deliveries: entries,
            next_cursor,
        }
    }
}
