//! A link's history.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use hoplet_domain::RevertChoices;
use hoplet_service::{HistoryEntry, LinkResponse, PageRequest, Paged};
use hoplet_web::{AppState, Caller, Problem, Sent};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::{IntoParams, ToSchema};

use super::links::show;
use super::parameters::{CodePath, DomainQuery, IfMatch, Query};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct HistoryQuery {
    /// The link's domain, if it is not the default one.
    domain: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 50)]
    limit: Option<i64>,
    /// The `nextCursor` of the page before.
    cursor: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct RevertRequest {
    #[schema(minimum = 1)]
    version: u64,
    /// Also take that version's guards where they let more people in. By default the stricter ones stay.
    drop_guards: Option<bool>,
    /// Also end the further names that the link has gained since.
    drop_aliases: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Version)]
struct VersionResponse {
    version: u64,
    /// `create`, `edit`, `revert`, `delete` or `restore`.
    action: String,
    #[schema(value_type = String, format = DateTime)]
    time: Timestamp,
    user_id: String,
    /// Null for the built-in administrator.
    email: Option<String>,
    /// Each changed field with its `from` and `to`.
    #[schema(value_type = Object)]
    changes: Map<String, Value>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = History)]
pub struct HistoryResponse {
    /// The newest first.
    versions: Vec<VersionResponse>,
    next_cursor: Option<String>,
}

/// Read a link's history
#[utoipa::path(get, path = "/api/links/{code}/history", tag = "Links", params(CodePath, HistoryQuery), responses(
    (status = 200, description = "One page.", body = HistoryResponse),
    (status = 404, description = "There is no such link, or it has been swept."),
))]
pub(super) async fn get_history(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(HistoryQuery {
        domain,
        limit,
        cursor,
    }): Query<HistoryQuery>,
) -> Result<Json<HistoryResponse>, Problem> {
    Ok(Json(
        state
            .service()
            .history(&actor, &code.on(domain), &PageRequest { limit, cursor })
            .await?
            .into(),
    ))
}

/// Give a link the fields of an earlier version
#[utoipa::path(post, path = "/api/links/{code}/revert", tag = "Links", params(CodePath, DomainQuery, IfMatch),
    request_body = RevertRequest,
    responses(
        (status = 200, description = "The link, at a new version.", body = LinkResponse),
        (status = 404, description = "There is no such link, or it is deleted."),
    ),
)]
pub(super) async fn revert_link(
    State(state): State<AppState>,
    Caller(actor): Caller,
    code: CodePath,
    Query(query): Query<DomainQuery>,
    expected: IfMatch,
    Sent(request): Sent<RevertRequest>,
) -> Result<Response, Problem> {
    let choices = RevertChoices {
        drop_guards: request.drop_guards.unwrap_or_default(),
        drop_aliases: request.drop_aliases.unwrap_or_default(),
    };
    let address = code.on(query.domain);
    let link = state
        .service()
        .revert_link(
            &actor,
            &address,
            request.version,
            choices,
            expected.versions(),
        )
        .await?;
    Ok(show(&state, link))
}

impl From<Paged<HistoryEntry>> for HistoryResponse {
    fn from(page: Paged<HistoryEntry>) -> Self {
        let Paged {
            entries,
            next_cursor,
        } = page.map(
            |HistoryEntry {
                 version,
                 action,
                 time,
                 user,
                 email,
                 changes,
             }| {
                let (user_id, email) = (user.0.to_string(), email.map(|email| email.to_string()));
                VersionResponse {
                    version,
                    action,
                    time,
                    user_id,
                    email,
                    changes,
                }
            },
        );
        Self {
            versions: entries,
            next_cursor,
        }
    }
}
