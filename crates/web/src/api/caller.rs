//! Who is calling.

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use hoplet_service::Actor;

use super::Problem;
use crate::app::AppState;

pub(crate) struct Caller(pub Actor);

impl FromRequestParts<AppState> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, state: &AppState) -> Result<Self, Problem> {
        let header = |name: &str| request.headers.get(name)?.to_str().ok();
        let credentials = header(AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
        let bearer =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
        let Some(token) = bearer.or_else(|| header("x-api-key")) else {
            let detail = "send an API key as 'Authorization: Bearer KEY' or 'X-Api-Key: KEY'";
            return Err(Problem::new(StatusCode::UNAUTHORIZED, "unauthenticated", detail));
        };
        Ok(Self(state.service().authenticate(token.trim()).await?))
    }
}
