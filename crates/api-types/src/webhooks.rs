//! Webhooks.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateWebhookRequest {
    #[schema(example = "https://example.com/hook")]
    pub url: String,
    /// Of `link.created`, `link.updated`, `link.deleted`, `link.restored`, `link.expired`, `link.broken`,
    /// `link.recovered`, `clicks.recorded` and `conversion.created`. The default is those about links.
    pub events: Option<Vec<String>>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct EditWebhookRequest {
    pub url: Option<String>,
    pub events: Option<Vec<String>>,
    /// While it is not, events are not kept for it.
    pub enabled: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Webhook)]
pub struct WebhookResponse {
    pub id: String,
    pub url: String,
    pub events: Vec<&'static str>,
    pub enabled: bool,
    /// The user who made it, or last enabled it or changed its URL.
    pub owner_id: String,
    /// It was paused when that user stopped being an owner. Whoever enables it takes it over.
    pub needs_owner: bool,
    /// `request` if someone turned it off, `gone` if the receiver answered 410, and else null.
    pub disabled_because: Option<&'static str>,
    /// Every attempt since this time has failed. Null if the latest succeeded.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub failing_since: Option<Timestamp>,
    /// What went wrong in the latest attempt.
    pub last_error: Option<String>,
    /// For verifying signatures. It is shown only when the webhook is made, and when the secret is rotated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[schema(as = WebhookList)]
pub struct WebhookListResponse {
    pub webhooks: Vec<WebhookResponse>,
}
