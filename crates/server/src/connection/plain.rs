//! Answering a plain GET of a short link with its redirect, which is cheaper without hyper.
//!
//! It reads only what leaves no doubt: a whole head of HTTP/1.1 with no body, no credentials and no
//! wishes about the connection. Any other request is left unread for hyper, and so is one whose
//! answer is a page.

use std::io::Write;
use std::mem::MaybeUninit;
use std::pin::pin;
use std::time::{Duration, SystemTime};

use bytes::Buf;
use hoplet_domain::limits;
use hoplet_service::{Verdict, Visit};
use hoplet_web::{NO_STORE, WebConfig};
use httpdate::HttpDate;
use hyper::StatusCode;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{Instant, sleep};

use super::Client;
use super::panics::catch_panic;
use super::wire::{Stream, Wire};
use crate::redirects::caching;
use crate::routing::RequestTarget;
use crate::visit::{EarlyVerdict, decoded, is_too_long};
use crate::visitor::VisitorHeaders;

const READ_BYTES: usize = 2_048;
const MOST_HEADERS: usize = 32;

/// The next request is hyper's to answer. If its visit has been made, this has the outcome.
pub(super) struct HandedOver(pub Option<EarlyVerdict>);

struct PlainRequest<'a> {
    bytes: usize,
    path: &'a str,
    query: &'a str,
    visitor_headers: VisitorHeaders<'a>,
}

/// The buffer is kept from one answer to the next.
#[derive(Default)]
struct ResponseBuffer {
    bytes: Vec<u8>,
    /// Seconds since 1970, and the end of a head with that date.
    date: (u64, String),
}

impl Client<'_> {
    /// `None` once the client has left or been idle for too long, or the server stops. `patience`
    /// is how long it waits for the first request.
    pub(super) async fn answer_plain_visits(
        self,
        wire: &mut Wire<impl Stream>,
        mut patience: Duration,
    ) -> Option<HandedOver> {
        let mut answer = ResponseBuffer::default();
        let mut idle = pin!(sleep(patience));
        let mut stopped = pin!(self.stop.cancelled());
        loop {
            if wire.unread.is_empty() {
                wire.unread.reserve(READ_BYTES);
                let now = Instant::now();
                idle.as_mut().reset(now + patience);
                self.activity.start_waiting(now);
                tokio::select! {
                    biased;
                    read = wire.stream.read_buf(&mut wire.unread) => read.ok().filter(|bytes| *bytes > 0)?,
                    () = &mut idle => return None,
                    () = &mut stopped => return None,
                };
            }
            patience = self.server.state.config.idle_timeout;
            self.activity.start_working();
            // A visitor who leaves while the link loads must not be counted, or spend a use.
            let mut later = Vec::new();
            let visited = tokio::select! {
                biased;
                visited = self.visit(&wire.unread) => visited,
                () = hang_up(&mut wire.stream, &mut later) => return None,
            };
            wire.unread.extend_from_slice(&later);
            let Some((bytes, verdict)) = visited else {
                return Some(HandedOver(None));
            };
            if !verdict.as_ref().is_ok_and(|verdict| answer.fill(verdict)) {
                return Some(HandedOver(Some(verdict)));
            }
            self.server.visits.as_ref()?.redirected.increment(1);
            wire.unread.advance(bytes);
            self.activity.stop_working();
            wire.stream.write_all(&answer.bytes).await.ok()?;
            wire.stream.flush().await.ok()?;
        }
    }

    /// Returns the length of the request with the verdict. For anything but a plain visit it does
    /// nothing, and returns `None`.
    async fn visit(self, unread: &[u8]) -> Option<(usize, EarlyVerdict)> {
        let state = &self.server.state;
        self.server
            .visits
            .as_ref()
            .filter(|_| !self.server.is_draining())?;
        let PlainRequest {
            bytes,
            path,
            query,
            visitor_headers,
        } = PlainRequest::parse(unread, &state.config)?;
        let described = visitor_headers.describe(query, self.peer, &state.config);
        let (domain, RequestTarget::Link(raw_path)) =
            self.server.target(&described, path, self.peer)
        else {
            return None;
        };
        if is_too_long(raw_path, query) {
            return None;
        }
        let path = decoded(raw_path);
        let is_address_claimed = described.is_address_claimed;
        let visit = Visit {
            domain,
            raw_path,
            query,
            is_address_claimed,
            ..Visit::to(&path, described.visitor)
        };
        Some((bytes, catch_panic(state.node.visit(&visit)).await.flatten()))
    }
}

