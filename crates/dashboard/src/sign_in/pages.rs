//! Signing in, up and out, taking up an invitation, setting a password, and making the first administrator.

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::routing::{get, post};
use hoplet_domain::{Email, limits};
use hoplet_service::{Actor, Error, Session};
use hoplet_web::{
    AppState, Field, Fields, Form, Page, cookies, invitation_url, see_other, with_query,
};

use super::browser::Browser;

const _: () = assert!(
    limits::FEWEST_ACCOUNT_PASSWORD_CHARS == 10,
    "the messages name this number"
);

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/sign-in", get(sign_in).post(sign_in))
        .route("/-/sign-up", get(sign_up).post(sign_up))
        .route("/-/sign-out", post(sign_out))
        .route("/-/invitation", get(take_invitation).post(take_invitation))
        .route("/-/set-up", get(set_up).post(set_up))
        .route("/-/reset", get(reset_password).post(reset_password))
}

async fn sign_in(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let (app, next) = (state.app(), sent.get("next"));
    if let Some(actor) = browser
        .actor
        .filter(|_| !sent.is_posted && !sent.has("switch"))
    {
        return Ok(see_other(next_url(&state, &actor, next).await?));
    }
    let onward = |page| with_query(format!("{}/-/{page}", app.public_url()), &[("next", next)]);
    let fields = |form: &Form<'_>| {
        vec![
            email_field(form),
            form.field("password").password("current-password"),
        ]
    };
    let page = Page::asking("sign-in", "sign-in", &sent, fields)
        .link("use-oidc", app.accounts.has_oidc().then(|| onward("oidc")))
        .link(
            "sign-up",
            app.accounts.is_sign_up_open().then(|| onward("sign-up")),
        );
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = app
        .accounts
        .sign_in(
            sent.get("email"),
            sent.password(),
            browser.requester,
            browser.token.as_deref(),
        )
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        next,
    ))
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
        .sign_up(sent.get("email"), sent.password(), None, browser.requester)
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        sent.get("next"),
    ))
}

async fn set_up(State(state): State<AppState>, _: Browser, sent: Fields) -> Result<Response, Page> {
    let (app, token) = (state.app(), sent.get("token"));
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
        .set_up(token, sent.get("email"), sent.password())
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        "",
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

async fn take_invitation(
    State(state): State<AppState>,
    browser: Browser,
    mut sent: Fields,
) -> Result<Response, Page> {
    let (app, token) = (state.app(), &sent.get("token").to_owned());
    let offer = app.accounts.invitation_for(token, None).await?;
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
                    browser.requester,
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

async fn reset_password(
    State(state): State<AppState>,
    _: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let email = state
        .app()
        .accounts
        .reset_user(sent.get("token"))
        .await?
        .email;
    let page = Page::asking("reset", "set-password", &sent, |form| {
        vec![new_password_field(form).focused(true)]
    })
    .value("email", email.as_ref().map_or("", Email::as_str));
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = state
        .app()
        .accounts
        .reset_password(sent.get("token"), sent.password())
        .await;
    Ok(signed_in(
        &state,
        session.map_err(|error| page.refusing(error))?,
        "",
    ))
}

fn account_fields(form: &Form<'_>) -> Vec<Field> {
    vec![email_field(form), new_password_field(form)]
}

fn email_field(form: &Form<'_>) -> Field {
    form.field("email")
        .kind("email")
        .autocomplete("username")
        .required()
        .focused(form.refusal.is_none())
}

fn new_password_field(form: &Form<'_>) -> Field {
    form.labelled("password", "newPassword")
        .password("new-password")
}

/// By way of the sign-in page, which knows where `next` may lead.
pub(super) fn signed_in(state: &AppState, session: Session, next: &str) -> Response {
    let site = state.app().public_url();
    let cookies = [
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
    ];
    (
        AppendHeaders(cookies),
        see_other(with_query(
            format!("{}/-/sign-in", site.base_path()),
            &[("next", next)],
        )),
    )
        .into_response()
}

/// Only to an invitation, a short link from here, or the dashboard.
async fn next_url(state: &AppState, actor: &Actor, next: &str) -> Result<String, Error> {
    let dashboard = dashboard(state);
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

/// Without dots and escapes in its path, it cannot climb out.
fn is_within_dashboard(rest: &str) -> bool {
    let path = rest.split('?').next().unwrap_or_default();
    rest.starts_with(['/', '?'])
        && path
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/-".contains(&byte))
}

fn dashboard(state: &AppState) -> String {
    format!("{}/app", state.app().public_url().base_path())
}

pub(super) fn invitation_in<'a>(state: &AppState, next: &'a str) -> Option<&'a str> {
    next.strip_prefix(&invitation_url(state.app().public_url(), ""))
}
