//! Creating links, one at a time or in a batch.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use hoplet_api_types::{
    BatchRequest, BatchResponse, BatchResult, CreateLinkRequest, DomainQuery, LinkResponse,
};
use hoplet_domain::{Invalid, LinkDraft, Refusal, limits};
use hoplet_service::{Actor, Created, IdempotentRequest, StoredResponse};
use hoplet_web::{AppState, Body, Caller, PROBLEM_JSON, Problem, read_object};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::batch::failed_result;
use super::parameters::Query;

/// Create a link
///
/// The answer comes once the link is on disk, and the link then works on every node.
#[utoipa::path(post, path = "/api/links", tag = "Links", request_body = CreateLinkRequest,
    params(DomainQuery, ("Idempotency-Key" = Option<String>, Header, description = "Makes a retry safe for 24 hours.")),
    responses(
        (status = 201, description = "The new link.", body = LinkResponse),
        (status = 200, description = "With `reuse`: the link that was there already.", body = LinkResponse),
        (status = 409, description = "The alias is taken."),
    ),
)]
pub(super) async fn create_link(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    headers: HeaderMap,
    body: Body<{ limits::BODY_BYTES }>,
) -> Result<Response, Problem> {
    let render = |mut results: Vec<BatchResult>| match results.pop() {
        Some(BatchResult {
            status,
            link: Some(link),
            ..
        }) => (status, to_json(&link)),
        Some(BatchResult { status, error, .. }) => (status, to_json(&error)),
        None => (500, Vec::new()),
    };
    create(
        &state,
        &actor,
        &headers,
        Creation {
            route: "link",
            query,
            links: vec![body.parse()?],
            render,
        },
    )
    .await
}

/// Create up to 1,000 links
///
/// Each link succeeds or fails on its own. Those that succeed are committed together.
#[utoipa::path(post, path = "/api/batch/links", tag = "Links", request_body = BatchRequest,
    params(DomainQuery, ("Idempotency-Key" = Option<String>, Header, description = "Makes a retry safe for 24 hours.")),
    responses((status = 200, description = "A result for each link.", body = BatchResponse)),
)]
pub(super) async fn create_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<DomainQuery>,
    headers: HeaderMap,
    body: Body<{ limits::BATCH_BODY_BYTES }>,
) -> Result<Response, Problem> {
    let BatchRequest { links } = body.parse()?;
    let render = |results| (200, to_json(&BatchResponse { results }));
    create(
        &state,
        &actor,
        &headers,
        Creation {
            route: "batch",
            query,
            links,
            render,
        },
    )
    .await
}

struct Creation<'a> {
    route: &'static str,
    query: DomainQuery,
    links: Vec<&'a RawValue>,
    render: fn(Vec<BatchResult>) -> (u16, Vec<u8>),
}

async fn create(
    state: &AppState,
    actor: &Actor,
    headers: &HeaderMap,
    creation: Creation<'_>,
) -> Result<Response, Problem> {
    let Creation {
        route,
        query,
        links,
        render,
    } = creation;
    let key = headers.get("idempotency-key");
    // The JSON is sorted and has no white space, as a client may serialise its retry anew.
    let mut canonical = to_json(&query.domain);
    let mut drafts = Vec::with_capacity(links.len());
    for text in links {
        if key.is_some() {
            let value = check_size(text)
                .ok()
                .and_then(|()| serde_json::from_str::<Value>(text.get()).ok());
            canonical.extend(value.as_ref().map_or_else(|| text.get().into(), to_json));
        }
        drafts.push(read_draft(text, &query));
    }

    let policy = state.app().policy().clone();
    let now = state.app().now();
    let render = move |outcomes: &[hoplet_service::Result<Created>]| {
        let result = |outcome| match outcome {
            Ok(Created { link, reused }) => {
                let link = Some(LinkResponse::new(link, &policy, now));
                BatchResult {
                    status: if reused { 200 } else { 201 },
                    link,
                    error: None,
                }
            }
            Err(error) => failed_result(error),
        };
        render(outcomes.iter().cloned().map(result).collect())
    };
    let StoredResponse {
        status,
        body,
        replayed,
    } = match key {
        Some(key) => {
            let retry = IdempotentRequest {
                key: key.as_bytes(),
                route,
                body: &canonical,
                render: Box::new(render),
            };
            state
                .app()
                .links
                .create_many_once(actor, drafts, retry)
                .await?
        }
        None => {
            let (status, body) = render(&state.app().links.create_many(actor, drafts).await?);
            StoredResponse {
                status,
                body,
                replayed: false,
            }
        }
    };
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let content_type = if status.is_success() {
        "application/json"
    } else {
        PROBLEM_JSON
    };
    let replayed = replayed.then_some([("idempotent-replayed", "true")]);
    Ok((status, [(CONTENT_TYPE, content_type)], replayed, body).into_response())
}

fn check_size(text: &RawValue) -> Result<(), Invalid> {
    if text.get().len() > limits::BODY_BYTES {
        return Err(Invalid::new(
            "link",
            Refusal::TooLarge {
                limit: limits::BODY_BYTES,
            },
        ));
    }
    Ok(())
}

fn read_draft(text: &RawValue, query: &DomainQuery) -> Result<LinkDraft, Invalid> {
    check_size(text)?;
    let mut draft = LinkDraft::from(read_object::<CreateLinkRequest>("link", text)?);
    draft.domain = draft.domain.or_else(|| query.domain.clone());
    Ok(draft)
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}
