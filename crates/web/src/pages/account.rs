//! Signing in, up and out, taking up an invitation, and setting a password.

use std::time::Duration;

use axum::Router;
use axum::extract::{FromRequestParts, State};
use axum::http::header::{CACHE_CONTROL, LOCATION};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use hoplet_domain::{Email, PublicUrl, limits};
use hoplet_service::{Actor, Error, Session};

use super::form::{Field, Fields, Form, with_query};
use super::{NO_STORE, Page};
use crate::app::AppState;
use crate::cookies;
use crate::visitor::Address;

const NEW_PASSWORD: &str = "Choose a password (10 characters or more)";
const _: () = assert!(limits::FEWEST_ACCOUNT_PASSWORD_CHARS == 10);

pub fn invitation_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/invitation?token={token}")
}

pub fn reset_url(site: &PublicUrl, token: &str) -> String {
    format!("{site}/-/reset?token={token}")
}

pub(super) fn routes() -> Router<AppState> {
    Router::new()
        .route("/-/sign-in", get(sign_in).post(sign_in))
        .route("/-/sign-up", get(sign_up).post(sign_up))
        .route("/-/sign-out", post(sign_out))
        .route("/-/invitation", get(take_invitation).post(take_invitation))
        .route("/-/reset", get(reset_password).post(reset_password))
}

/// A browser, with its session if it has a good one. Its request counts against the API's limit.
pub(super) struct Browser {
    pub address: std::net::IpAddr,
    pub actor: Option<Actor>,
}

impl FromRequestParts<AppState> for Browser {
    type Rejection = Page;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Page> {
        let Ok(Address(address)) = Address::from_request_parts(request, state).await;
        let actor = match cookies::read(&request.headers, cookies::SESSION) {
            Some(token) => match state.node.authenticate(token, None, address).await {
                Err(Error::Unauthenticated(_) | Error::Forbidden(_)) => None,
                outcome => Some(outcome?),
            },
            None => None,
        };
        state.node.count_request(actor.as_ref(), address)?;
        Ok(Self { address, actor })
    }
}

async fn sign_in(State(state): State<AppState>, browser: Browser, sent: Fields) -> Result<Response, Page> {
    let (service, next) = (state.service(), sent.get("next"));
    let onward = |page| with_query(format!("{}/-/{page}", service.public_url()), &[("next", next)]);
    if let Some(actor) = browser.actor.filter(|_| !sent.is_posted && sent.get("switch").is_empty()) {
        if let Some(address) = way_on(&state, &actor, next).await? {
            return Ok(see_other(address));
        }
        let email = service.identify(&actor).await?.user.email;
        let form = Some(Form { action: onward("sign-out"), fields: Vec::new(), button: "Sign out" });
        let links = Vec::from_iter(service.has_oidc().then(|| ("Connect single sign-on", onward("oidc"))));
        return Ok(Page {
            form,
            links,
            ..Page::new("You are signed in", email.as_ref().map_or("", Email::as_str))
        }
        .into_response());
    }
    let oidc = service.has_oidc().then(|| ("Use single sign-on", onward("oidc")));
    let page = Page {
        form: Form::new(
            "Sign in",
            vec![Field::email(sent.get("email")), Field::password("Password", "current-password")],
        ),
        links: oidc
            .into_iter()
            .chain(service.is_sign_up_open().then(|| ("Create an account", onward("sign-up"))))
            .collect(),
        ..Page::new("Sign in", "If you have no password, ask an administrator for a link to set one.")
    };
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = service.sign_in(sent.get("email"), sent.password(), browser.address).await;
    Ok(signed_in(&state, session.map_err(|error| page.refusing(error))?, next))
}

async fn sign_up(State(state): State<AppState>, browser: Browser, sent: Fields) -> Result<Response, Page> {
    if !state.service().is_sign_up_open() {
        return Err(Page {
            status: StatusCode::FORBIDDEN,
            ..Page::new("Sign-up is closed", "Ask a member for an invitation.")
        });
    }
    let page = Page { form: sign_up_form(sent.get("email")), ..Page::new("Create an account", "") };
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = state.service().sign_up(sent.get("email"), sent.password(), None, browser.address).await;
    Ok(signed_in(&state, session.map_err(|error| page.refusing(error))?, sent.get("next")))
}

