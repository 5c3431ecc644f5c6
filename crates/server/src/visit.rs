//! A visit to a short link.

use crate::pages::{card_page, link_page, member_of, suggestions_page};
use axum::http::HeaderMap;
use axum::http::header::COOKIE;
use hoplet_web::PageContext;
use std::borrow::Cow;
use std::collections::HashMap;
use std::net::IpAddr;

use axum::body::Body;
use axum::extract::{FromRequest, Request};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_REQUEST_METHOD,
    ALLOW, CACHE_CONTROL,
};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_domain::{DomainId, Password, limits};
use hoplet_service::{Error, Verdict, Visit, Visitor};
use hoplet_web::{AppState, FORM_ID, NO_STORE, see_other};
use metrics::{Counter, counter};
use percent_encoding::percent_decode_str;
use tokio_util::sync::CancellationToken;

use crate::pages::{
    Notice, SIGN_IN_FIELD, gate_page, password_retry_page, retry_page, sign_in_url,
};
use crate::redirects::{redirect, redirect_or};
use crate::visitor::{VisitorDescription, describe};

/// Each outcome has a counter, which is registered once to keep that off the request's path.
#[derive(Clone)]
pub(crate) struct Visits {
    pub redirected: Counter,
    held: Counter,
    /// A card or a link page was the answer.
    shown: Counter,
    prefetch_declined: Counter,
    not_found: Counter,
    gone: Counter,
    too_fast: Counter,
    unavailable: Counter,
}

pub(crate) struct VisitRequest<'a> {
    pub domain: DomainId,
    /// The path is still percent-encoded, and lacks the base path and the leading slash.
    pub path: &'a str,
    pub request: &'a Parts,
    pub peer: IpAddr,
    pub described: VisitorDescription<'a>,
    pub early_verdict: Option<EarlyVerdict>,
}

struct PostedForm {
    domain: DomainId,
    raw_path: String,
    request: Parts,
    peer: IpAddr,
    body: Body,
    hang_up: CancellationToken,
}

/// The outcome of a visit that was made before hyper was given its request.
pub(crate) type EarlyVerdict = Result<Verdict, Error>;

impl Visits {
    pub(crate) fn new() -> Self {
        let outcome = |label: &'static str| counter!("hoplet_visits_total", "outcome" => label);
        Self {
            redirected: outcome("redirected"),
            held: outcome("held"),
            shown: outcome("shown"),
            prefetch_declined: outcome("prefetch_declined"),
            not_found: outcome("not_found"),
            gone: outcome("gone"),
            too_fast: outcome("too_fast"),
            unavailable: outcome("unavailable"),
        }
    }

