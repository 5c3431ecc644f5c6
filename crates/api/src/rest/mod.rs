//! The JSON API under `/api`. One registration gives each handler its route and its OpenAPI entry.

mod audit;
mod batch;
mod blocks;
mod campaigns;
mod channels;
mod clicks;
mod conversions;
mod create;
mod deliveries;
mod domains;
mod erasure;
mod experiments;
mod explain;
mod external_links;
mod history;
mod images;
mod invitations;
mod key_changes;
mod keys;
mod link_pages;
mod links;
mod live;
mod mail;
mod members;
mod misprints;
mod openapi;
mod openapi_events;
mod openapi_reasons;
mod parameters;
mod qr;
mod quotas;
mod reports;
mod selection;
mod sessions;
mod stats;
mod stats_response;
mod stripe;
mod tags;
mod transfer;
mod two_factor;
mod users;
mod webhooks;
mod workspaces;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::from_fn;
use axum::routing::{any, get};
use hoplet_domain::{PublicUrl, Refusal};
use hoplet_web::{AppState, Problem};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::observe::observe;

/// The command line prints the same responses with `--json`.
pub(crate) mod responses {
    pub use super::audit::audit_log_response;
    pub use super::blocks::{block_list_response, block_response};
    pub use super::deliveries::{delivery_list_response, delivery_response};

    pub use super::invitations::invitation_response;
    pub use super::key_changes::undo_response;
    pub use super::keys::{key_list_response, key_response};

    pub use super::quotas::quota_list_response;
    pub use super::reports::report_list_response;

    pub use super::users::user_list_response;
    pub use super::webhooks::{new_webhook_response, webhook_list_response, webhook_response};
    pub use super::workspaces::all_workspaces_response;
}

pub fn openapi_document(public_url: &PublicUrl) -> serde_json::Value {
    let mut document = serde_json::json!(openapi::document(handlers().into_openapi(), public_url));
    document["webhooks"] = openapi_events::webhooks();
    let schemas = &mut document["components"]["schemas"];
    schemas["Reason"] = openapi_reasons::schema();
    schemas["Problem"]["properties"]["reason"] =
        serde_json::json!({"$ref": "#/components/schemas/Reason"});
    document
}

/// The routes for calls from within the process, which name their actor by [`hoplet_web::ActingAs`].
pub fn in_process_api(state: AppState) -> Router {
    Router::from(handlers())
        .fallback(refuse_route)
        .with_state(state)
}

pub(crate) fn routes(public_url: &PublicUrl) -> Router<AppState> {
    // The document is made when it is first asked for, and kept as text, which takes less memory.
    let public_url = public_url.clone();
    let document = Arc::new(LazyLock::new(move || {
        Bytes::from(openapi_document(&public_url).to_string())
    }));
    let get_document = async move || {
        (
            [(CONTENT_TYPE, "application/json")],
            Bytes::clone(&document),
        )
    };
    Router::from(handlers())
        .route("/api/openapi.json", get(get_document))
        .route("/api", any(refuse_route))
        .route("/api/", any(refuse_route))
        .route("/api/{*unknown}", any(refuse_route))
        .method_not_allowed_fallback(refuse_method)
        .route_layer(from_fn(observe))
}

