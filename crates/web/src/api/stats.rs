//! Statistics.

use axum::Json;
use axum::extract::State;
use hoplet_service::{RangeRequest, Stats};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::parameters::{CodePath, Query};
use super::{Caller, Problem};
use crate::app::AppState;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct StatsQuery {
    /// The first day. The default is the day on which the link was made.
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
    /// The link's domain, if it is not the default one.
    domain: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Stats)]
pub struct StatsResponse {
    /// Visits by people.
    clicks: u64,
    /// Visits by machines. No other figure includes them.
    bots: u64,
    /// Every bucket of the range, the empty ones too.
    series: Vec<Bucket>,
}

#[derive(Serialize, ToSchema)]
struct Bucket {
    #[schema(format = DateTime, example = "2026-09-01T00:00:00+02:00")]
    start: String,
    clicks: u64,
}

impl From<Stats> for StatsResponse {
    fn from(stats: Stats) -> Self {
        let bucket = |bucket: hoplet_service::Bucket| Bucket {
            start: bucket.start.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
            clicks: bucket.clicks,
        };
        Self {
            clicks: stats.clicks,
            bots: stats.bots,
            series: stats.series.into_iter().map(bucket).collect(),
        }
    }
}

/// Get a link's statistics
#[utoipa::path(get, path = "/api/links/{code}/stats", tag = "Statistics", params(CodePath, StatsQuery), responses(
    (status = 200, description = "The statistics.", body = StatsResponse),
    (status = 404, description = "There is no such link, or it is deleted."),
))]
pub(super) async fn get_link_stats(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<StatsQuery>,
) -> Result<Json<StatsResponse>, Problem> {
    let StatsQuery { from, to, tz, interval, domain } = query;
    let range = RangeRequest { from, to, tz, interval };
    Ok(Json(state.service().link_stats(&actor, &code.on(domain), &range).await?.into()))
}
