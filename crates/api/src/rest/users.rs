//! What administrators do with users.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_domain::{User, UserId};
use hoplet_service::{Account, Paged, UserChanges};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::parameters::{IdPath, PageQuery, Query};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct CreateUserRequest {
    email: String,
    administrator: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct EditUserRequest {
    administrator: Option<bool>,
    trusted: Option<bool>,
    disabled: Option<bool>,
    /// You vouch that the address is the user's.
    verified: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = User)]
pub struct UserResponse {
    id: String,
    /// Null for the built-in administrator.
    email: Option<String>,
    /// The user's own workspace.
    workspace_id: String,
    administrator: bool,
    /// The links of a user who is not trusted show an interstitial.
    trusted: bool,
    /// The user's keys and sessions are refused. Their links still work.
    disabled: bool,
    /// An address that is not verified opens no private link.
    verified: bool,
    has_password: bool,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = UserList)]
pub struct UserListResponse {
    /// The newest first.
    users: Vec<UserResponse>,
    next_cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Reset)]
pub(super) struct ResetResponse {
    /// The link to pass on.
    url: String,
    token: String,
    #[schema(value_type = String, format = DateTime)]
    expires_at: Timestamp,
}

/// List users
#[utoipa::path(get, path = "/api/admin/users", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = UserListResponse),
))]
pub(super) async fn list_users(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<UserListResponse>, Problem> {
    Ok(Json(
        state.service().users(&actor, &page.into()).await?.into(),
    ))
}

/// Create a user
///
/// They sign in through OpenID Connect, or set a password with a reset link.
#[utoipa::path(post, path = "/api/admin/users", tag = "Administration", request_body = CreateUserRequest, responses(
    (status = 201, description = "The user.", body = UserResponse),
    (status = 409, description = "The address is taken."),
))]
pub(super) async fn create_user(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<CreateUserRequest>,
) -> Result<(StatusCode, Json<UserResponse>), Problem> {
    let user = state
        .service()
        .create_user(
            &actor,
            &request.email,
            request.administrator.unwrap_or_default(),
        )
        .await?;
    Ok((StatusCode::CREATED, Json(user.into())))
}

/// Edit a user
#[utoipa::path(patch, path = "/api/admin/users/{id}", tag = "Administration", params(IdPath), request_body = EditUserRequest, responses(
    (status = 200, description = "The user.", body = UserResponse),
    (status = 404, description = "There is no such user."),
    (status = 409, description = "It would lock out the caller or the built-in administrator."),
))]
pub(super) async fn edit_user(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
    Sent(request): Sent<EditUserRequest>,
) -> Result<Json<UserResponse>, Problem> {
    let changes = UserChanges {
        is_administrator: request.administrator,
        is_trusted: request.trusted,
        is_disabled: request.disabled,
        is_email_verified: request.verified,
    };
    Ok(Json(
        state
            .service()
            .edit_user(&actor, Account::Id(UserId(id)), changes)
            .await?
            .into(),
    ))
}

/// Make a link with which a user sets their password
#[utoipa::path(post, path = "/api/admin/users/{id}/reset", tag = "Administration", params(IdPath), responses(
    (status = 201, description = "A link that works once, for a day.", body = ResetResponse),
    (status = 404, description = "There is no such user."),
))]
pub(super) async fn create_reset(
    State(state): State<AppState>,
    Caller(actor): Caller,
    IdPath { id }: IdPath,
) -> Result<(StatusCode, Json<ResetResponse>), Problem> {
    let (token, expires_at) = state
        .service()
        .create_reset(&actor, Account::Id(UserId(id)))
        .await?;
    let url = hoplet_web::reset_url(state.service().public_url(), &token);
    Ok((
        StatusCode::CREATED,
        Json(ResetResponse {
            url,
            token,
            expires_at,
        }),
    ))
}

impl From<User> for UserResponse {
    fn from(user: User) -> Self {
        Self {
            id: user.id.0.to_string(),
            email: user.email.map(|email| email.to_string()),
            workspace_id: user.home.0.to_string(),
            administrator: user.is_administrator,
            trusted: user.is_trusted,
            disabled: user.is_disabled,
            verified: user.is_email_verified,
            has_password: user.password.is_some(),
            created_at: user.created_at,
        }
    }
}

impl From<Paged<User>> for UserListResponse {
    fn from(page: Paged<User>) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(Into::into);
        Self {
            users: entries,
            next_cursor,
        }
    }
}
