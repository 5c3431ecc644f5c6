//! Signing up, in and out, and one's own account.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use hoplet_api_types::{
    ChangePasswordRequest, MeResponse, ResetPasswordRequest, SessionResponse, SignInRequest,
    SignUpRequest,
};
use hoplet_domain::Password;
use hoplet_service::Session;
use hoplet_web::{Anyone, AppState, Caller, Problem, Sent, SentBy};

use crate::key_response;

type NewSession = Result<(StatusCode, Json<SessionResponse>), Problem>;

/// Sign in
#[utoipa::path(post, path = "/api/sessions", tag = "Account", security(()), request_body = SignInRequest, responses(
    (status = 201, description = "A session, for 30 days.", body = SessionResponse),
    (status = 401, description = "The address or the password is wrong."),
    (status = 403, description = "The account is disabled."),
))]
pub(super) async fn sign_in(
    State(state): State<AppState>,
    Anyone(requester): Anyone,
    Sent(request): Sent<SignInRequest>,
) -> NewSession {
    let password = Password::new(&request.password);
    created(
        state
            .app()
            .accounts
            .sign_in(&request.email, password, requester, None)
            .await?,
    )
}

/// Sign out
#[utoipa::path(delete, path = "/api/sessions/current", tag = "Account", responses(
    (status = 204, description = "The session has ended."),
))]
pub(super) async fn sign_out(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<StatusCode, Problem> {
    state.app().accounts.sign_out(&actor).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sign up
#[utoipa::path(post, path = "/api/users", tag = "Account", security(()), request_body = SignUpRequest, responses(
    (status = 201, description = "The new user's session.", body = SessionResponse),
    (status = 403, description = "Sign-up is closed, or the invitation is for another requester."),
    (status = 409, description = "The address is taken."),
    (status = 410, description = "The invitation has been used or has expired."),
))]
pub(super) async fn sign_up(
    State(state): State<AppState>,
    Anyone(requester): Anyone,
    Sent(request): Sent<SignUpRequest>,
) -> NewSession {
    let SignUpRequest {
        email,
        password,
        invitation,
    } = request;
    created(
        state
            .app()
            .accounts
            .sign_up(
                &email,
                Password::new(&password),
                invitation.as_deref(),
                requester,
            )
            .await?,
    )
}

/// Get the caller's user, workspace and key
#[utoipa::path(get, path = "/api/me", tag = "Account", responses(
    (status = 200, description = "Who is calling.", body = MeResponse),
))]
pub(super) async fn get_me(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<Json<MeResponse>, Problem> {
    let identity = state.app().accounts.identify(&actor).await?;
    Ok(Json(MeResponse {
        user: identity.user.into(),
        workspace: (identity.workspace, identity.role).into(),
        key: identity
            .key
            .map(|key| key_response(key, None, state.app().now())),
    }))
}

/// Change the password
///
/// It needs a session, and ends the user's other ones.
#[utoipa::path(post, path = "/api/me/password", tag = "Account", request_body = ChangePasswordRequest, responses(
    (status = 204, description = "Changed."),
))]
pub(super) async fn change_password(
    State(state): State<AppState>,
    Caller(actor): Caller,
    SentBy(requester): SentBy,
    Sent(request): Sent<ChangePasswordRequest>,
) -> Result<StatusCode, Problem> {
    let [current, new] =
        [request.current_password, request.password].map(|typed| Password::new(&typed));
    state
        .app()
        .accounts
        .change_password(&actor, current, new, requester)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Set a password with a reset link's token
#[utoipa::path(post, path = "/api/password-resets", tag = "Account", security(()), request_body = ResetPasswordRequest, responses(
    (status = 201, description = "A session. All of the user's others have ended.", body = SessionResponse),
    (status = 410, description = "The link has been used or has expired."),
))]
pub(super) async fn reset_password(
    State(state): State<AppState>,
    _: Anyone,
    Sent(request): Sent<ResetPasswordRequest>,
) -> NewSession {
    created(
        state
            .app()
            .accounts
            .reset_password(&request.token, Password::new(&request.password))
            .await?,
    )
}

fn created(
    Session {
        token, expires_at, ..
    }: Session,
) -> NewSession {
    Ok((
        StatusCode::CREATED,
        Json(SessionResponse { token, expires_at }),
    ))
}
