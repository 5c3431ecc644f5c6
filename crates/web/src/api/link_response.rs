//! A link as the API shows it. The command line's `--json` prints the same.

use hoplet_domain::{Link, PublicUrl};
use hoplet_service::Page;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Link)]
pub struct LinkResponse {
    #[schema(example = "aZ3kP9q")]
    code: String,
    domain: String,
    #[schema(example = "https://s.example.com/aZ3kP9q")]
    short_url: String,
    /// The destination, as it is sent in `Location`.
    url: String,
    title: Option<String>,
    tags: Vec<String>,
    /// `active`, `scheduled`, `expired` or `deleted`.
    state: &'static str,
    /// `short`, `readable`, `secret`, or `custom` for an alias.
    code_style: &'static str,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
    #[schema(value_type = Option<String>, format = DateTime)]
    active_from: Option<Timestamp>,
    fallback_url: Option<String>,
    redirect_status: u16,
    cache_seconds: Option<u32>,
    forward_query: bool,
    /// `none`, `clicks` or `engagement`.
    tracking: &'static str,
    #[schema(value_type = String, format = DateTime)]
    created_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    updated_at: Timestamp,
    #[schema(value_type = Option<String>, format = DateTime)]
    deleted_at: Option<Timestamp>,
    /// Visits by people.
    clicks: u64,
    /// Visits by crawlers, link previews, HEAD requests and prefetches.
    bots: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LinkList)]
pub struct LinkListResponse {
    links: Vec<LinkResponse>,
    /// The `cursor` for the next page, or null on the last.
    next_cursor: Option<String>,
}

impl LinkResponse {
    pub fn new(link: Link, public_url: &PublicUrl, now: Timestamp) -> Self {
        let state = link.state(now).as_str();
        let options = link.options;
        Self {
            code: link.name.code.to_string(),
            domain: public_url.host().to_owned(),
            short_url: public_url.short_url(&link.name.code),
            url: options.url.to_string(),
            title: options.title,
            tags: options.tags,
            state,
            code_style: link.style.as_str(),
            expires_at: options.expires_at,
            active_from: options.active_from,
            fallback_url: options.fallback_url.map(|url| url.to_string()),
            redirect_status: options.redirect_status.get(),
            cache_seconds: options.cache_seconds,
            forward_query: options.forward_query,
            tracking: options.tracking.as_str(),
            created_at: link.created_at,
            updated_at: link.updated_at,
            deleted_at: link.deleted_at,
            clicks: link.clicks,
            bots: link.bots,
        }
    }
}

impl LinkListResponse {
    pub fn new(page: Page, public_url: &PublicUrl, now: Timestamp) -> Self {
        let links = page.links.into_iter().map(|link| LinkResponse::new(link, public_url, now)).collect();
        Self { links, next_cursor: page.next_cursor }
    }
}