/// Ends if the client leaves. One that sends its next request instead is still there.
async fn hang_up(stream: &mut impl Stream, sent: &mut Vec<u8>) {
    if let Ok(1..) = stream.read_buf(sent).await {
        std::future::pending().await
    }
}

impl<'a> PlainRequest<'a> {
    fn parse(unread: &'a [u8], config: &'a WebConfig) -> Option<Self> {
        let mut headers = [MaybeUninit::uninit(); MOST_HEADERS];
        let mut request = httparse::Request::new(&mut []);
        let httparse::Status::Complete(bytes) = request
            .parse_with_uninit_headers(unread, &mut headers)
            .ok()?
        else {
            return None;
        };
        let is_usual =
            |byte: u8| byte.is_ascii_alphanumeric() || b"/-_.~%?=&+,:;@!$()*'".contains(&byte);
        let target = request
            .path
            .filter(|target| target.starts_with('/') && target.bytes().all(is_usual))?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let mut visitor_headers = VisitorHeaders::new(config);
        let mut lowered = [0; limits::KNOWN_HEADER_NAME_BYTES];
        for header in request.headers.iter() {
            let Some(name) = lowered.get_mut(..header.name.len()) else {
                continue;
            };
            name.copy_from_slice(header.name.as_bytes());
            name.make_ascii_lowercase();
            if !is_plain_header(name, header.value) {
                return None;
            }
            visitor_headers.note(name, header.value);
        }
        let is_plain = request.method == Some("GET")
            && request.version == Some(1)
            && !visitor_headers.may_have_token;
        is_plain.then_some(Self {
            bytes,
            path,
            query,
            visitor_headers,
        })
    }
}

/// Whether it leaves the request without a body and the connection as it is. `name` is in lower
/// case.
pub(super) fn is_plain_header(name: &[u8], value: &[u8]) -> bool {
    match name {
        b"connection" => value.eq_ignore_ascii_case(b"keep-alive"),
        b"content-length" | b"transfer-encoding" | b"expect" | b"upgrade" => false,
        _ => true,
    }
}

impl ResponseBuffer {
    /// Returns whether the verdict is a redirect that can be sent.
    fn fill(&mut self, verdict: &Verdict) -> bool {
        let Verdict::Redirect {
            location,
            status,
            cache_seconds,
            link,
            is_open,
        } = verdict
        else {
            return false;
        };
        let Ok(status) = StatusCode::from_u16(*status) else {
            return false;
        };
        let now = SystemTime::now();
        let second = now
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .as_secs();
        if self.date.0 != second {
            self.date = (
                second,
                format!("content-length: 0\r\ndate: {}\r\n\r\n", HttpDate::from(now)),
            );
        }
        self.bytes.clear();
        let reason = status.canonical_reason().unwrap_or_default();
        for part in [
            "HTTP/1.1 ",
            status.as_str(),
            " ",
            reason,
            "\r\nlocation: ",
            location,
            "\r\n",
        ] {
            self.bytes.extend_from_slice(part.as_bytes());
        }
        if *cache_seconds == 0 {
            for part in [b"cache-control: ", NO_STORE.as_bytes(), b"\r\n"].iter() {
                self.bytes.extend_from_slice(part);
            }
        } else {
            for (name, value) in caching(*cache_seconds, *link) {
                let _ = write!(self.bytes, "{name}: {value}\r\n");
            }
        }
        if *is_open {
            self.bytes
                .extend_from_slice(b"access-control-allow-origin: *\r\n");
        }
        self.bytes.extend_from_slice(self.date.1.as_bytes());
        // Unlike `any`, this does not stop early, and so is vectorised.
        !location
            .bytes()
            .fold(false, |found, byte| found | byte.is_ascii_control())
    }
}
