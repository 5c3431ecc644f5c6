//! Clicks as they happen, over server-sent events.

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use hoplet_api_types::{ClickResponse, LiveQuery};
use hoplet_domain::limits;
use hoplet_web::{AppState, Problem, StreamCaller};
use tokio::time::{sleep, timeout};

use super::parameters::CodePath;
use super::selection::{Selected, SelectionQuery};

/// Follow a link's clicks
#[utoipa::path(get, path = "/api/links/{code}/live", tag = "Clicks", params(CodePath, LiveQuery, SelectionQuery), responses(
    (status = 200, description = "A `click` event for each, with a `Click` as its data.", body = String, content_type = "text/event-stream"),
    (status = 404, description = "There is no such link, or it is deleted."),
))]
pub(super) async fn follow_link_clicks(
    state: State<AppState>,
    caller: StreamCaller,
    headers: HeaderMap,
    selected: Selected<LiveQuery>,
) -> Result<Response, Problem> {
    follow_clicks(state, caller, headers, selected).await
}

/// Follow the clicks of a workspace, tag or domain
#[utoipa::path(get, path = "/api/live", tag = "Clicks", params(LiveQuery, SelectionQuery), responses(
    (status = 200, description = "A `click` event for each, with a `Click` as its data.", body = String, content_type = "text/event-stream"),
))]
pub(super) async fn follow_clicks(
    State(state): State<AppState>,
    caller: StreamCaller,
    headers: HeaderMap,
    Selected(selection, query): Selected<LiveQuery>,
) -> Result<Response, Problem> {
    let cursor = headers
        .get("last-event-id")
        .and_then(|id| id.to_str().ok())
        .or(query.cursor.as_deref());
    let slot = state.stream_slot()?;
    let mut reader = state
        .app()
        .statistics
        .follow_clicks(&caller.actor, &selection, cursor)
        .await?;
    let start = reader.cursor().unwrap_or_default();
    let first = state.app().statistics.next_live_clicks(&mut reader).await?;
    let end = timeout(
        limits::LIVE_STREAM_LIFETIME,
        state.stopping.clone().cancelled_owned(),
    );

    // A failure ends the stream, and the client resumes from the last id that it saw.
    let later = stream::unfold(
        (state, caller, reader, slot, false),
        async |(state, caller, mut reader, slot, was_full)| {
            if !was_full {
                sleep(limits::LIVE_POLL_INTERVAL).await;
            }
            let clicks = state
                .app()
                .statistics
                .next_live_clicks(&mut reader)
                .await
                .ok()?;
            caller.check_again(&state).await.ok()?;
            let is_full = clicks.len() == limits::PAGE_CLICKS;
            Some((clicks, (state, caller, reader, slot, is_full)))
        },
    );
    let clicks = stream::iter([first])
        .chain(later)
        .flat_map(stream::iter)
        .map(ClickResponse::from);
    let events = clicks.map(|click| {
        Event::default()
            .event("click")
            .id(&click.id)
            .json_data(&click)
    });
    // Some clients and proxies show nothing of an answer until it has a first byte. With the id, a
    // client that has seen no click yet misses none while it reconnects.
    let opened = stream::iter([Ok(Event::default().id(start))]);
    let sse = Sse::new(opened.chain(events).take_until(end)).keep_alive(KeepAlive::default());
    Ok(([("x-accel-buffering", "no")], sse).into_response())
}
