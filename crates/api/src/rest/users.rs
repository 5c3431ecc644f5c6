//! What administrators do with users.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    CreateUserRequest, EditUserRequest, PageQuery, ResetResponse, UserListResponse, UserResponse,
};
use hoplet_domain::{User, UserId};
use hoplet_service::{Account, Paged, PasswordReset, UserChanges};
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::{IdPath, Query};

/// List users
#[utoipa::path(get, path = "/api/admin/users", tag = "Administration", params(PageQuery), responses(
    (status = 200, description = "One page.", body = UserListResponse),
))]
pub(super) async fn list_users(
    State(state): State<AppState>,
    Caller(actor): Caller,
    page: Query<PageQuery>,
) -> Result<Json<UserListResponse>, Problem> {
    Ok(Json(user_list_response(
        state.app().accounts.users(&actor, &page.into()).await?,
    )))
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
        .app()
        .accounts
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
        requires_second_factor: request.require_two_factor,
    };
    Ok(Json(
        state
            .app()
            .accounts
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
    let PasswordReset {
        token, expires_at, ..
    } = state
        .app()
        .accounts
        .create_reset(&actor, Account::Id(UserId(id)))
        .await?;
    let url = hoplet_service::reset_url(state.app().public_url(), &token);
    Ok((
        StatusCode::CREATED,
        Json(ResetResponse {
            url,
            token,
            expires_at,
        }),
    ))
}

pub fn user_list_response(page: Paged<User>) -> UserListResponse {
    let Paged {
        entries,
        next_cursor,
    } = page.map(Into::into);
    UserListResponse {
        users: entries,
        next_cursor,
    }
}
