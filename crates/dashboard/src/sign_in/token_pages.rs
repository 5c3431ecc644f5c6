//! The pages that a link with a token opens: an invitation, a reset, and the first set-up.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::Email;
use hoplet_service::{Error, invitation_url};
use hoplet_web::{AppState, Field, Fields, Form, Page, see_other, with_query};

use super::browser::Browser;
use super::fields::{account_fields, code_field, new_password_field};
use super::next::{dashboard, signed_in};

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/invitation", get(take_invitation).post(take_invitation))
        .route("/-/set-up", get(set_up).post(set_up))
        .route("/-/reset", get(reset_password).post(reset_password))
}

async fn take_invitation(
    State(state): State<AppState>,
    browser: Browser,
    mut sent: Fields,
) -> Result<Response, Page> {
    let app = state.app();
    let token = &sent.get("token").to_owned();
    let offer = app
        .accounts
        .invitation_for(token, None)
        .await
        .map_err(|error| dead_end(&state, &browser, error, "spent-invitation"))?;
    let next = invitation_url(app.public_url(), token);
    let onward = |page| {
        with_query(
            format!("{}/-/{page}", app.public_url()),
            &[("next", &next), ("switch", "1")],
        )
    };
    if !sent.is_posted {
        sent.add(
            "email",
            offer.invitation.email.as_ref().map_or("", Email::as_str),
        );
    }
    let message = if offer.inviter.email.is_some() {
        "invitation"
    } else {
        "administrators-invitation"
    };
    let page = match browser.actor {
        Some(_) => Page::asking(message, "join", &sent, |_| Vec::new())
            .link("switch-account", Some(onward("sign-in"))),
        None if offer.needs_account => Page::new(StatusCode::OK, message)
            .remark(Some("invitation-needs-account"))
            .button("sign-in", onward("sign-in"))
            .link("use-oidc", app.accounts.has_oidc().then(|| onward("oidc"))),
        None => Page::asking(message, "create-account", &sent, account_fields)
            .link("have-account", Some(onward("sign-in")))
            .link("use-oidc", app.accounts.has_oidc().then(|| onward("oidc"))),
    };
    let page = page
        .value("workspace", offer.workspace.name)
        .value(
            "inviter",
            offer.inviter.email.as_ref().map_or("", Email::as_str),
        )
        .value("role", offer.invitation.role.as_str());
    let workspace = format!("{}/{}/links", dashboard(&state), offer.workspace.id.0);
    match browser.actor {
        _ if !sent.is_posted => Ok(page.into_response()),
        Some(actor) => {
            app.accounts
                .accept_invitation(&actor, token)
                .await
                .map_err(|error| page.refusing(error))?;
            Ok(see_other(workspace))
        }
        None => {
            let session = app
                .accounts
                .sign_up(
                    sent.get("email"),
                    sent.password(),
                    Some(token),
                    &browser.client,
                )
                .await;
            Ok(signed_in(
                &state,
                session.map_err(|error| page.refusing(error))?,
                &workspace,
            ))
        }
    }
}

async fn set_up(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let app = state.app();
    let token = sent.get("token");
    let sign_in = |error| Page::from(error).link("sign-in", Some(dashboard(&state)));
    app.accounts
        .check_set_up_token(token)
        .await
        .map_err(sign_in)?;
    let page = Page::asking("set-up", "create-account", &sent, account_fields);
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = app
        .accounts
        .set_up(token, sent.get("email"), sent.password(), &browser.client)
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        "",
    ))
}

async fn reset_password(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let user = state.app().accounts.reset_user(sent.get("token")).await;
    let app = state.app();
    let another = app
        .kernel
        .sends_mail()
        .then(|| format!("{}/-/forgot-password", app.public_url()));
    let user = user.map_err(|error| {
        dead_end(&state, &browser, error, "spent-reset").link("mail-me-a-link", another)
    })?;
    let fields: fn(&Form<'_>) -> Vec<Field> = if user.confirmed_second_factor().is_some() {
        |form| vec![new_password_field(form).focused(true), code_field(form)]
    } else {
        |form| vec![new_password_field(form).focused(true)]
    };
    let page = Page::asking("reset", "set-password", &sent, fields)
        .value("email", user.email.as_ref().map_or("", Email::as_str));
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = state
        .app()
        .accounts
        .reset_password(
            sent.get("token"),
            sent.password(),
            sent.get("code"),
            &browser.client,
        )
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        "",
    ))
}

/// A link that no longer works says how to get another, and leads on to the dashboard.
fn dead_end(state: &AppState, browser: &Browser, error: Error, message: &'static str) -> Page {
    if !matches!(error, Error::Spent(_)) {
        return error.into();
    }
    let button = if browser.actor.is_some() {
        "go-to-links"
    } else {
        "sign-in"
    };
    Page::new(StatusCode::GONE, message).button(button, dashboard(state))
}
