//! The pages under `/app`, and signing in.
//!
//! Each has a function that shows it and, if it has forms, one that acts on them. Both only
//! translate between the page and the service, and every page works without its script.

mod administration;
mod answers;
mod api_docs;
mod assets;
mod campaigns;
mod changes;
mod context;
mod entrance;
mod href;
mod image_field;
mod links;
mod navigation;
mod settings;
mod sign_in;
mod statistics;
mod typed;
mod utm;

use axum::extract::DefaultBodyLimit;
use axum::http::HeaderValue;
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use hoplet_web::{AppState, NO_STORE, answer_once};
use tower_http::compression::{CompressionLayer, CompressionLevel};

use self::administration::{blocks, health, quotas, reports, user_deletion, users};
use self::context::Context;
use self::links::{editor, experiment, history, list, qr, revert};
use self::settings::{
    account, audit, conversions, domains, key_changes, keys, member_removal, members, shares, tags,
    transfer, webhooks, workspace,
};
use self::statistics::{downloads, live};

pub use self::api_docs::OpenApiDocument;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A page that `$show` draws, after `$act` has dealt with a form that was sent to it.
macro_rules! page {
    ($show:path) => {
        get(async |cx: Context| cx.conclude($show(&cx).await))
    };
    ($show:path, $act:path) => {
        page!($show).post(async |mut cx: Context| {
            let done = cx.act_once($act(&cx)).await;
            match cx.settle(done) {
                Some(response) => response,
                None => cx.conclude($show(&cx).await),
            }
        })
    };
}

pub fn routes(state: &AppState, openapi_document: OpenApiDocument) -> Router<AppState> {
    sign_in::routes()
        .merge(app_routes(openapi_document))
        .route_layer(from_fn_with_state(state.clone(), answer_once))
}

fn app_routes(openapi_document: OpenApiDocument) -> Router<AppState> {
    let pages = [
        ("links", page!(list::show, list::act)),
        ("links/new", page!(editor::show_new, editor::create)),
        ("links/edit", page!(editor::show, editor::act)),
        ("links/qr", page!(qr::show, qr::act)),
        ("links/buttons", page!(links::buttons::show)),
        (
            "links/campaign",
            page!(campaigns::builder::show, campaigns::builder::act),
        ),
        ("links/campaign/links", page!(campaigns::links::show)),
        (
            "links/misprints",
            page!(links::misprints::show, links::misprints::act),
        ),
        ("links/directory", page!(links::directory::open)),
        ("links/history", page!(history::show)),
        ("links/revert", page!(revert::show, revert::act)),
        ("links/experiment", page!(experiment::show, experiment::act)),
        ("stats", page!(statistics::show)),
        ("stats/conversions", page!(downloads::conversions)),
        ("stats/clicks", page!(downloads::clicks)),
        ("stats/figures", page!(downloads::figures)),
        ("live", page!(live::show)),
        ("settings/workspace", page!(workspace::show, workspace::act)),
        ("settings/members", page!(members::show, members::act)),
        (
            "settings/members/remove",
            page!(member_removal::show, member_removal::act),
        ),
        ("settings/keys", page!(keys::show, keys::act)),
        (
            "settings/keys/changes",
            page!(key_changes::show, key_changes::act),
        ),
        ("settings/domains", page!(domains::show, domains::act)),
        (
            "settings/domains/edit",
            page!(domains::show_one, domains::edit),
        ),
        ("settings/tags", page!(tags::show, tags::act)),
        (
            "settings/channels",
            page!(settings::channels::show, settings::channels::act),
        ),
        (
            "settings/images",
            page!(settings::images::show, settings::images::act),
        ),
        (
            "settings/images/upload",
            page!(settings::images::show).post(settings::images::receive),
        ),
        ("settings/shares", page!(shares::show, shares::act)),
        (
            "settings/conversions",
            page!(conversions::show, conversions::act),
        ),
        (
            "settings/import",
            page!(transfer::show)
                .post(transfer::receive)
                .layer(DefaultBodyLimit::max(transfer::BODY_BYTES)),
        ),
        ("settings/export", page!(transfer::export)),
        ("settings/webhooks", page!(webhooks::show, webhooks::create)),
        (
            "settings/webhooks/edit",
            page!(webhooks::show_one, webhooks::act),
        ),
        ("settings/audit", page!(audit::show)),
        ("account", page!(account::show, account::act)),
        ("admin/users", page!(users::show, users::act)),
        (
            "admin/users/delete",
            page!(user_deletion::show, user_deletion::act),
        ),
        ("admin/quotas", page!(quotas::show, quotas::act)),
        ("admin/workspaces", page!(administration::workspaces::show)),
        ("admin/reports", page!(reports::show, reports::act)),
        ("admin/blocks", page!(blocks::show, blocks::act)),
        ("admin/audit", page!(audit::show_whole)),
        ("admin/health", page!(health::show)),
        ("{*unknown}", page!(context::refuse_unknown)),
    ];
    let routes = Router::new()
        .route("/app", get(entrance::enter))
        .route("/app/", get(entrance::enter))
        .route(
            "/app/api",
            get(api_docs::show).layer(Extension(openapi_document)),
        )
        .route("/app/shared", get(statistics::show_shared))
        .route("/app/style.css", get(assets::get_style))
        .route("/app/scripts/{version}/{name}", get(assets::get_script));
    pages
        .into_iter()
        .fold(routes, |routes, (path, page)| {
            routes.route(&format!("/app/{{workspace}}/{path}"), page)
        })
        .route_layer(map_response(protect))
        .route_layer(CompressionLayer::new().quality(CompressionLevel::Precise(3)))
}

async fn protect(mut response: Response) -> Response {
    let texts = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, text) in texts {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(text));
    }
    response
        .headers_mut()
        .entry(CACHE_CONTROL)
        .or_insert(NO_STORE);
    response
}
