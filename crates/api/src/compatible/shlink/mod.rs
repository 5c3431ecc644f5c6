//! Shlink's REST API, which its web client and mobile apps speak.

mod call;
mod domains;
mod links;
mod problem;
mod rules;
mod tags;
mod visits;

use axum::extract::{Request, State};
use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_MAX_AGE, ACCESS_CONTROL_REQUEST_HEADERS, CONTENT_TYPE,
};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, patch};
use axum::{Json, Router};
use hoplet_domain::Refusal;
use hoplet_service::Error;
use hoplet_web::{Anyone, AppState};
use jiff::Timestamp;
use serde_json::{Value, json};

use self::call::Call;
use self::problem::{Result, ShlinkProblem};

/// The release whose API this follows. Clients offer their features by it.
const VERSION: &str = "5.1.0";

pub(super) fn routes() -> Router<AppState> {
    let calls = Router::new()
        .route("/health", get(get_health))
        .route("/short-urls", get(links::list).post(links::create))
        .route("/short-urls/{*code}", any(answer_about_link))
        .route(
            "/tags",
            get(tags::list).put(tags::rename).delete(tags::delete),
        )
        .route("/tags/stats", get(tags::list_with_totals))
        .route("/tags/{tag}/visits", get(visits::of_tag))
        .route("/domains", get(domains::list))
        .route("/domains/redirects", patch(domains::edit))
        .route("/domains/{domain}/visits", get(visits::of_domain))
        .route("/visits", get(visits::get_totals))
        .route("/visits/non-orphan", get(visits::of_workspace))
        .route("/visits/orphan", get(visits::of_unknown_codes))
        .route(
            "/mercure-info",
            get(async |_: Call| {
                ShlinkProblem::new(
                    StatusCode::NOT_IMPLEMENTED,
                    "mercure-not-configured",
                    "Hoplet has no Mercure hub",
                )
            }),
        );
    let rest = Router::new()
        .route("/rest/health", get(get_health))
        .route("/rest/{*unknown}", any(async || unknown_call()));
    ["/rest/v1", "/rest/v2", "/rest/v3"]
        .into_iter()
        .fold(rest, |routes, prefix| routes.nest(prefix, calls.clone()))
        .method_not_allowed_fallback(async || {
            ShlinkProblem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "method-not-allowed",
                "Hoplet does not offer this call",
            )
        })
        .route_layer(from_fn(allow_any_origin))
}

/// A code may have slashes in it, so no router can tell these apart.
async fn answer_about_link(call: Call) -> Result<Response> {
    let (code, part) = call
        .subject
        .rsplit_once('/')
        .filter(|(_, part)| ["visits", "redirect-rules"].contains(part))
        .unwrap_or((&call.subject, ""));
    let address = &call.address(code)?;
    let answer = async {
        let fields = match (&call.method, part) {
            (&Method::GET, "") if code == "shorten" && call.query.0.contains_key("longUrl") => {
                return links::shorten(&call).await;
            }
            (&Method::DELETE, "") => return links::delete(&call, address).await,
            (&Method::GET, "") => links::get(&call, address).await?,
            (&Method::PATCH, "") => links::edit(&call, address).await?,
            (&Method::GET, "visits") => visits::of_link(&call, address).await?,
            (&Method::DELETE, "visits") => visits::erase(&call, address).await?,
            (&Method::GET, "redirect-rules") => rules::get(&call, address).await?,
            (&Method::POST, "redirect-rules") => rules::replace(&call, address).await?,
            _ => return Err(unknown_call()),
        };
        Ok(Json(fields).into_response())
    };
    answer.await.map_err(|refusal| refusal.about_link(address))
}

async fn get_health(State(state): State<AppState>, _: Anyone) -> Response {
    let (status, word) = match state.app().links.is_unused().await {
        Ok(_) => (StatusCode::OK, "pass"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "fail"),
    };
    let home = state.app().public_url().to_string();
    let fields =
        json!({"status": word, "version": VERSION, "links": {"about": home, "project": home}});
    (
        status,
        [(CONTENT_TYPE, "application/health+json")],
        Json(fields),
    )
        .into_response()
}

/// That is safe because a browser adds no key by itself.
async fn allow_any_origin(request: Request, next: Next) -> Response {
    let mut response = if request.method() == Method::OPTIONS {
        let wanted = request
            .headers()
            .get(ACCESS_CONTROL_REQUEST_HEADERS)
            .map(|names| [(ACCESS_CONTROL_ALLOW_HEADERS, names.clone())]);
        let allowed = [
            (ACCESS_CONTROL_ALLOW_METHODS, "GET,POST,PUT,PATCH,DELETE"),
            (ACCESS_CONTROL_MAX_AGE, "3600"),
        ];
        (StatusCode::NO_CONTENT, allowed, wanted, ()).into_response()
    } else {
        next.run(request).await
    };
    response
        .headers_mut()
        .insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}

fn unknown_call() -> ShlinkProblem {
    Error::NotFound(Refusal::UnknownCall { product: "Shlink" }).into()
}

fn show_time(time: Timestamp) -> String {
    time.strftime("%FT%T+00:00").to_string()
}

fn show_summary(clicks: u64, bots: u64) -> Value {
    json!({"total": clicks + bots, "nonBots": clicks, "bots": bots})
}
