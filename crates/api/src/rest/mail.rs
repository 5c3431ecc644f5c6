//! What users ask to be mailed.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use hoplet_api_types::{ConfirmAddressRequest, ForgotPasswordRequest, MailChoices};
use hoplet_web::{Anyone, AppState, Caller, Problem, Sent, sign_in_client};

/// Ask for a reset link by mail
#[utoipa::path(post, path = "/api/password-reset-requests", tag = "Account", security(()), request_body = ForgotPasswordRequest, responses(
    (status = 202, description = "If the address has an account, a link is mailed there."),
    (status = 409, description = "The server sends no mail."),
))]
pub(super) async fn request_reset(
    State(state): State<AppState>,
    Anyone(requester): Anyone,
    headers: HeaderMap,
    Sent(request): Sent<ForgotPasswordRequest>,
) -> Result<StatusCode, Problem> {
    let client = sign_in_client(&headers, requester);
    state
        .app()
        .accounts
        .request_reset(&request.email, &client)
        .await?;
    Ok(StatusCode::ACCEPTED)
}

/// Ask for a link that confirms the caller's address
///
/// It needs a session.
#[utoipa::path(post, path = "/api/me/address/request-confirmation", tag = "Account", responses(
    (status = 202, description = "A link is mailed, unless the address is verified already."),
    (status = 409, description = "The server sends no mail, or has sent enough of these today."),
))]
pub(super) async fn request_confirmation(
    State(state): State<AppState>,
    Caller(actor): Caller,
) -> Result<StatusCode, Problem> {
    state.app().accounts.request_confirmation(&actor).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Confirm the caller's address
///
/// It needs a session of the user who got the token.
#[utoipa::path(post, path = "/api/me/address/confirm", tag = "Account", request_body = ConfirmAddressRequest, responses(
    (status = 204, description = "The address is verified."),
    (status = 410, description = "The link has expired."),
))]
pub(super) async fn confirm_address(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(request): Sent<ConfirmAddressRequest>,
) -> Result<StatusCode, Problem> {
    state
        .app()
        .accounts
        .confirm_address(&actor, &request.token)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Choose which mails the caller gets
///
/// It needs a session. A field that is left out stays as it is.
#[utoipa::path(patch, path = "/api/me/mail", tag = "Account", request_body = MailChoices, responses(
    (status = 200, description = "Both choices.", body = MailChoices),
    (status = 409, description = "The server sends no mail."),
))]
pub(super) async fn choose_mails(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Sent(MailChoices { digest, notices }): Sent<MailChoices>,
) -> Result<Json<MailChoices>, Problem> {
    let user = state
        .app()
        .accounts
        .choose_mails(&actor, digest, notices)
        .await?;
    Ok(Json(MailChoices {
        digest: Some(user.digest_due_at.is_some()),
        notices: Some(!user.mail_preferences.mutes_notices),
    }))
}
