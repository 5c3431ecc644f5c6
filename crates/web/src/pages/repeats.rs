//! A form that is sent twice gets its first answer again.
//!
//! A browser drops its first request at a second press, and with it an answer that may hold the
//! only copy of a new key or session. Such answers are kept in this node's memory alone.

use axum::body::{Body, to_bytes};
use axum::extract::{FromRequest, Request, State};
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use hoplet_domain::limits;
use hoplet_service::Error;
use sha2::{Digest, Sha256};

use super::frame::FORM_ID;
use super::page::Page;
use crate::form_answers::{Answer, FormKey};
use crate::sender::SentBy;
use crate::state::AppState;

pub async fn answer_once(
    State(state): State<AppState>,
    SentBy(requester): SentBy,
    request: Request,
    next: Next,
) -> Result<Response, Page> {
    let is_upload = request
        .headers()
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    if request.method() != Method::POST || is_upload {
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let body =
        crate::body::Body::<{ limits::EDIT_BODY_BYTES }>::from_request(Request::new(body), &state)
            .await?;
    let has_id = form_urlencoded::parse(body.bytes()).any(|(name, _)| name == FORM_ID);
    let digest = Sha256::new()
        .chain_update(format!("{} ", head.uri))
        .chain_update(body.bytes())
        .finalize();
    let request = Request::from_parts(head, Body::from(body.bytes().to_vec()));
    if !has_id {
        return Ok(next.run(request).await);
    }
    // As a task of its own, it runs to its end when the browser drops the request.
    let answering = tokio::spawn(first_answer(
        state,
        (requester, digest.into()),
        request,
        next,
    ));
    let answer = answering.await.map_err(Error::from)??;
    Ok((answer.head, Body::from(answer.body)).into_response())
}

async fn first_answer(
    state: AppState,
    key: FormKey,
    request: Request,
    next: Next,
) -> Result<Answer, Error> {
    let answers = &state.form_answers.0;
    let now = state.app().now();
    answers.remove_if(&key, |answer| answer.expires_at <= now);
    let vacancy = match answers.get_value_or_guard_async(&key).await {
        Ok(answer) => return Ok(answer),
        Err(vacancy) => vacancy,
    };
    let (head, body) = next.run(request).await.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(Error::internal)?;
    let answer = Answer {
        head,
        body,
        expires_at: now + limits::FORM_ANSWER_LIFETIME,
    };
    // A form that was refused has done nothing, and may well succeed the next time.
    if answer.head.status.is_success() || answer.head.status.is_redirection() {
        let _ = vacancy.insert(answer.clone());
    }
    Ok(answer)
}
