//! Importing a file, and exporting one.

use std::io::{BufWriter, Seek};

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use hoplet_api_types::{ExportQuery, ImportQuery, ImportResponse};
use hoplet_domain::{Refusal, limits};
use hoplet_service::{Error, ImportMode, ImportRequest, JsonOutcomes, ReadOptions, Upload};
use hoplet_web::{AppState, Caller, Problem, StreamCaller, download_links};
use tokio_util::io::ReaderStream;

use super::parameters::Query;

/// Import links from a file
///
/// The body is the file itself. It can be sent again, and adds nothing twice.
#[utoipa::path(post, path = "/api/import", tag = "Links", params(ImportQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, description = "What became of each row.", body = ImportResponse)),
)]
pub(super) async fn import_links(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<ImportQuery>,
    body: Body,
) -> Result<Response, Problem> {
    let ImportQuery {
        dry_run,
        verify,
        domain,
        map,
        timezone,
        date_order,
        encoding,
        separator,
        table,
    } = query;
    let map = map
        .iter()
        .flat_map(|map| map.split(','))
        .map(String::from)
        .collect();
    let mode = ImportMode::of(dry_run == Some(true), verify == Some(true));
    let options = ReadOptions {
        map,
        timezone,
        date_order,
        encoding,
        separator,
        table,
        has_seen_columns: false,
    };
    let mut upload = state.app().transfer.begin_upload(&actor)?;
    if body.size_hint().lower() > limits::UPLOAD_BYTES {
        return Err(Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "body_too_large",
            Upload::too_large().refusal,
        ));
    }
    let mut chunks = state.with_idle_timeout(body).into_data_stream();
    while let Some(chunk) = chunks.next().await {
        upload.append(&chunk.map_err(|error| {
            Problem::malformed(Refusal::BodyUnreadable {
                cause: error.to_string(),
            })
        })?)?;
    }
    // The report waits on disk, so that the status can still tell of a failure.
    let report = JsonOutcomes::new(BufWriter::new(upload.file_for_outcomes()?));
    let (report, summary) = upload
        .import(
            ImportRequest {
                options,
                domain,
                mode,
                may_add_domains: true,
            },
            report,
            JsonOutcomes::add,
        )
        .await?;
    let finished = report.finish(&summary).and_then(|report| {
        let mut file = report.into_inner()?;
        file.rewind().map(|()| tokio::fs::File::from_std(file))
    });
    let file = finished.map_err(|_| Error::Unavailable(Refusal::NoRoomForFile))?;
    Ok((
        [(CONTENT_TYPE, "application/json")],
        Body::from_stream(ReaderStream::new(file)),
    )
        .into_response())
}

/// Export the workspace's links
///
/// It is for owners, as the file holds the hashes of the links' passwords.
#[utoipa::path(get, path = "/api/export", tag = "Links", params(ExportQuery), responses(
    (status = 200, description = "The file.", content((String = "text/csv"), (String = "application/x-ndjson"))),
))]
pub(super) async fn export_links(
    State(state): State<AppState>,
    caller: StreamCaller,
    Query(query): Query<ExportQuery>,
) -> Result<Response, Problem> {
    Ok(download_links(state, caller, query.format.as_deref()).await?)
}
