//! One link.

use hoplet_domain::{Ban, Email, Link, Policy, Rule, Utm, Variant};
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Link)]
pub struct LinkResponse {
    /// As in events from Kafka. The API goes by `code`.
    id: String,
    #[schema(example = "aZ3kP9q")]
    code: String,
    domain: String,
    #[schema(example = "https://s.example.com/aZ3kP9q")]
    short_url: String,
    /// The destination, as it is sent in `Location`.
    url: String,
    /// Its owner's, or else the one that was fetched from the page.
    title: Option<String>,
    tags: Vec<String>,
    /// `active`, `scheduled`, `expired`, `used_up`, `blocked` or `deleted`.
    state: &'static str,
    /// Null, or `link`, `user`, `denied_domain`, `unlisted_domain` or `threat`.
    blocked_for: Option<&'static str>,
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
    interstitial: bool,
    /// `public` or `private`.
    visibility: &'static str,
    allowed_users: Vec<String>,
    has_password: bool,
    max_clicks: Option<u64>,
    /// Exact. Null without `maxClicks`.
    remaining_clicks: Option<u64>,
    confirm: bool,
    /// Further names: a code on the link's domain, or else a short URL.
    aliases: Vec<String>,
    forward_path: bool,
    utm: Option<Utm>,
    rules: Vec<Rule>,
    variants: Vec<Variant>,
    /// When fetching a destination had failed three times in a row. Null unless it still fails.
    #[schema(value_type = Option<String>, format = DateTime)]
    broken_since: Option<Timestamp>,
    /// Which destination, and how it fails.
    broken_because: Option<String>,
    /// From 1, and also sent as `ETag`.
    version: u64,
    /// A user's id.
    created_by: String,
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

impl LinkResponse {
    pub fn new(link: Link, policy: &Policy, now: Timestamp) -> Self {
        let (state, blocked_for) = (
            link.state(policy, now).as_str(),
            policy.ban_on_link(&link).map(Ban::as_str),
        );
        let (remaining_clicks, site) = (
            link.remaining_clicks(),
            &policy.domains.get(link.name.domain).url,
        );
        let (title, options, inspection) = (
            link.title().map(String::from),
            link.options,
            link.inspection,
        );
        let label = |alias| policy.domains.alias_label(link.name.domain, alias).into();
        Self {
            id: link.id.0.to_string(),
            code: link.name.code.to_string(),
            domain: site.host().to_owned(),
            short_url: site.short_url(&link.name.code),
            url: options.url.to_string(),
            title,
            tags: options.tags,
            state,
            blocked_for,
            code_style: link.style.as_str(),
            expires_at: options.expires_at,
            active_from: options.active_from,
            fallback_url: options.fallback_url.map(|url| url.to_string()),
            redirect_status: options.redirect_status.get(),
            cache_seconds: options.cache_seconds,
            forward_query: options.forward_query,
            tracking: options.tracking.as_str(),
            interstitial: options.interstitial,
            visibility: options.guards.visibility(),
            allowed_users: options
                .guards
                .allowed_users
                .iter()
                .flatten()
                .map(Email::to_string)
                .collect(),
            has_password: options.guards.password.is_some(),
            max_clicks: options.guards.max_clicks,
            remaining_clicks,
            confirm: options.guards.confirm,
            aliases: options.aliases.iter().map(label).collect(),
            forward_path: options.routing.forward_path,
            utm: options.routing.utm,
            rules: options.routing.rules,
            variants: options.routing.variants,
            broken_since: inspection.broken_since,
            broken_because: inspection.broken_since.and(inspection.last_failure),
            version: link.version,
            created_by: link.created_by.0.to_string(),
            created_at: link.created_at,
            updated_at: link.updated_at,
            deleted_at: link.deleted_at,
            clicks: link.clicks,
            bots: link.bots,
        }
    }
}
