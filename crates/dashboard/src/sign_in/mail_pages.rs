//! The pages that need mail: asking for a reset link, and confirming an address.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_web::{AppState, Fields, Page, see_other, with_query};

use super::browser::Browser;
use super::fields::email_field;
use super::next::dashboard;

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/forgot-password", get(request_reset).post(request_reset))
        .route("/-/confirm", get(confirm_address).post(confirm_address))
}

async fn request_reset(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Page, Page> {
    let app = state.app();
    let sign_in = Some(format!("{}/-/sign-in", app.public_url()));
    if !app.kernel.sends_mail() {
        return Err(Page::new(StatusCode::NOT_FOUND, "ask-for-reset").link("sign-in", sign_in));
    }
    let page = Page::asking("forgot-password", "mail-me-a-link", &sent, |form| {
        vec![email_field(form)]
    })
    .link("sign-in", sign_in.clone());
    if !sent.is_posted {
        return Ok(page);
    }
    let email = sent.get("email");
    let requested = app.accounts.request_reset(email, &browser.client).await;
    requested.map_err(|error| page.refusing(error))?;
    let page = Page::new(StatusCode::OK, "reset-requested").value("email", email.trim());
    Ok(page.link("sign-in", sign_in))
}

async fn confirm_address(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let app = state.app();
    let token = sent.get("token");
    let here = with_query(
        format!("{}/-/confirm", app.public_url()),
        &[("token", token)],
    );
    let sign_in = with_query(
        format!("{}/-/sign-in", app.public_url()),
        &[("next", &here), ("switch", "1")],
    );
    let Some(actor) = browser.actor else {
        return Ok(see_other(sign_in));
    };
    let page = Page::asking("confirm-address", "confirm-my-address", &sent, |_| {
        Vec::new()
    })
    .link("switch-account", Some(sign_in));
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let confirmed = app.accounts.confirm_address(&actor, token).await;
    confirmed.map_err(|error| page.refusing(error))?;
    let page = Page::new(StatusCode::OK, "address-confirmed");
    Ok(page
        .button("go-to-links", dashboard(&state))
        .into_response())
}