    pub(crate) async fn answer(
        &self,
        state: &AppState,
        visit_request: VisitRequest<'_>,
        body: Body,
    ) -> Response {
        let VisitRequest {
            domain,
            path: raw_path,
            request,
            peer,
            described,
            early_verdict,
        } = visit_request;
        let VisitorDescription {
            visitor,
            token,
            is_address_claimed,
            ..
        } = described;
        let query = request.uri.query().unwrap_or_default();
        if is_too_long(raw_path, query) {
            return Notice::QueryTooLong.into_response();
        }
        let path = decoded(raw_path);
        let visit = Visit {
            domain,
            raw_path,
            query,
            token,
            is_address_claimed,
            ..Visit::to(&path, visitor)
        };
        match (&request.method, early_verdict) {
            (_, Some(verdict)) => self.respond(state, &visit, &request.headers, verdict).await,
            (&Method::GET | &Method::HEAD, _) => {
                self.respond(
                    state,
                    &visit,
                    &request.headers,
                    state.node.visit(&visit).await,
                )
                .await
            }
            (&Method::POST, _) => {
                let hang_up = CancellationToken::new();
                let _cancel_when_dropped = hang_up.clone().drop_guard();
                let form = PostedForm {
                    domain,
                    raw_path: raw_path.into(),
                    request: request.clone(),
                    peer,
                    body,
                    hang_up,
                };
                // As a task of its own, it counts the click that it spends even if a second tap
                // drops the request.
                let answering = tokio::spawn(self.clone().answer_form(state.clone(), form));
                answering
                    .await
                    .unwrap_or_else(|error| Notice::Failed(error.into()).into_response())
            }
            // The answer is the same for every path, so it tells nothing about a link.
            (&Method::OPTIONS, _)
                if request.headers.contains_key(ACCESS_CONTROL_REQUEST_METHOD) =>
            {
                let headers = [
                    (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
                    (ACCESS_CONTROL_ALLOW_HEADERS, "*"),
                ];
                (StatusCode::NO_CONTENT, headers).into_response()
            }
            _ => (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")]).into_response(),
        }
    }

    async fn answer_form(self, state: AppState, posted: PostedForm) -> Response {
        let PostedForm {
            domain,
            raw_path,
            request,
            peer,
            body,
            hang_up,
        } = posted;
        let state = &state;
        let body = match hoplet_web::Body::<{ limits::FORM_BYTES }>::from_request(
            Request::new(body),
            state,
        )
        .await
        {
            Ok(body) => body,
            Err(problem) => return problem.into_response(),
        };
        let form: HashMap<_, _> = form_urlencoded::parse(body.bytes()).collect();
        if let Some(next) = form.get(SIGN_IN_FIELD) {
            return see_other(sign_in_url(&state.app().policy().domains, next, ""));
        }

        let described = describe(&request, peer, &state.config);
        let referrer = form
            .get("referrer")
            .map_or(described.visitor.referrer, |referrer| referrer.as_bytes());
        let path = decoded(&raw_path);
        let visit = Visit {
            domain,
            raw_path: &raw_path,
            query: request.uri.query().unwrap_or_default(),
            token: described.token,
            is_address_claimed: described.is_address_claimed,
            form_id: form.get(FORM_ID).map(|id| &**id),
            is_posted: true,
            is_confirmed: !form.contains_key("retry"),
            password: form.get("password").map(|typed| Password::new(typed)),
            hang_up: Some(&hang_up),
            ..Visit::to(
                &path,
                Visitor {
                    referrer,
                    ..described.visitor
                },
            )
        };
        self.respond(
            state,
            &visit,
            &request.headers,
            state.node.visit(&visit).await,
        )
        .await
    }

    async fn respond(
        &self,
        state: &AppState,
        visit: &Visit<'_>,
        headers: &HeaderMap,
        verdict: Result<Verdict, Error>,
    ) -> Response {
        let (counter, response) = match verdict {
            // 303 makes the browser drop the form instead of posting it to the destination.
            Ok(Verdict::Redirect { location, .. }) if visit.is_posted => {
                (&self.redirected, redirect(location, 303, None))
            }
            Ok(Verdict::Redirect {
                location,
                status,
                cache_seconds,
                link,
                is_open,
            }) => {
                let mut response = redirect(
                    location,
                    status,
                    (cache_seconds > 0).then_some((cache_seconds, link)),
                );
                if is_open {
                    response
                        .headers_mut()
                        .insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
                }
                (&self.redirected, response)
            }
            Ok(Verdict::Gate(gate)) => (
                &self.held,
                gate_page(*gate, visit, &state.app().policy().domains).into_response(),
            ),
            // The status is not a 5xx, which load balancers would hold against the node.
            Ok(Verdict::PrefetchDeclined) => (
                &self.prefetch_declined,
                (StatusCode::FORBIDDEN, [(CACHE_CONTROL, NO_STORE)]).into_response(),
            ),
            Ok(Verdict::Card(card)) => {
                let cx = PageContext::new(state, headers, visit.domain);
                (
                    &self.shown,
                    card_page(*card, visit, &state.app().policy().domains, cx),
                )
            }
            Ok(Verdict::Page(page)) => {
                let cx = PageContext::new(state, headers, visit.domain);
                (
                    &self.shown,
                    link_page(*page, visit, &state.app().policy().domains, cx),
                )
            }
            Ok(Verdict::NotFound) => (&self.not_found, answer_miss(state, visit, headers).await),
            Ok(Verdict::Expired) => (&self.gone, Notice::Expired.into_response()),
            Ok(Verdict::UsedUp) => (&self.gone, Notice::UsedUp.into_response()),
            Ok(Verdict::Blocked) => (&self.gone, Notice::Blocked.into_response()),
            Ok(Verdict::Deleted) => (&self.gone, Notice::Deleted.into_response()),
            Err(error @ Error::TooMany(..)) if !visit.is_posted => {
                (&self.too_fast, retry_page(error, visit).into_response())
            }
            Err(error @ Error::TooMany(..)) if visit.password.is_some() => (
                &self.too_fast,
                password_retry_page(error, visit).into_response(),
            ),
            Err(error @ Error::TooMany(..)) => {
                (&self.too_fast, Notice::Failed(error).into_response())
            }
            Err(error) => {
                tracing::debug!(%error, "cannot tell where a link leads");
                (&self.unavailable, Notice::Failed(error).into_response())
            }
        };
        counter.increment(1);
        response
    }
}

/// Members get suggestions, unless the operator has named a place for unknown paths.
async fn answer_miss(state: &AppState, visit: &Visit<'_>, headers: &HeaderMap) -> Response {
    let location = state
        .app()
        .policy()
        .domains
        .get(visit.domain)
        .site
        .not_found_location(visit.raw_path, visit.query);
    if location.is_none() && headers.contains_key(COOKIE) {
        // The future is boxed, or every visit would carry this much larger one around.
        let suggesting = Box::pin(async {
            let member = member_of(state, visit.domain, headers, visit.requester()).await?;
            suggestions_page(state, &member, headers, visit.path).await
        });
        if let Some(page) = suggesting.await {
            return page;
        }
    }
    redirect_or(location, Notice::NotFound)
}

pub(crate) fn is_too_long(raw_path: &str, query: &str) -> bool {
    query.len() > limits::VISITOR_QUERY_BYTES
        || (raw_path.len() > limits::VISITOR_PATH_BYTES && raw_path.contains('/'))
}

/// Bytes that are not UTF-8 spell no code, and neither does the empty path.
pub(crate) fn decoded(raw_path: &str) -> Cow<'_, str> {
    percent_decode_str(raw_path)
        .decode_utf8()
        .unwrap_or_default()
}
