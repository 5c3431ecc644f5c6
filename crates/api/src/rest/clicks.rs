//! Single clicks: in pages, as a download, and erased.

use axum::Json;

use axum::extract::State;
use axum::http::StatusCode;

use axum::response::{IntoResponse, Response};

use hoplet_domain::{Invalid, Refusal};
use hoplet_service::{ClickResponse, ExportFormat, RangeRequest};
use hoplet_web::{AppState, Caller, Problem, Reader, download_clicks};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{CodePath, DomainQuery, Query};
use super::selection::{Selected, SelectionQuery};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct ClicksQuery {
    /// The first day, as in the statistics.
    #[param(format = Date)]
    from: Option<String>,
    #[param(format = Date)]
    to: Option<String>,
    #[param(default = "UTC")]
    tz: Option<String>,
    /// `json` gives a page. `csv` and `jsonl` stream all the clicks.
    #[param(inline)]
    format: Option<Format>,
    /// The size of a page.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<i64>,
    /// Start after this `nextCursor`, or after the click with this `id`.
    cursor: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Csv,
    Jsonl,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ClickList)]
struct ClickListResponse {
    /// The oldest first, bots included.
    clicks: Vec<ClickResponse>,
    next_cursor: Option<String>,
}

/// List or download a link's clicks
#[utoipa::path(get, path = "/api/links/{code}/clicks", tag = "Clicks", params(CodePath, ClicksQuery, SelectionQuery), responses(
    (status = 200, description = "The clicks.", content(
        (ClickListResponse = "application/json"), (String = "text/csv"), (String = "application/x-ndjson"),
    )),
    (status = 404, description = "There is no such link, or it is deleted."),
))]
pub(super) async fn list_link_clicks(
    state: State<AppState>,
    caller: Reader,
    selected: Selected<ClicksQuery>,
) -> Result<Response, Problem> {
    list_clicks(state, caller, selected).await
}

/// List or download the clicks of a workspace, tag or domain
#[utoipa::path(get, path = "/api/clicks", tag = "Clicks", params(ClicksQuery, SelectionQuery), responses(
    (status = 200, description = "The clicks.", content(
        (ClickListResponse = "application/json"), (String = "text/csv"), (String = "application/x-ndjson"),
    )),
))]
pub(super) async fn list_clicks(
    State(state): State<AppState>,
    caller: Reader,
    Selected(selection, query): Selected<ClicksQuery>,
) -> Result<Response, Problem> {
    let ClicksQuery {
        from,
        to,
        tz,
        format,
        limit,
        cursor,
    } = query;
    let range = RangeRequest {
        from,
        to,
        tz,
        interval: None,
    };
    let reader = state
        .service()
        .read_clicks(&caller.actor, &selection, &range, cursor.as_deref())
        .await?;
    match (format.unwrap_or(Format::Json), limit) {
        (Format::Json, _) => {
            let (clicks, next_cursor) = state.service().click_page(reader, limit).await?;
            Ok(Json(ClickListResponse {
                clicks: clicks.into_iter().map(Into::into).collect(),
                next_cursor,
            })
            .into_response())
        }
        (_, Some(_)) => Err(Invalid::new("limit", Refusal::LimitOnDownload).into()),
        (Format::Csv, None) => Ok(download_clicks(state, caller, reader, ExportFormat::Csv).await?),
        (Format::Jsonl, None) => {
            Ok(download_clicks(state, caller, reader, ExportFormat::JsonLines).await?)
        }
    }
}

/// Erase a link's clicks
///
/// They leave the link's and the workspace's statistics for good. The link keeps working and counts anew.
#[utoipa::path(delete, path = "/api/links/{code}/clicks", tag = "Clicks", params(CodePath, DomainQuery), responses(
    (status = 204, description = "Erased."),
    (status = 404, description = "There is no such link, or it has been swept."),
))]
pub(super) async fn erase_clicks(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<DomainQuery>,
) -> Result<StatusCode, Problem> {
    state
        .node
        .erase_clicks(&actor, &code.on(query.domain))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
