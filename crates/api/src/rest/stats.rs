//! Statistics.

use axum::Json;
use axum::extract::State;
use hoplet_service::RangeRequest;
use hoplet_web::{AppState, Caller, Problem};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{CodePath, Query};
use super::selection::{Selected, SelectionQuery};
use super::stats_response::StatsResponse;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct StatsQuery {
    /// The first day. The default is the day on which the link, or the workspace's first, was made.
    #[param(format = Date)]
    from: Option<String>,
    /// The last day, which is included. The default is today.
    #[param(format = Date)]
    to: Option<String>,
    /// The IANA time zone in which days begin and end.
    #[param(default = "UTC", example = "Europe/Berlin")]
    tz: Option<String>,
    #[param(default = "day", pattern = "^(hour|day|month)$")]
    interval: Option<String>,
    /// How many values each breakdown shows before its remainder.
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<i64>,
}

/// Get a link's statistics
#[utoipa::path(get, path = "/api/links/{code}/stats", tag = "Statistics", params(CodePath, StatsQuery, SelectionQuery), responses(
    (status = 200, description = "The statistics.", body = StatsResponse),
    (status = 404, description = "There is no such link, or it is deleted."),
))]
pub(super) async fn get_link_stats(
    state: State<AppState>,
    caller: Caller,
    selected: Selected<StatsQuery>,
) -> Result<Json<StatsResponse>, Problem> {
    get_stats(state, caller, selected).await
}

/// Get the statistics of a workspace, tag or domain
///
/// They include the clicks of deleted links, and rank the top links.
#[utoipa::path(get, path = "/api/stats", tag = "Statistics", params(StatsQuery, SelectionQuery), responses(
    (status = 200, description = "The statistics.", body = StatsResponse),
))]
pub(super) async fn get_stats(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Selected(selection, query): Selected<StatsQuery>,
) -> Result<Json<StatsResponse>, Problem> {
    let StatsQuery {
        from,
        to,
        tz,
        interval,
        limit,
    } = query;
    let report = state
        .service()
        .stats(
            &actor,
            &selection,
            &RangeRequest {
                from,
                to,
                tz,
                interval,
            },
            limit,
        )
        .await?;
    Ok(Json(StatsResponse::new(
        report,
        &state.service().policy().domains,
    )))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct MissingCodesQuery {
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<i64>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = MissingCodes)]
pub(super) struct MissingCodesResponse {
    /// The most visited first.
    codes: Vec<MissingCode>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct MissingCode {
    code: String,
    domain: String,
    /// By people and machines. During a scan of codes, it is a lower bound.
    visits: u64,
    #[schema(value_type = String, format = DateTime)]
    last_visited_at: Timestamp,
}

/// List the most-visited codes that do not exist
#[utoipa::path(get, path = "/api/missing-codes", tag = "Statistics", params(MissingCodesQuery), responses(
    (status = 200, description = "The codes.", body = MissingCodesResponse),
    (status = 403, description = "The key is not an administrator's."),
))]
pub(super) async fn list_missing_codes(
    State(state): State<AppState>,
    Caller(actor): Caller,
    Query(query): Query<MissingCodesQuery>,
) -> Result<Json<MissingCodesResponse>, Problem> {
    let codes = state
        .service()
        .missing_codes(&actor, query.limit)
        .await?
        .into_iter()
        .map(|missing| MissingCode {
            code: missing.code.to_string(),
            domain: state
                .service()
                .policy()
                .domains
                .get(missing.domain)
                .url
                .host()
                .into(),
            visits: missing.visits,
            last_visited_at: Timestamp::from_millisecond(missing.last_at).unwrap_or_default(),
        });
    Ok(Json(MissingCodesResponse {
        codes: codes.collect(),
    }))
}
