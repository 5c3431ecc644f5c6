//! `/app` itself, which leads to a workspace.

use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use hoplet_web::{AppState, Fields, Page, cookies, see_other, with_query};

use crate::href::Href;
use crate::sign_in::Browser;

/// The one that was last shown.
pub(crate) const WORKSPACE_COOKIE: &str = "hoplet_workspace";

/// The bookmarklet comes here, with `url` and `title`.
pub(crate) async fn enter(
    State(state): State<AppState>,
    browser: Browser,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, Page> {
    let Some(actor) = browser.actor else {
        return Ok(to_sign_in(&state, &uri));
    };
    let last = cookies::read(&headers, WORKSPACE_COOKIE).and_then(|id| id.parse().ok());
    let workspaces = state.app().accounts.workspaces(&actor).await?;
    let best = workspaces
        .iter()
        .map(|(workspace, _)| workspace)
        .min_by_key(|one| (Some(one.id.0) != last, one.is_personal));
    let base = state.app().public_url().base_path();
    let query = Fields::of_query(&uri);
    let page = if query.has("url") {
        "links/new"
    } else {
        "links"
    };
    let page = Href::new(format!(
        "{base}/app/{}/{page}",
        best.map_or(0, |workspace| workspace.id.0)
    ));
    Ok(see_other(
        page.with("url", query.get("url"))
            .with("title", query.get("title"))
            .to_string(),
    ))
}

pub(crate) fn to_sign_in(state: &AppState, from: &Uri) -> Response {
    let base = state.app().public_url().base_path();
    see_other(with_query(
        format!("{base}/-/sign-in"),
        &[("next", &format!("{base}{from}"))],
    ))
}
