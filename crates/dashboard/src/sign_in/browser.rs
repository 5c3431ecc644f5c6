//! The extractor for pages that anyone may open.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use hoplet_domain::Requester;
use hoplet_service::{Actor, Error};
use hoplet_web::{AppState, Page, SentBy, cookies};

/// A browser, with its session if it has a good one. Its request counts against the API's limit.
pub(crate) struct Browser {
    pub(super) requester: Requester,
    pub actor: Option<Actor>,
    /// It was left by an earlier sign-in.
    pub(super) token: Option<String>,
}

impl FromRequestParts<AppState> for Browser {
    type Rejection = Page;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Page> {
        let Ok(SentBy(requester)) = SentBy::from_request_parts(request, state).await;
        let actor = match cookies::read(&request.headers, cookies::SESSION) {
            Some(token) => match state
                .app()
                .accounts
                .authenticate(token, None, requester)
                .await
            {
                Err(Error::Unauthenticated(_) | Error::Forbidden(_)) => None,
                outcome => Some(outcome?),
            },
            None => None,
        };
        state
            .app()
            .accounts
            .count_request(actor.as_ref(), requester)?;
        let token = cookies::read(&request.headers, cookies::KNOWN_BROWSER).map(String::from);
        Ok(Self {
            requester,
            actor,
            token,
        })
    }
}
