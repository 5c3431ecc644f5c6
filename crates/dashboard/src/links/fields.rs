//! A link's options as the editor's fields, and back. The fields have the API's names.

use hoplet_domain::{
    DomainId, Domains, GuardChanges, Invalid, LinkChanges, LinkOptions, NewPassword,
    RoutingChanges, Rule, UtmChanges,
};
use hoplet_web::Fields;
use jiff::tz::TimeZone;

use super::routing;
use crate::typed::{self, write_flag, write_list, write_optional, write_time};

pub(super) const UTM: [&str; 5] = [
    "utm.source",
    "utm.medium",
    "utm.campaign",
    "utm.term",
    "utm.content",
];

pub(super) fn write(
    options: &LinkOptions,
    domains: &Domains,
    home: DomainId,
    zone: &TimeZone,
) -> Fields {
    let (guards, utm) = (
        &options.guards,
        options.routing.utm.clone().unwrap_or_default(),
    );
    let plain = [
        ("url", options.url.to_string()),
        // A field of one line would run the words together.
        (
            "title",
            write_optional(options.title.as_ref()).replace(['\r', '\n'], " "),
        ),
        ("tags", write_list(&options.tags)),
        ("activeFrom", write_time(options.active_from, zone)),
        ("expiresAt", write_time(options.expires_at, zone)),
        ("maxClicks", write_optional(guards.max_clicks)),
        ("fallbackUrl", write_optional(options.fallback_url.as_ref())),
        ("visibility", guards.visibility().into()),
        (
            "allowedUsers",
            write_list(guards.allowed_users.iter().flatten()),
        ),
        ("confirm", write_flag(guards.confirm)),
        ("interstitial", write_flag(options.interstitial)),
        (
            "aliases",
            write_list(
                options
                    .aliases
                    .iter()
                    .map(|alias| domains.alias_label(home, alias)),
            ),
        ),
        ("redirectStatus", options.redirect_status.get().to_string()),
        ("cacheSeconds", write_optional(options.cache_seconds)),
        ("forwardQuery", write_flag(options.forward_query)),
        ("forwardPath", write_flag(options.routing.forward_path)),
        ("tracking", options.tracking.as_str().into()),
        ("zone", zone.iana_name().unwrap_or("UTC").into()),
    ];
    let utm = [utm.source, utm.medium, utm.campaign, utm.term, utm.content]
        .map(Option::unwrap_or_default);
    let mut fields: Fields = plain.into_iter().chain(UTM.into_iter().zip(utm)).collect();
    routing::write(&mut fields, &options.routing, zone);
    fields
}

/// A field that is as it was drawn changes nothing, so that what it cannot show, such as a line break, stays.
/// `rules` are those that were drawn.
pub(super) fn read(sent: &Fields, drawn: &Fields, rules: &[Rule]) -> Result<LinkChanges, Invalid> {
    let differs = |name: &str| sent.get(name) != drawn.get(name);
    let text = |name| differs(name).then(|| sent.filled(name));
    let url = |name| differs(name).then(|| typed::url(sent, name));
    let list = |name| differs(name).then(|| Some(typed::list(sent, name)));
    let flag = |name| differs(name).then(|| Some(sent.has(name)));
    let time = |name| differs(name).then(|| typed::time(sent, name)).transpose();
    let number = |name| differs(name).then(|| typed::number(sent, name)).transpose();
    let [source, medium, campaign, term, content] = UTM.map(text);
    let password = match sent.get("password") {
        "" => sent.has("removePassword").then_some(None),
        typed => Some(Some(NewPassword::typed(typed))),
    };
    Ok(LinkChanges {
        url: url("url"),
        title: text("title"),
        tags: list("tags"),
        expires_at: time("expiresAt")?,
        active_from: time("activeFrom")?,
        fallback_url: url("fallbackUrl"),
        redirect_status: number("redirectStatus")?,
        cache_seconds: number("cacheSeconds")?,
        forward_query: flag("forwardQuery"),
        tracking: text("tracking"),
        interstitial: flag("interstitial"),
        guards: GuardChanges {
            visibility: text("visibility"),
            allowed_users: list("allowedUsers"),
            password,
            max_clicks: number("maxClicks")?,
            confirm: flag("confirm"),
        },
        routing: RoutingChanges {
            rules: routing::read_rules(sent, drawn, rules)?.map(Some),
            variants: routing::read_variants(sent, drawn)?.map(Some),
            utm: UTM.into_iter().any(differs).then_some(Some(UtmChanges {
                source,
                medium,
                campaign,
                term,
                content,
            })),
            forward_path: flag("forwardPath"),
        },
        aliases: list("aliases"),
        ..LinkChanges::default()
    })
}
