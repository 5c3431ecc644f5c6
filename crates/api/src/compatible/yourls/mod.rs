//! YOURLS's one endpoint.

mod actions;
mod formats;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hoplet_domain::Refusal;
use hoplet_service::Error;
use hoplet_web::{AppState, Caller, Problem};
use serde_json::json;

use self::formats::{Answer, Format};
use super::input::Input;

pub(super) fn routes() -> Router<AppState> {
    Router::new().route("/yourls-api.php", get(answer).post(answer))
}

async fn answer(State(state): State<AppState>, request: Request) -> Response {
    let (mut request, body) = request.into_parts();
    let mut input = Input::of_query(&request);
    let body = Input::of_body(&request, body, &state)
        .await
        .map(|body| input.0.extend(body.0));
    let format = Format::of(&input);
    let outcome = async {
        body.and(format.clone().map_err(Problem::from))?;
        let Caller(actor) = authenticate(&mut request, &state, &input).await?;
        actions::perform(state.app(), &actor, &input).await
    };
    let outcome = outcome.await;
    let format = format.unwrap_or(Format::Json);
    match outcome {
        Ok(answer) => format.write(answer),
        Err(problem) => (problem.headers(), format.write(refusal(&problem))).into_response(),
    }
}

async fn authenticate(
    request: &mut Parts,
    state: &AppState,
    input: &Input,
) -> Result<Caller, Problem> {
    let refuse = |refusal| Err(Error::Unauthenticated(refusal).into());
    match (input.text("timestamp")?, input.text("signature")?) {
        (None, Some(key)) => Caller::with_key(request, state, &key).await,
        (Some(_), Some(_)) => refuse(Refusal::TimedSignature),
        (_, None) => refuse(Refusal::MissingSignature),
    }
}

fn refusal(problem: &Problem) -> Answer {
    let status = match problem.status_code() {
        StatusCode::UNAUTHORIZED => StatusCode::FORBIDDEN,
        StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY => StatusCode::BAD_REQUEST,
        status => status,
    };
    let code = match (problem.field.as_deref(), status) {
        (Some("alias"), _) => "error:keyword".into(),
        (_, StatusCode::SERVICE_UNAVAILABLE) => "error:db".into(),
        _ => format!("error:{}", problem.code),
    };
    Answer::failure(status, &code, &problem.detail, json!({}))
}
