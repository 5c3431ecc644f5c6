//! API keys.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::KeyId;
use hoplet_service::{ApiKey, KeyDraft};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::link_request::present_time;
use super::parameters::IdPath;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct CreateKeyRequest {
    name: String,
    /// Some of `links:read`, `links:write`, `stats:read`, `workspace:read`, `workspace:write`, `metrics`
    /// and `admin`. Null is all of the user's rights.
    scopes: Option<Vec<String>>,
    /// How many links the key may make in a calendar month, in UTC.
    #[schema(value_type = Option<u64>)]
    quota: Option<i64>,
    #[serde(default, deserialize_with = "present_time")]
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Option<Timestamp>>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Key)]
pub struct KeyResponse {
    id: String,
    name: String,
    /// Present only when the key has just been made.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    /// The start of the token.
    hint: String,
    user_id: String,
    scopes: Option<Vec<&'static str>>,
    quota: Option<u64>,
    links_this_month: u64,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
    /// A use on another node shows within 30 seconds.
    #[schema(value_type = Option<String>, format = DateTime)]
    last_used_at: Option<Timestamp>,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = KeyList)]
pub struct KeyListResponse {
    keys: Vec<KeyResponse>,
}

/// List keys
///
/// An owner sees all of the workspace's, and anyone else their own.
#[utoipa::path(get, path = "/api/keys", tag = "Keys", responses((status = 200, description = "The keys.", body = KeyListResponse)))]
pub(super) async fn list_keys(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<KeyListResponse>, Problem> {
    Ok(Json(KeyListResponse::new(
        state.service().keys(&actor).await?,
        state.service().now(),
    )))
}

/// Create a key
///
/// It needs a session, or a key without scopes, quota and expiry.
#[utoipa::path(post, path = "/api/keys", tag = "Keys", request_body = CreateKeyRequest, responses(
    (status = 201, description = "The key, with a token that cannot be shown again.", body = KeyResponse),
))]
pub(super) async fn create_key(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<CreateKeyRequest>,
) -> Result<(StatusCode, Json<KeyResponse>), Problem> {
    let CreateKeyRequest {
        name,
        scopes,
        quota,
        expires_at,
    } = request;
    let new = state
        .service()
        .create_key(
            &actor,
            KeyDraft {
                name,
                scopes,
                quota,
                expires_at: expires_at.flatten(),
            },
        )
        .await?;
    Ok((
        StatusCode::CREATED,
        Json(KeyResponse::new(
            new.key,
            Some(new.token),
            state.service().now(),
        )),
    ))
}

/// Revoke a key
///
/// It holds within a second on every node. Any key may revoke itself.
#[utoipa::path(delete, path = "/api/keys/{id}", tag = "Keys", params(IdPath), responses(
    (status = 204, description = "Revoked."),
    (status = 404, description = "There is no such key that the caller can see."),
))]
pub(super) async fn revoke_key(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
) -> Result<StatusCode, Problem> {
    state.service().revoke_key(&actor, KeyId(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

impl KeyResponse {
    pub fn new(key: ApiKey, token: Option<String>, now: Timestamp) -> Self {
        Self {
            id: key.id.0.to_string(),
            name: key.name,
            token,
            hint: key.hint,
            user_id: key.user.0.to_string(),
            scopes: key
                .scopes
                .map(|scopes| scopes.into_iter().map(|scope| scope.as_str()).collect()),
            quota: key.quota,
            links_this_month: key.usage.links_at(now),
            expires_at: key.expires_at,
            last_used_at: key.last_used_at,
            created_at: key.created_at,
        }
    }
}

impl KeyListResponse {
    pub fn new(keys: Vec<ApiKey>, now: Timestamp) -> Self {
        Self {
            keys: keys
                .into_iter()
                .map(|key| KeyResponse::new(key, None, now))
                .collect(),
        }
    }
}
