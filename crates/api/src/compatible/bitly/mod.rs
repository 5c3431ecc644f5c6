//! The part of Bitly's API v4 that shortens, reads, edits and counts.

mod clicks;

use axum::extract::{Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use hoplet_domain::{Invalid, Link, LinkDraft, LinkPatch, Patch, Refusal};
use hoplet_service::{Actor, App, Error, LinkAddress};
use hoplet_web::{AppState, Caller, Problem, bearer_token};
use jiff::Timestamp;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::input::Input;

pub(super) fn routes() -> Router<AppState> {
    let answer = async |State(state): State<AppState>, request| {
        answer(&state, request).await.map_err(refusal)
    };
    Router::new().route("/v4/{*call}", any(answer))
}

/// An id has slashes in it, so no router can tell these apart.
async fn answer(state: &AppState, request: Request) -> Result<(StatusCode, Json<Value>), Problem> {
    let (mut request, body) = request.into_parts();
    let app = state.app();
    let key = bearer_token(&request.headers)
        .or_else(|| request.headers.get(AUTHORIZATION)?.to_str().ok());
    let key = key
        .ok_or(Error::Unauthenticated(Refusal::MissingBearerKey))?
        .to_owned();
    let Caller(actor) = Caller::with_key(&mut request, state, &key).await?;
    let sent = Input::of_body(&request, body, state).await?;
    let path = percent_decode_str(request.uri.path()["/v4/".len()..].trim_end_matches('/'))
        .decode_utf8_lossy();
    let (call, id) = path.split_once('/').unwrap_or((&path, ""));
    let counted = ["/clicks", "/clicks/summary"]
        .map(|end| id.strip_suffix(end).filter(|id| id.contains('/')));
    let fields = match (&request.method, call, counted) {
        (&Method::POST, "shorten" | "bitlinks", _) if id.is_empty() => {
            return create(app, &actor, &sent, call == "shorten").await;
        }
        (&Method::POST, "expand", _) => show(
            app,
            &app.links
                .expand(&actor, &address(app, &sent.required("bitlink_id")?))
                .await?,
        ),
        (&Method::GET, "bitlinks", [Some(id), _] | [_, Some(id)]) => {
            clicks::count(
                app,
                &actor,
                address(app, id),
                &Input::of_query(&request),
                counted[1].is_some(),
            )
            .await?
        }
        (&Method::GET, "bitlinks", _) => {
            show(app, &app.links.get(&actor, &address(app, id)).await?)
        }
        (&Method::PATCH, "bitlinks", _) => show(
            app,
            &app.links
                .edit(&actor, &address(app, id), changes(&sent)?.into(), None)
                .await?,
        ),
        _ => return Err(Error::NotFound(Refusal::UnknownCall { product: "Bitly" }).into()),
    };
    Ok((StatusCode::OK, Json(fields)))
}

async fn create(
    app: &App,
    actor: &Actor,
    sent: &Input,
    tells_if_new: bool,
) -> Result<(StatusCode, Json<Value>), Problem> {
    sent.required("long_url")?;
    // Clients name it unasked, and nobody else can serve it.
    let domain = sent.text("domain")?.filter(|domain| domain != "bit.ly");
    let created = app
        .links
        .create(
            actor,
            LinkDraft {
                domain,
                reuse: true,
                options: changes(sent)?,
                ..LinkDraft::default()
            },
        )
        .await?;
    Ok((
        if tells_if_new && !created.reused {
            StatusCode::CREATED
        } else {
            StatusCode::OK
        },
        Json(show(app, &created.link)),
    ))
}

fn changes(sent: &Input) -> Result<LinkPatch, Invalid> {
    if sent.flag("archived")? == Some(true) {
        return Err(Invalid::new("archived", Refusal::ArchiveUnsupported));
    }
    if sent
        .0
        .get("deeplinks")
        .and_then(Value::as_array)
        .is_some_and(|links| !links.is_empty())
    {
        return Err(Invalid::new("deeplinks", Refusal::DeepLinksUnsupported));
    }
    Ok(LinkPatch {
        url: Patch::set_or_keep(sent.text("long_url")?),
        title: sent.patch("title", Input::text)?,
        tags: sent.patch("tags", Input::list)?,
        ..LinkPatch::default()
    })
}

fn address(app: &App, id: &str) -> LinkAddress {
    let id = without_scheme(id);
    match app.links.address_of(format!("https://{id}"), None) {
        known @ LinkAddress {
            domain: Some(_), ..
        } => known,
        _ => LinkAddress {
            domain: None,
            code: id.strip_prefix("bit.ly/").unwrap_or(id).into(),
        },
    }
}

fn show(app: &App, link: &Link) -> Value {
    let domains = &app.policy().domains;
    let short_url = domains.short_url(&link.name);
    json!({
        "id": without_scheme(&short_url),
        "link": short_url,
        "long_url": link.options.url,
        "title": link.title(),
        "tags": link.options.tags,
        "created_at": show_time(link.created_at),
        "custom_bitlinks": Vec::from_iter(link.options.aliases.iter().map(|name| domains.short_url(name))),
        "archived": false,
        "deeplinks": [],
        "references": {"group": ""},
    })
}

fn show_time(time: Timestamp) -> String {
    time.strftime("%FT%T+0000").to_string()
}

fn without_scheme(url: &str) -> &str {
    url.split_once("://").map_or(url, |(_, rest)| rest)
}

fn refusal(problem: Problem) -> Response {
    let reason = problem.refusal.to_string();
    let field = problem
        .field
        .as_deref()
        .map(|field| if field == "url" { "long_url" } else { field });
    let (status, message) = match (problem.status_code(), field) {
        (_, Some(field)) => (
            StatusCode::BAD_REQUEST,
            format!("INVALID_ARG_{}", field.to_uppercase()),
        ),
        (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => {
            (StatusCode::FORBIDDEN, "FORBIDDEN".into())
        }
        (StatusCode::NOT_FOUND, _) => (StatusCode::NOT_FOUND, "NOT_FOUND".into()),
        (status, _) => (status, problem.code.to_uppercase()),
    };
    let errors = Vec::from_iter(
        field.map(|field| json!({"field": field, "error_code": "invalid", "message": reason})),
    );
    let fields = json!({"message": message, "description": problem.detail, "resource": "bitlinks", "errors": errors});
    (status, problem.headers(), Json(fields)).into_response()
}
