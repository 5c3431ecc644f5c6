//! Signing in, up and out.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use hoplet_web::{AppState, Fields, Form, Page, cookies, see_other, with_query};

use super::browser::Browser;
use super::fields::{account_fields, email_field};
use super::next::{next_url, signed_in};
use super::steps::take_step;
use super::two_factor::two_factor_url;

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/sign-in", get(sign_in).post(sign_in))
        .route("/-/sign-up", get(sign_up).post(sign_up))
        .route("/-/sign-out", post(sign_out))
}

async fn sign_in(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let app = state.app();
    let next = sent.get("next");
    if !sent.is_posted && !sent.has("switch") {
        if let Some(actor) = browser.actor {
            return Ok(see_other(next_url(&state, &actor, next).await?));
        }
        if browser.must_enrol {
            return Ok(see_other(two_factor_url(&state, next)));
        }
    }
    let onward = |page| with_query(format!("{}/-/{page}", app.public_url()), &[("next", next)]);
    let fields = |form: &Form<'_>| {
        vec![
            email_field(form),
            form.field("password").password("current-password"),
        ]
    };
    let page = Page::asking("sign-in", "sign-in", &sent, fields)
        .link(
            "forgot-password",
            app.kernel
                .sends_mail()
                .then(|| format!("{}/-/forgot-password", app.public_url())),
        )
        .link("use-oidc", app.accounts.has_oidc().then(|| onward("oidc")))
        .link(
            "sign-up",
            app.accounts.is_sign_up_open().then(|| onward("sign-up")),
        );
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = take_step(&state, &sent, &browser.client, page).await?;
    Ok(signed_in(&state, session, next))
}

async fn sign_up(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    if !state.app().accounts.is_sign_up_open() {
        return Err(Page::new(StatusCode::FORBIDDEN, "sign-up-closed"));
    }
    let page = Page::asking("sign-up", "create-account", &sent, account_fields);
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = state
        .app()
        .accounts
        .sign_up(sent.get("email"), sent.password(), None, &browser.client)
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        sent.get("next"),
    ))
}

async fn sign_out(
    State(state): State<AppState>,
    browser: Browser,
    _from_our_page: Fields,
) -> Result<Response, Page> {
    if let Some(actor) = browser.actor {
        state.app().accounts.sign_out(&actor).await?;
    }
    let site = state.app().public_url();
    let sign_in = format!("{}/-/sign-in", site.base_path());
    Ok((
        [cookies::set(site, cookies::SESSION, "", Duration::ZERO)],
        see_other(sign_in),
    )
        .into_response())
}
