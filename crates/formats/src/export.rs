//! Hoplet's own files. Both kinds have the same fields, whose names are a public format.

use std::io;

use hoplet_domain::{
    Invalid, Link, LinkState, NewPassword, PasswordHash, Policy, Refusal, Rule, UtmChanges,
    Variant, named_enum,
};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::address::address;
use crate::cells::{self, spreadsheet_text};
use crate::columns::{Record, simplified};
use crate::incoming::Incoming;

/// New ones go at the end, as programs may read them by position.
const COLUMNS: [&str; 31] = [
    "shortUrl",
    "code",
    "url",
    "title",
    "tags",
    "createdAt",
    "expiresAt",
    "clicks",
    "bots",
    "codeStyle",
    "exactCase",
    "aliases",
    "exactAliases",
    "activeFrom",
    "fallbackUrl",
    "redirectStatus",
    "cacheSeconds",
    "forwardQuery",
    "forwardPath",
    "tracking",
    "interstitial",
    "visibility",
    "allowedUsers",
    "passwordHash",
    "maxClicks",
    "usedClicks",
    "confirm",
    "utm",
    "rules",
    "variants",
    "blocked",
];
const LISTS: [&str; 2] = ["exactAliases", "allowedUsers"];

named_enum! {
    pub enum ExportFormat {
        Csv = "csv",
        JsonLines = "jsonl",
    }
}

/// Those that no other product's file has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct OwnFields {
    bots: u64,
    code_style: String,
    exact_case: bool,
    exact_aliases: Vec<String>,
    fallback_url: Option<String>,
    redirect_status: Option<i64>,
    cache_seconds: Option<i64>,
    forward_query: Option<bool>,
    forward_path: Option<bool>,
    tracking: Option<String>,
    interstitial: Option<bool>,
    visibility: Option<String>,
    allowed_users: Option<Vec<String>>,
    password_hash: Option<PasswordHash>,
    max_clicks: Option<i64>,
    used_clicks: u64,
    confirm: Option<bool>,
    utm: Option<UtmChanges>,
    rules: Option<Vec<Rule>>,
    variants: Option<Vec<Variant>>,
}

/// CSV is for reading too, so it leaves the deleted links out.
pub fn write_links(
    links: &[Link],
    (policy, now): (&Policy, Timestamp),
    format: ExportFormat,
    is_first: bool,
    mut output: impl io::Write,
) -> io::Result<()> {
    if format == ExportFormat::JsonLines {
        return links
            .iter()
            .try_for_each(|link| writeln!(output, "{}", Value::from(fields(link, policy, now))));
    }
    let mut csv = csv::Writer::from_writer(output);
    if is_first {
        csv.write_record(COLUMNS)?;
    }
    for link in links.iter().filter(|link| link.deleted_at.is_none()) {
        let fields = fields(link, policy, now);
        csv.write_record(COLUMNS.map(|column| fields.get(column).map(cell).unwrap_or_default()))?;
    }
    csv.flush()
}