fn handlers() -> OpenApiRouter<AppState> {
    OpenApiRouter::new()
        .routes(routes!(create::create_link, links::list_links))
        .routes(routes!(create::create_links, batch::edit_links))
        .routes(routes!(batch::delete_links))
        .routes(routes!(batch::restore_links))
        .routes(routes!(batch::move_links))
        .routes(routes!(
            links::get_link,
            links::edit_link,
            links::delete_link
        ))
        .routes(routes!(links::restore_link))
        .routes(routes!(erasure::purge_link))
        .routes(routes!(history::get_history))
        .routes(routes!(history::revert_link))
        .routes(routes!(history::preview_revert))
        .routes(routes!(
            external_links::get_external_link,
            external_links::upsert_external_link,
            external_links::delete_external_link
        ))
        .routes(routes!(explain::explain_link))
        .routes(routes!(qr::get_qr_code))
        .routes(routes!(qr::get_qr_style, qr::save_qr_style))
        .routes(routes!(link_pages::get_page_report))
        .routes(routes!(images::list_images, images::upload_image))
        .routes(routes!(images::delete_image))
        .routes(routes!(channels::list_channels))
        .routes(routes!(channels::save_channel, channels::delete_channel))
        .routes(routes!(channels::list_utm_values))
        .routes(routes!(campaigns::launch_campaign))
        .routes(routes!(campaigns::get_campaign_csv))
        .routes(routes!(campaigns::get_campaign_qr_codes))
        .routes(routes!(misprints::list_misprints))
        .routes(routes!(transfer::import_links))
        .routes(routes!(transfer::export_links))
        .routes(routes!(tags::list_tags))
        .routes(routes!(tags::rename_tag, tags::delete_tag))
        .routes(routes!(webhooks::list_webhooks, webhooks::create_webhook))
        .routes(routes!(webhooks::edit_webhook, webhooks::delete_webhook))
        .routes(routes!(webhooks::rotate_webhook_secret))
        .routes(routes!(deliveries::list_deliveries))
        .routes(routes!(deliveries::get_delivery))
        .routes(routes!(deliveries::replay_delivery))
        .routes(routes!(stats::get_link_stats))
        .routes(routes!(stats::get_stats))
        .routes(routes!(stats::list_missing_codes))
        .routes(routes!(clicks::list_link_clicks, clicks::erase_clicks))
        .routes(routes!(clicks::list_clicks))
        .routes(routes!(live::follow_link_clicks))
        .routes(routes!(live::follow_clicks))
        .routes(routes!(
            conversions::create_conversion,
            conversions::list_conversions
        ))
        .routes(routes!(conversions::create_conversions))
        .routes(routes!(conversions::delete_conversion))
        .routes(routes!(conversions::erase_customer))
        .routes(routes!(experiments::get_experiment))
        .routes(routes!(
            stripe::get_stripe,
            stripe::connect_stripe,
            stripe::disconnect_stripe
        ))
        .routes(routes!(stripe::take_stripe_event))
        .routes(routes!(sessions::sign_in, sessions::list_sessions))
        .routes(routes!(sessions::end_session))
        .routes(routes!(sessions::sign_out))
        .routes(routes!(sessions::sign_up))
        .routes(routes!(sessions::get_me))
        .routes(routes!(sessions::change_password))
        .routes(routes!(sessions::reset_password))
        .routes(routes!(mail::request_reset))
        .routes(routes!(mail::request_confirmation))
        .routes(routes!(mail::confirm_address))
        .routes(routes!(mail::choose_mails))
        .routes(routes!(two_factor::begin_two_factor))
        .routes(routes!(two_factor::confirm_two_factor))
        .routes(routes!(two_factor::renew_recovery_codes))
        .routes(routes!(two_factor::turn_off_two_factor))
        .routes(routes!(keys::list_keys, keys::create_key))
        .routes(routes!(keys::revoke_key))
        .routes(routes!(key_changes::list_key_changes))
        .routes(routes!(key_changes::undo_key_changes))
        .routes(routes!(
            workspaces::list_workspaces,
            workspaces::create_workspace
        ))
        .routes(routes!(
            workspaces::rename_workspace,
            erasure::delete_workspace
        ))
        .routes(routes!(members::list_members))
        .routes(routes!(members::get_belongings))
        .routes(routes!(members::set_role, members::remove_member))
        .routes(routes!(
            invitations::list_invitations,
            invitations::create_invitation
        ))
        .routes(routes!(invitations::withdraw_invitation))
        .routes(routes!(invitations::accept_invitation))
        .routes(routes!(audit::get_audit_log))
        .routes(routes!(domains::list_domains))
        .routes(routes!(reports::create_report))
        .routes(routes!(users::list_users, users::create_user))
        .routes(routes!(users::edit_user, erasure::delete_user))
        .routes(routes!(users::create_reset))
        .routes(routes!(two_factor::remove_second_factor))
        .routes(routes!(workspaces::list_all_workspaces))
        .routes(routes!(quotas::list_quotas, quotas::set_quota))
        .routes(routes!(reports::list_reports))
        .routes(routes!(reports::edit_report))
        .routes(routes!(blocks::list_blocks, blocks::create_block))
        .routes(routes!(blocks::delete_block))
        .routes(routes!(domains::list_all_domains, domains::add_domain))
        .routes(routes!(domains::edit_domain))
        .routes(routes!(audit::get_whole_audit_log))
}

async fn refuse_route(uri: Uri) -> Problem {
    Problem::new(
        StatusCode::NOT_FOUND,
        "route_not_found",
        Refusal::UnknownRoute {
            path: uri.path().into(),
        },
    )
}

async fn refuse_method(method: Method) -> Problem {
    Problem::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "method_not_allowed",
        Refusal::MethodNotAllowed {
            method: method.to_string(),
        },
    )
}
