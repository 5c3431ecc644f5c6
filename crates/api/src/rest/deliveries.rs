//! A webhook's log.

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use hoplet_api_types::{AttemptResponse, DeliveryListResponse, DeliveryResponse, PageQuery};
use hoplet_domain::{DeliveryId, WebhookId};
use hoplet_service::{Delivery, Paged};
use hoplet_web::{AppState, Caller, Problem};

use super::parameters::{IdPath, Query};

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
    Ok(Json(delivery_list_response(
        state
            .app()
            .webhooks
            .deliveries(&actor, WebhookId(path.id), &page.into())
            .await?,
    )))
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
    Ok(Json(delivery_response(
        state
            .app()
            .webhooks
            .delivery(&actor, webhook, delivery)
            .await?,
    )))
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
        Json(delivery_response(
            state
                .app()
                .webhooks
                .replay_delivery(&actor, webhook, delivery)
                .await?,
        )),
    ))
}

/// No row has the id 0.
fn parse(ids: Ids) -> (WebhookId, DeliveryId) {
    let (webhook, delivery) = ids.map(|path| path.0).unwrap_or_default();
    (WebhookId(webhook), DeliveryId(delivery))
}

pub fn delivery_response(delivery: Delivery) -> DeliveryResponse {
    let state = match delivery.due_at {
        Some(_) => "pending",
        None if delivery.has_succeeded() => "delivered",
        None => "failed",
    };
    let attempts = delivery.attempts.into_iter().rev();
    DeliveryResponse {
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

pub fn delivery_list_response(page: Paged<Delivery>) -> DeliveryListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(delivery_response);
    DeliveryListResponse {
        deliveries: entries,
        next_cursor,
    }
}
