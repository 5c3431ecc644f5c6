//! Trying a link's rules out.

use axum::Json;
use axum::extract::State;
use hoplet_api_types::{DescribedVisit, DomainQuery, Explanation};
use hoplet_web::{AppState, Caller, Problem, Sent};

use super::parameters::{CodePath, Query};

/// Tell where a visitor would go, and why
#[utoipa::path(post, path = "/api/links/{code}/explain", tag = "Links", params(CodePath, DomainQuery),
    request_body = DescribedVisit,
    responses(
        (status = 200, description = "The decision. No click is counted.", body = Explanation),
        (status = 404, description = "There is no such link."),
    ),
)]
pub(super) async fn explain_link(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<DomainQuery>,
    Sent(visit): Sent<DescribedVisit>,
) -> Result<Json<Explanation>, Problem> {
    Ok(Json(
        state
            .app()
            .links
            .explain(
                &actor,
                &code.on(query.domain),
                visit,
                &state.node.pipeline.describer,
            )
            .await?,
    ))
}
