//! The first answer to each recent form.

use axum::http::response;
use bytes::Bytes;
use hoplet_domain::{Requester, limits};
use jiff::Timestamp;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

/// An answer's headers take about this much.
const HEAD_BYTES: usize = 2_048;

pub(crate) type FormKey = (Requester, [u8; 32]);

pub(crate) struct FormAnswers(pub Cache<FormKey, Answer, AnswerBytes>);

#[derive(Clone)]
pub(crate) struct Answer {
    pub head: response::Parts,
    pub body: Bytes,
    pub expires_at: Timestamp,
}

#[derive(Clone)]
pub(crate) struct AnswerBytes;

impl FormAnswers {
    pub(crate) fn new() -> Self {
        let most_answers = limits::FORM_ANSWERS_BYTES as usize / HEAD_BYTES;
        Self(Cache::with_weighter(
            most_answers,
            limits::FORM_ANSWERS_BYTES,
            AnswerBytes,
        ))
    }
}

impl Weighter<FormKey, Answer> for AnswerBytes {
    fn weight(&self, _: &FormKey, answer: &Answer) -> u64 {
        (HEAD_BYTES + answer.body.len()) as u64
    }
}
