//! Who sent a request, and with which token.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, USER_AGENT};
use axum::http::request::Parts;
use hoplet_domain::Requester;
use hoplet_service::SignInClient;

use crate::cookies;
use crate::language::language_of;

/// Extracts who sent a request, behind any trusted proxies.
#[derive(Clone, Copy, Default)]
pub struct SentBy(pub Requester);

impl<State: Sync> FromRequestParts<State> for SentBy {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &State) -> Result<Self, Infallible> {
        Ok(request.extensions.get().copied().unwrap_or_default())
    }
}

pub fn sign_in_client(headers: &HeaderMap, requester: Requester) -> SignInClient {
    let user_agent = headers
        .get(USER_AGENT)
        .and_then(|value| value.to_str().ok());
    SignInClient {
        requester,
        user_agent: user_agent.unwrap_or_default().into(),
        language: language_of(headers).as_str().into(),
        browser_token: cookies::read(headers, cookies::KNOWN_BROWSER).map(String::from),
    }
}

pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let credentials = header(AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
    let bearer = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token);
    bearer.or_else(|| header("x-api-key")).map(str::trim)
}
