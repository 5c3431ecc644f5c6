//! Clicks as a streamed file.

use std::io;

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use hoplet_domain::limits;
use hoplet_service::{ClickReader, Error, ExportFormat, NamedClick};

use super::click_files::{write_csv, write_json_lines};
use crate::caller::StreamCaller;
use crate::state::AppState;

pub async fn download_clicks(
    state: AppState,
    caller: StreamCaller,
    mut reader: ClickReader,
    format: ExportFormat,
) -> Result<Response, Error> {
    let encode = move |clicks: Vec<NamedClick>, is_first| async move {
        let write = move || {
            let mut bytes = Vec::new();
            match format {
                ExportFormat::Csv => write_csv(clicks, is_first, &mut bytes),
                _ => write_json_lines(clicks, &mut bytes),
            }
            .map(|()| bytes)
        };
        // Off the threads that answer visits.
        tokio::task::spawn_blocking(write).await?
    };
    let slot = state.stream_slot()?;
    // Read before the status is sent, so that a refusal can still be one. A later failure breaks
    // the connection, which no client takes for the end of the file.
    let first = state
        .app()
        .statistics
        .next_clicks(&mut reader, limits::EXPORT_STEP_CLICKS)
        .await?;
    let rest = stream::try_unfold(
        (state, caller, reader, slot),
        move |(state, caller, mut reader, slot)| async move {
            caller.check_again(&state).await.map_err(io::Error::other)?;
            let clicks = state
                .app()
                .statistics
                .next_clicks(&mut reader, limits::EXPORT_STEP_CLICKS)
                .await
                .map_err(io::Error::other)?;
            io::Result::Ok(if clicks.is_empty() {
                None
            } else {
                Some((encode(clicks, false).await?, (state, caller, reader, slot)))
            })
        },
    );
    let headers = match format {
        ExportFormat::Csv => [
            (CONTENT_TYPE, "text/csv; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment; filename=clicks.csv"),
        ],
        _ => [
            (CONTENT_TYPE, "application/x-ndjson"),
            (CONTENT_DISPOSITION, "attachment; filename=clicks.jsonl"),
        ],
    };
    Ok((
        headers,
        Body::from_stream(stream::once(encode(first, true)).chain(rest)),
    )
        .into_response())
}
