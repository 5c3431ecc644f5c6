//! From a link's options on the command line to its fields.

use std::io::stdin;

use anyhow::{Context as _, Result, bail};
use hoplet_domain::{GuardChanges, LinkChanges, NewPassword, RoutingChanges, with_scheme};
use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::Value;

use crate::cli::FieldArgs;

/// What was not given is kept.
pub(super) fn changes(args: FieldArgs, now: Timestamp) -> Result<LinkChanges> {
    let time = |option, when: Option<String>| {
        when.map(|when| parse_time(option, &when, now).map(Some))
            .transpose()
    };
    let switch = |is_given: bool, value| is_given.then_some(Some(value));
    let password = args
        .password_stdin
        .then(|| stdin().lines().next().unwrap_or(Ok(String::new())));
    let utm = args
        .utm
        .map(|pairs| serde_json::from_value(Value::from_iter(pairs)).context("--utm"));
    Ok(LinkChanges {
        title: args.title.map(Some),
        add_tags: args.tags,
        add_aliases: args.aliases,
        expires_at: time("--expires", args.expires)?,
        active_from: time("--active-from", args.active_from)?,
        fallback_url: args.fallback_url.map(|url| Some(with_scheme(&url).into())),
        redirect_status: args.redirect_status.map(Some),
        cache_seconds: args.cache_seconds.map(Some),
        forward_query: switch(args.drop_query, false),
        tracking: args.tracking.map(Some),
        interstitial: switch(args.interstitial, true),
        guards: GuardChanges {
            visibility: (args.private || args.allowed_users.is_some())
                .then(|| Some("private".into())),
            allowed_users: args.allowed_users.map(Some),
            password: password
                .transpose()
                .context("--password-stdin")?
                .map(|typed| Some(NewPassword::typed(&typed))),
            max_clicks: args.max_clicks.map(Some),
            confirm: switch(args.confirm || args.no_confirm, args.confirm),
        },
        routing: RoutingChanges {
            rules: args.rules.map(Some),
            variants: args.variants.map(Some),
            utm: utm.transpose()?,
            forward_path: switch(args.forward_path, true),
        },
        ..LinkChanges::default()
    })
}

pub(super) fn clear(changes: &mut LinkChanges, field: &str) -> Result<()> {
    macro_rules! fields {
        ($($name:literal => $place:expr,)+) => {
            match field.trim() {
                $($name if $place.replace(None).is_some_and(|value| value.is_some()) => bail!("--clear: {field} is also given a value"),
                $name => Ok(()),)+
                _ => bail!("--clear: {field:?} is not one of {}", [$($name),+].join(", ")),
            }
        };
    }
    fields! {
        "title" => changes.title,
        "tags" => changes.tags,
        "aliases" => changes.aliases,
        "expiresAt" => changes.expires_at,
        "activeFrom" => changes.active_from,
        "fallbackUrl" => changes.fallback_url,
        "redirectStatus" => changes.redirect_status,
        "cacheSeconds" => changes.cache_seconds,
        "forwardQuery" => changes.forward_query,
        "forwardPath" => changes.routing.forward_path,
        "utm" => changes.routing.utm,
        "rules" => changes.routing.rules,
        "variants" => changes.routing.variants,
        "tracking" => changes.tracking,
        "interstitial" => changes.interstitial,
        "visibility" => changes.guards.visibility,
        "allowedUsers" => changes.guards.allowed_users,
        "password" => changes.guards.password,
        "maxClicks" => changes.guards.max_clicks,
        "confirm" => changes.guards.confirm,
    }
}

pub(super) fn parse_time(option: &str, when: &str, now: Timestamp) -> Result<Timestamp> {
    let day = || {
        when.parse::<Date>()
            .ok()
            .filter(|day| day.to_string() == when)?
            .in_tz("UTC")
            .ok()
    };
    let after_duration = || now.checked_add(humantime::parse_duration(when).ok()?).ok();
    when.parse().ok().or_else(|| day().map(|day| day.timestamp())).or_else(after_duration).with_context(|| {
        format!("{option}: {when:?} is not a time such as 2030-01-31T12:00:00Z, a date, or a duration such as 7d")
    })
}
