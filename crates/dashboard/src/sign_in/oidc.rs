//! The way to the identity provider and back.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::{Refusal, limits};
use hoplet_service::{Error, OidcAnswer};
use hoplet_web::{AppState, Fields, Page, cookies, see_other};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::browser::Browser;
use super::next::{invitation_in, signed_in};

/// A browser drops a larger cookie, and the sign-in with it.
const LONGEST_NEXT_BYTES: usize = 3_500;

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/oidc", get(begin))
        .route("/-/oidc/callback", get(finish))
}

async fn begin(State(state): State<AppState>, _: Browser, sent: Fields) -> Result<Response, Page> {
    let attempt = state.app().accounts.begin_oidc().await?;
    let next = Some(utf8_percent_encode(sent.get("next"), NON_ALPHANUMERIC).to_string());
    let value = format!(
        "{}.{}",
        attempt.secret,
        next.filter(|next| next.len() <= LONGEST_NEXT_BYTES)
            .unwrap_or_default()
    );
    let cookie = cookies::set(
        state.app().public_url(),
        cookies::OIDC_ATTEMPT,
        &value,
        limits::OIDC_ATTEMPT_LIFETIME,
    );
    Ok(([cookie], see_other(attempt.url)).into_response())
}

async fn finish(
    State(state): State<AppState>,
    browser: Browser,
    headers: HeaderMap,
    sent: Fields,
) -> Result<Response, Page> {
    let refuse = |refusal| Page::from(Error::Forbidden(refusal));
    let attempt =
        cookies::read(&headers, cookies::OIDC_ATTEMPT).and_then(|value| value.split_once('.'));
    let (secret, next) = attempt.ok_or_else(|| refuse(Refusal::SignInNotStarted))?;
    let next = percent_decode_str(next).decode_utf8_lossy();
    let answer = OidcAnswer {
        state: sent.get("state"),
        code: sent.get("code"),
        error: sent.get("error"),
        error_description: sent.get("error_description"),
    };
    let invitation = invitation_in(&state, &next);
    let session = state
        .app()
        .accounts
        .finish_oidc(
            secret,
            answer,
            browser.actor.as_ref(),
            invitation,
            &browser.client,
        )
        .await?;
    let forget = cookies::set(
        state.app().public_url(),
        cookies::OIDC_ATTEMPT,
        "",
        Duration::ZERO,
    );
    Ok((AppendHeaders([forget]), signed_in(&state, session, &next)).into_response())
}
