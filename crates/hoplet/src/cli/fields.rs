//! The options that `shorten` and `edit` share.

use clap::Args;
use hoplet_domain::{Rule, Variant};
use serde_json::{Map, Value, json};

#[derive(Args)]
#[group(skip)]
pub(crate) struct FieldArgs {
    /// A title, for lists and search
    #[arg(long)]
    pub title: Option<String>,
    /// A tag; repeat it for more
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// A further name: a code, or a short URL on another domain; repeat it for more
    #[arg(long = "also", value_name = "ALIAS")]
    pub aliases: Vec<String>,
    /// A time (2030-01-31T12:00:00Z), the start of a day in UTC (2030-01-31) or a duration (7d)
    #[arg(long, value_name = "WHEN")]
    pub expires: Option<String>,
    /// Until then it answers 404
    #[arg(long, value_name = "WHEN")]
    pub active_from: Option<String>,
    /// Where visitors go once it has expired or is used up
    #[arg(long, value_name = "URL")]
    pub fallback_url: Option<String>,
    /// 301, 302, 307 or 308
    #[arg(long, value_name = "STATUS")]
    pub redirect_status: Option<i64>,
    /// How long browsers and CDNs may keep the redirect
    #[arg(long, value_name = "SECONDS")]
    pub cache_seconds: Option<i64>,
    /// Do not append the visitor's query to the destination's
    #[arg(long)]
    pub drop_query: bool,
    /// Append what follows the code in a visited path to the destination's path
    #[arg(long)]
    pub forward_path: bool,
    /// source, medium, campaign, term or content, as in source=print; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    pub utm: Option<Vec<(String, String)>>,
    /// Such as 'os=iOS&country=DE,AT https://example.com/app'; repeat it for more, and the first match wins
    #[arg(long = "rule", value_name = "CONDITIONS URL", value_parser = parse_rule)]
    pub rules: Option<Vec<Rule>>,
    /// Such as '80 https://example.com/a' or 'short=20 https://example.com/b'; repeat it for each
    #[arg(long = "variant", value_name = "WEIGHT URL", value_parser = parse_variant)]
    pub variants: Option<Vec<Variant>>,
    /// none, clicks or engagement
    #[arg(long = "track", value_name = "WHAT", id = "track")]
    pub tracking: Option<String>,
    /// Show the destination on a page first
    #[arg(long)]
    pub interstitial: bool,
    /// Open it only to the workspace's members, and to those named with --allow
    #[arg(long)]
    pub private: bool,
    /// A user who may open it, which makes it private; repeat it for more
    #[arg(long = "allow", value_name = "EMAIL")]
    pub allowed_users: Option<Vec<String>>,
    /// Ask visitors for the password that is on the first line of standard input
    #[arg(long)]
    pub password_stdin: bool,
    /// End it after this many clicks
    #[arg(long, value_name = "COUNT")]
    pub max_clicks: Option<i64>,
    /// Make every visitor press a button, which mail scanners do not [default with --max-clicks 1]
    #[arg(long)]
    pub confirm: bool,
    /// Let people through without that button
    #[arg(long, conflicts_with = "confirm")]
    pub no_confirm: bool,
}

pub(super) fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.trim().into()))
        .ok_or("expected NAME=VALUE")
}

fn parse_rule(text: &str) -> Result<Rule, String> {
    let ((conditions, url), mut when) = (split_off_url(text)?, Map::new());
    for condition in conditions.split('&') {
        let (name, value) = parse_pair(condition)?;
        let values = json!(Vec::from_iter(
            value
                .split(',')
                .map(str::trim)
                .filter(|value| !value.is_empty())
        ));
        let earlier = match name.split_once('.') {
            Some(("query", parameter)) => Some(std::mem::replace(
                &mut when.entry("query").or_insert(json!({}))[parameter],
                values,
            )),
            _ if name == "query" => return Err("name the parameter, as in query.src=tv".into()),
            _ if name == "from" || name == "until" => when.insert(name.clone(), value.into()),
            _ => when.insert(name.clone(), values),
        };
        if earlier.is_some_and(|earlier: Value| !earlier.is_null()) {
            return Err(format!(
                "{name} is given twice; separate its values with commas"
            ));
        }
    }
    serde_json::from_value(json!({"when": when, "url": url})).map_err(|error| error.to_string())
}

fn parse_variant(text: &str) -> Result<Variant, String> {
    let (share, url) = split_off_url(text)?;
    let (name, weight) = share.rsplit_once('=').unwrap_or(("", share));
    let weight: i64 = weight
        .trim()
        .trim_end_matches('%')
        .parse()
        .map_err(|_| format!("the weight {weight:?} is not a whole number"))?;
    serde_json::from_value(json!({"name": name, "weight": weight, "url": url}))
        .map_err(|error| error.to_string())
}

fn split_off_url(text: &str) -> Result<(&str, String), &'static str> {
    let (start, url) = text
        .trim()
        .rsplit_once(' ')
        .ok_or("expected a space and a URL at the end, all in one pair of quotes")?;
    Ok((start.trim(), hoplet_domain::with_scheme(url).into()))
}