async fn sign_out(
    State(state): State<AppState>,
    browser: Browser,
    _from_our_page: Fields,
) -> Result<Response, Page> {
    if let Some(actor) = browser.actor {
        state.service().sign_out(&actor).await?;
    }
    let site = state.service().public_url();
    Ok(([cookies::set(site, cookies::SESSION, "", Duration::ZERO)], see_other(format!("{site}/-/sign-in")))
        .into_response())
}

async fn take_invitation(
    State(state): State<AppState>,
    browser: Browser,
    sent: Fields,
) -> Result<Response, Page> {
    let (service, token) = (state.service(), sent.get("token"));
    let offer = service.invitation_for(token, None).await?;
    let inviter = offer.inviter.email.as_ref().map_or("An administrator", Email::as_str);
    let text = format!("{inviter} has invited you, as {}.", offer.invitation.role.as_str());
    let next = invitation_url(service.public_url(), token);
    let onward =
        |page| with_query(format!("{}/-/{page}", service.public_url()), &[("next", &next), ("switch", "1")]);
    let mut page = Page::new(format!("Join {}", offer.workspace.name), text);
    if browser.actor.is_some() {
        (page.form, page.links) =
            (Form::new("Join", Vec::new()), vec![("Use another account", onward("sign-in"))]);
    } else {
        let invited = offer.invitation.email.as_ref().map_or("", Email::as_str);
        page.form = sign_up_form(if sent.is_posted { sent.get("email") } else { invited });
        page.links.push(("I have an account", onward("sign-in")));
        page.links.extend(service.has_oidc().then(|| ("Use single sign-on", onward("oidc"))));
    }
    match browser.actor {
        _ if !sent.is_posted => Ok(page.into_response()),
        Some(actor) => {
            let (workspace, _) =
                service.accept_invitation(&actor, token).await.map_err(|error| page.refusing(error))?;
            Ok(Page::new("Welcome", format!("You are now a member of {}.", workspace.name)).into_response())
        }
        None => {
            let session =
                service.sign_up(sent.get("email"), sent.password(), Some(token), browser.address).await;
            Ok(signed_in(&state, session.map_err(|error| page.refusing(error))?, ""))
        }
    }
}

async fn reset_password(State(state): State<AppState>, _: Browser, sent: Fields) -> Result<Response, Page> {
    let email = state.service().reset_user(sent.get("token")).await?.email;
    let page = Page {
        form: Form::new("Set password", vec![Field::password(NEW_PASSWORD, "new-password")]),
        ..Page::new("Set your password", email.as_ref().map_or("", Email::as_str))
    };
    if !sent.is_posted {
        return Ok(page.into_response());
    }
    let session = state.service().reset_password(sent.get("token"), sent.password()).await;
    Ok(signed_in(&state, session.map_err(|error| page.refusing(error))?, ""))
}

fn sign_up_form(email: &str) -> Option<Form> {
    Form::new("Create account", vec![Field::email(email), Field::password(NEW_PASSWORD, "new-password")])
}

/// By way of the sign-in page, which knows where `next` may lead.
pub(super) fn signed_in(state: &AppState, session: Session, next: &str) -> Response {
    let site = state.service().public_url();
    let cookie = cookies::set(site, cookies::SESSION, &session.token, limits::SESSION_LIFETIME);
    ([cookie], see_other(with_query(format!("{site}/-/sign-in"), &[("next", next)]))).into_response()
}

/// Only to an invitation or a short link from here.
async fn way_on(state: &AppState, actor: &Actor, next: &str) -> Result<Option<String>, Error> {
    match invitation_in(state, next) {
        // Signing in through the identity provider may have taken it up.
        Some(token) => Ok(state.service().invitation_for(token, None).await.is_ok().then(|| next.into())),
        None => state.service().way_back_to(actor, next).await,
    }
}

pub(super) fn invitation_in<'a>(state: &AppState, next: &'a str) -> Option<&'a str> {
    next.strip_prefix(&invitation_url(state.service().public_url(), ""))
}

pub(super) fn see_other(address: String) -> Response {
    let location = HeaderValue::try_from(address).unwrap_or(HeaderValue::from_static("/"));
    (StatusCode::SEE_OTHER, [(LOCATION, location), (CACHE_CONTROL, NO_STORE)]).into_response()
}