/// What is null or an empty list is left out.
fn fields(link: &Link, policy: &Policy, now: Timestamp) -> Map<String, Value> {
    let (options, guards, routing) = (&link.options, &link.options.guards, &link.options.routing);
    let aliases = |any_case| {
        json!(Vec::from_iter(
            options
                .aliases
                .iter()
                .filter(|name| name.any_case == any_case)
                .map(|name| policy.domains.short_url(name))
        ))
    };
    let fields = [
        ("shortUrl", json!(policy.domains.short_url(&link.name))),
        ("code", json!(link.name.code)),
        ("url", json!(options.url)),
        ("title", json!(link.title())),
        ("tags", json!(options.tags)),
        ("createdAt", json!(link.created_at)),
        ("expiresAt", json!(options.expires_at)),
        ("clicks", json!(link.clicks)),
        ("bots", json!(link.bots)),
        ("codeStyle", json!(link.style.as_str())),
        ("exactCase", json!(!link.name.any_case)),
        ("aliases", aliases(true)),
        ("exactAliases", aliases(false)),
        ("activeFrom", json!(options.active_from)),
        ("fallbackUrl", json!(options.fallback_url)),
        ("redirectStatus", json!(options.redirect_status)),
        ("cacheSeconds", json!(options.cache_seconds)),
        ("forwardQuery", json!(options.forward_query)),
        ("forwardPath", json!(routing.forward_path)),
        ("tracking", json!(options.tracking.as_str())),
        ("interstitial", json!(options.interstitial)),
        ("visibility", json!(guards.visibility())),
        ("allowedUsers", json!(guards.allowed_users)),
        ("passwordHash", json!(guards.password)),
        ("maxClicks", json!(guards.max_clicks)),
        ("usedClicks", json!(guards.max_clicks.map(|_| link.uses))),
        ("confirm", json!(guards.confirm)),
        ("utm", json!(routing.utm)),
        ("rules", json!(routing.rules)),
        ("variants", json!(routing.variants)),
        (
            "blocked",
            json!((link.state(policy, now) == LinkState::Blocked).then_some(true)),
        ),
        ("deletedAt", json!(link.deleted_at)),
    ];
    let is_filled = |(_, value): &(_, Value)| {
        !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty())
    };
    fields
        .into_iter()
        .filter(is_filled)
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// A list is separated by commas unless that would be ambiguous, and JSON otherwise.
fn cell(value: &Value) -> String {
    let is_plain = |entry: &&str| !entry.contains([',', '[', '|']);
    let plain = value.as_array().and_then(|list| {
        list.iter()
            .map(|entry| entry.as_str().filter(is_plain))
            .collect::<Option<Vec<_>>>()
    });
    let text = plain
        .map(|entries| entries.join(", "))
        .or(value.as_str().map(String::from));
    spreadsheet_text(&text.unwrap_or_else(|| value.to_string()))
}

pub(crate) fn read_own_fields(record: &Record<'_>, link: &mut Incoming) -> Result<(), Invalid> {
    let object = record
        .object
        .clone()
        .unwrap_or_else(|| object_of_cells(record));
    let own: OwnFields = serde_json::from_value(object.into()).map_err(|error| {
        Invalid::new(
            "row",
            Refusal::SchemaMismatch {
                cause: error.to_string(),
            },
        )
    })?;
    link.addresses
        .iter_mut()
        .take(1)
        .for_each(|address| address.any_case = !own.exact_case);
    for alias in &own.exact_aliases {
        link.addresses.push(address(alias, None, false)?);
    }
    (link.style, link.uses) = (
        own.code_style.parse().ok(),
        own.used_clicks.min(i64::MAX as u64),
    );
    link.totals = link
        .totals
        .map(|(clicks, _)| (clicks, own.bots.min(1 << 53)));
    let changes = &mut link.changes;
    (changes.fallback_url, changes.redirect_status) =
        (Some(own.fallback_url), Some(own.redirect_status));
    (changes.cache_seconds, changes.forward_query) =
        (Some(own.cache_seconds), Some(own.forward_query));
    (changes.tracking, changes.interstitial) = (Some(own.tracking), Some(own.interstitial));
    (changes.guards.visibility, changes.guards.allowed_users) =
        (Some(own.visibility), Some(own.allowed_users));
    (changes.guards.max_clicks, changes.guards.confirm) = (Some(own.max_clicks), Some(own.confirm));
    changes.guards.password = Some(own.password_hash.map(NewPassword::Hashed));
    (changes.routing.rules, changes.routing.variants) = (Some(own.rules), Some(own.variants));
    (changes.routing.utm, changes.routing.forward_path) = (Some(own.utm), Some(own.forward_path));
    Ok(())
}

fn object_of_cells(record: &Record<'_>) -> Map<String, Value> {
    let field = |(heading, cell): (&String, &String)| {
        let name = COLUMNS
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case(&simplified(heading)) && !cell.is_empty())?;
        let value = match cell.to_ascii_lowercase().parse::<bool>() {
            _ if LISTS.contains(&name) => json!(cells::list(cell, &[','])),
            Ok(flag) => flag.into(),
            Err(_) => cells::count(cell)
                .map(Value::from)
                .or(serde_json::from_str(cell).ok())
                .unwrap_or(cell.as_str().into()),
        };
        Some((name.into(), value))
    };
    record
        .mapping
        .headings
        .iter()
        .zip(&record.cells)
        .filter_map(field)
        .collect()
}
