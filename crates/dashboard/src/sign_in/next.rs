//! Where a browser goes once it has signed in.

use axum::http::HeaderName;
use axum::response::{AppendHeaders, IntoResponse, Response};
use hoplet_domain::{PublicUrl, limits};
use hoplet_service::{Actor, Error, Session, confirmation_url, invitation_url};
use hoplet_web::{AppState, cookies, see_other, with_query};

/// The browser goes by way of the sign-in page, which knows where `next` may lead.
pub(super) fn signed_in(state: &AppState, session: Session, next: &str) -> Response {
    let site = state.app().public_url();
    let cookies = session_cookies(site, &session);
    (
        AppendHeaders(cookies),
        see_other(with_query(
            format!("{}/-/sign-in", site.base_path()),
            &[("next", next)],
        )),
    )
        .into_response()
}

pub(super) fn session_cookies(site: &PublicUrl, session: &Session) -> [(HeaderName, String); 2] {
    [
        cookies::set(
            site,
            cookies::SESSION,
            &session.token,
            limits::SESSION_LIFETIME,
        ),
        cookies::set(
            site,
            cookies::KNOWN_BROWSER,
            &session.browser_token,
            limits::KNOWN_BROWSER_LIFETIME,
        ),
    ]
}

/// It leads only to an invitation, a confirmation, a short link from here, or the dashboard.
pub(super) async fn next_url(state: &AppState, actor: &Actor, next: &str) -> Result<String, Error> {
    let dashboard = dashboard(state);
    if next.starts_with(&confirmation_url(state.app().public_url(), "")) {
        return Ok(next.into());
    }
    let address = match (invitation_in(state, next), next.strip_prefix(&dashboard)) {
        // Signing in through the identity provider may have taken it up.
        (Some(token), _) => state
            .app()
            .accounts
            .invitation_for(token, None)
            .await
            .is_ok()
            .then(|| next.into()),
        (_, Some(rest)) => is_within_dashboard(rest).then(|| next.into()),
        _ => state.app().accounts.return_url(actor, next).await?,
    };
    Ok(address.unwrap_or(dashboard))
}

pub(super) fn dashboard(state: &AppState) -> String {
    format!("{}/app", state.app().public_url().base_path())
}

pub(super) fn invitation_in<'a>(state: &AppState, next: &'a str) -> Option<&'a str> {
    next.strip_prefix(&invitation_url(state.app().public_url(), ""))
}

/// Without dots and escapes in its path, it cannot climb out.
fn is_within_dashboard(rest: &str) -> bool {
    let path = rest.split('?').next().unwrap_or_default();
    rest.starts_with(['/', '?'])
        && path
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/-".contains(&byte))
}
