//! Answering any request, with hyper.

use std::convert::Infallible;
use std::future::poll_fn;
use std::ops::ControlFlow;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Poll, ready};

use axum::body::{Body, HttpBody};
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request, Version};
use axum::response::{IntoResponse, Response};
use bytes::BytesMut;
use hoplet_domain::limits;
use hoplet_service::Error;
use hoplet_web::Problem;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep};

use super::Client;
use super::panics::catch_panic;
use super::plain::{HandedOver, is_plain_header};
use super::request_body::WatchedBody;
use super::wire::{Stream, Wire};
use crate::visit::EarlyVerdict;

/// The shortest header is `a:` and a line feed.
const HEADERS_THAT_FIT: usize = limits::REQUEST_HEAD_BYTES / 3;

static REQUESTS_WITH_MANY_HEADERS: Semaphore =
    Semaphore::const_new(limits::REQUESTS_WITH_MANY_HEADERS);

impl Client<'_> {
    /// Continues after a redirect, so that a proxy's connection returns to the plain path. Breaks
    /// when it ends.
    pub(super) async fn answer_with_hyper(
        self,
        wire: &mut Wire<impl Stream>,
        first: HandedOver,
    ) -> ControlFlow<()> {
        // The head may be unfinished, and then it is the client's turn.
        self.activity.start_waiting(Instant::now());
        let early_verdict = Mutex::new(first.0);
        let config = &self.server.state.config;
        let is_congested = wire.is_congested.clone();
        let head_timer = &wire.head_timer.clone();
        // The last request and its answer were a head and nothing else, and the connection stays
        // open.
        let is_between_requests = &AtomicBool::new(false);
        let service = service_fn(|request: Request<Incoming>| {
            is_between_requests.store(false, Ordering::Relaxed);
            head_timer.note_request();
            let is_plain = request.version() == Version::HTTP_11
                && request
                    .headers()
                    .iter()
                    .all(|(name, value)| is_plain_header(name.as_ref(), value.as_bytes()));
            let early_verdict = early_verdict.lock().take();
            let is_read = Arc::new(AtomicBool::new(request.body().is_end_stream()));
            let watch = |body| WatchedBody {
                body,
                is_read: is_read.clone(),
                activity: self.activity.clone(),
            };
            let request = request.map(watch).map(Body::new);
            async move {
                self.activity.start_working();
                let mut response = self.answer(request, early_verdict).await;
                self.activity.start_waiting(Instant::now());
                head_timer.note_answer();
                // The connection ends in both cases, and ending it unannounced would race with the
                // next request.
                if !is_read.load(Ordering::Relaxed) || self.server.is_draining() {
                    response
                        .headers_mut()
                        .insert(CONNECTION, HeaderValue::from_static("close"));
                } else if is_plain
                    && response.status().is_redirection()
                    && response.body().is_end_stream()
                {
                    is_between_requests.store(true, Ordering::Relaxed);
                }
                Ok::<_, Infallible>(response)
            }
        });
        let max_headers = header_capacity(&wire.unread);
        let mut connection = http1::Builder::new()
            .timer(TokioTimer::new())
            // This starts with the end of the last answer.
            .header_read_timeout(config.idle_timeout)
            .max_buf_size(limits::REQUEST_HEAD_BYTES)
            .max_headers(max_headers)
            .writev(false)
            .serve_connection(TokioIo::new(&mut *wire), service);
        let mut head_is_late = pin!(sleep(config.client_timeout));
        // hyper writes an answer in the same poll in which it gets it.
        let serving = poll_fn(|context| match Pin::new(&mut connection).poll(context) {
            Poll::Ready(_) => Poll::Ready(ControlFlow::Break(())),
            _ if is_between_requests.load(Ordering::Relaxed)
                && !is_congested.load(Ordering::Relaxed) =>
            {
                Poll::Ready(ControlFlow::Continue(()))
            }
            _ => {
                let Some(start) = head_timer.started_at() else {
                    return Poll::Pending;
                };
                head_is_late.as_mut().reset(start + config.client_timeout);
                ready!(head_is_late.as_mut().poll(context));
                Poll::Ready(ControlFlow::Break(()))
            }
        });
        // The connection is polled before the stop, as a request that was handed over is running
        // already.
        let served = tokio::select! {
            biased;
            outcome = serving => Some(outcome),
            () = self.stop.cancelled() => None,
        };
        let Some(outcome) = served else {
            Pin::new(&mut connection).graceful_shutdown();
            let _ = connection.await;
            return ControlFlow::Break(());
        };
        let mut unread = BytesMut::from(&connection.into_parts().read_buf[..]);
        unread.extend_from_slice(&wire.unread);
        wire.unread = unread;
        head_timer.note_answer();
        outcome
    }

    async fn answer(self, request: Request<Body>, early_verdict: Option<EarlyVerdict>) -> Response {
        let mut _permit = None;
        if request.headers().len() > limits::USUAL_HEADERS {
            match REQUESTS_WITH_MANY_HEADERS.try_acquire() {
                Ok(permit) => _permit = Some(permit),
                Err(_) => return Problem::from(Error::Overloaded).into_response(),
            }
        }
        let answered = catch_panic(self.server.answer(request, self.peer, early_verdict)).await;
        answered.unwrap_or_else(|error| Problem::from(error).into_response())
    }
}

/// For each request, hyper prepares room for this many headers, which takes 70 µs for all that fit
/// in a head. So a connection gets that much only if its first head may need it.
fn header_capacity(unread: &[u8]) -> usize {
    let mut lines = unread
        .split_inclusive(|byte| *byte == b'\n')
        .take(limits::USUAL_HEADERS);
    let has_ended = lines.any(|line| line == b"\r\n");
    if has_ended {
        limits::USUAL_HEADERS
    } else {
        HEADERS_THAT_FIT
    }
}
