//! A form that is sent twice gets its first answer again.
//!
//! A browser drops its first request at a second press, and with it an answer that may hold the only copy
//! of a new key or session. Such answers are kept in this node's memory alone.

use axum::body::{Body, to_bytes};
use axum::extract::{FromRequest, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, response};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use hoplet_domain::{Requester, limits};
use hoplet_service::Error;
use jiff::Timestamp;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use sha2::{Digest, Sha256};

use super::Page;
use crate::api;
use crate::app::AppState;
use crate::visitor::SentBy;

/// The hidden field that holds an id which is new each time a page is drawn.
pub const FORM_ID: &str = "formId";
/// An answer's headers take about this much.
const HEAD_BYTES: usize = 2_048;

type FormKey = (Requester, [u8; 32]);

pub(crate) struct FormAnswers(Cache<FormKey, Answer, AnswerBytes>);

#[derive(Clone)]
struct Answer {
    head: response::Parts,
    body: Bytes,
    expires_at: Timestamp,
}

#[derive(Clone)]
struct AnswerBytes;

impl FormAnswers {
    pub(crate) fn new() -> Self {
        let most_answers = limits::FORM_ANSWERS_BYTES as usize / HEAD_BYTES;
        Self(Cache::with_weighter(most_answers, limits::FORM_ANSWERS_BYTES, AnswerBytes))
    }
}

pub(crate) async fn answer_once(
    State(state): State<AppState>,
    SentBy(requester): SentBy,
    request: Request,
    next: Next,
) -> Result<Response, Page> {
    let is_upload =
        request.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"));
    if request.method() != Method::POST || is_upload {
        return Ok(next.run(request).await);
    }
    let (head, body) = request.into_parts();
    let body = api::Body::<{ limits::EDIT_BODY_BYTES }>::from_request(Request::new(body), &state).await?;
    let has_id = form_urlencoded::parse(body.bytes()).any(|(name, _)| name == FORM_ID);
    let digest = Sha256::new().chain_update(format!("{} ", head.uri)).chain_update(body.bytes()).finalize();
    let request = Request::from_parts(head, Body::from(body.bytes().to_vec()));
    if !has_id {
        return Ok(next.run(request).await);
    }
    // As a task of its own, it runs to its end when the browser drops the request.
    let answering = tokio::spawn(first_answer(state, (requester, digest.into()), request, next));
    let answer = answering.await.map_err(Error::from)??;
    Ok((answer.head, Body::from(answer.body)).into_response())
}

async fn first_answer(state: AppState, key: FormKey, request: Request, next: Next) -> Result<Answer, Error> {
    let answers = &state.form_answers.0;
    let now = state.service().now();
    answers.remove_if(&key, |answer| answer.expires_at <= now);
    let vacancy = match answers.get_value_or_guard_async(&key).await {
        Ok(answer) => return Ok(answer),
        Err(vacancy) => vacancy,
    };
    let (head, body) = next.run(request).await.into_parts();
    let body = to_bytes(body, usize::MAX).await.map_err(Error::internal)?;
    let answer = Answer { head, body, expires_at: now + limits::FORM_ANSWER_LIFETIME };
    // A form that was refused has done nothing, and may well succeed the next time.
    if answer.head.status.is_success() || answer.head.status.is_redirection() {
        let _ = vacancy.insert(answer.clone());
    }
    Ok(answer)
}

impl Weighter<FormKey, Answer> for AnswerBytes {
    fn weight(&self, _: &FormKey, answer: &Answer) -> u64 {
        (HEAD_BYTES + answer.body.len()) as u64
    }
}
