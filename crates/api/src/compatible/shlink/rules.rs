//! Shlink's redirect rules. What one side cannot say is refused, as leaving it out would send
//! visitors elsewhere.

use hoplet_domain::{Destination, Invalid, Link, LinkPatch, Patch, Refusal, Rule};
use hoplet_service::LinkAddress;
use serde_json::{Map, Value, json};

use super::call::Call;
use super::problem::Result;
use super::show_time;
use crate::compatible::input::Input;

/// Shlink's type of condition, and our field.
const CONDITIONS: [(&str, &str); 9] = [
    ("device", "os"),
    ("device", "device"),
    ("browser", "browser"),
    ("language", "language"),
    ("ip-address", "ip"),
    ("geolocation-country-code", "country"),
    ("geolocation-city-name", "city"),
    ("after-date", "from"),
    ("before-date", "until"),
];

pub(super) async fn get(call: &Call, address: &LinkAddress) -> Result<Value> {
    show(&call.app().links.get(&call.actor, address).await?)
}

pub(super) async fn replace(call: &Call, address: &LinkAddress) -> Result<Value> {
    let rules = objects(&call.sent, "redirectRules")?
        .iter()
        .map(read_rule)
        .collect::<Result<_>>()?;
    let changes = LinkPatch {
        rules: Patch::Set(rules),
        ..LinkPatch::default()
    };
    show(
        &call
            .app()
            .links
            .edit(&call.actor, address, changes.into(), None)
            .await?,
    )
}

fn read_rule(rule: &Input) -> Result<Rule> {
    let mut when = json!({});
    for condition in objects(rule, "conditions")? {
        let kind = condition.required("type")?;
        let value = || condition.required("matchValue");
        let (place, values) = match kind.as_str() {
            "query-param" => (
                &mut when["query"][condition.required("matchKey")?],
                json!([value()?]),
            ),
            "valueless-query-param" => (
                &mut when["query"][condition.required("matchKey")?],
                json!([""]),
            ),
            "any-value-query-param" => (
                &mut when["query"][condition.required("matchKey")?],
                json!([]),
            ),
            "device" if value()? == "desktop" => (&mut when["device"], json!(["desktop"])),
            "device" if value()? == "mobile" => (&mut when["device"], json!(["mobile", "tablet"])),
            "browser" => (
                &mut when["browser"],
                json!([value()?.trim_end_matches("_browser")]),
            ),
            _ => match CONDITIONS.iter().find(|(theirs, _)| *theirs == kind) {
                Some((_, field @ ("from" | "until"))) => {
                    (&mut when[*field], json!(condition.time("matchValue")?))
                }
                Some((_, field)) => (&mut when[*field], json!([value()?])),
                None => {
                    return Err(refuse_rules(Refusal::UnknownConditionType { given: kind }).into());
                }
            },
        };
        if !std::mem::replace(place, values).is_null() {
            return Err(refuse_rules(Refusal::DuplicateCondition { kind }).into());
        }
    }
    let when = serde_json::from_value(when).map_err(|error| {
        refuse_rules(Refusal::SchemaMismatch {
            cause: error.to_string(),
        })
    })?;
    // The edit checks it.
    Ok(Rule {
        when,
        url: Destination::trusted(rule.required("longUrl")?),
    })
}

fn objects(input: &Input, name: &str) -> Result<Vec<Input>> {
    let objects = serde_json::from_value::<Option<Vec<Map<_, _>>>>(
        input.0.get(name).cloned().unwrap_or_default(),
    );
    Ok(objects
        .map_err(|_| Invalid::new(name, Refusal::NotAListOfObjects))?
        .into_iter()
        .flatten()
        .map(Input)
        .collect())
}

fn show(link: &Link) -> Result<Value> {
    let rule = |(index, rule): (usize, &Rule)| {
        Some(
            json!({"longUrl": rule.url, "priority": index + 1, "conditions": show_conditions(rule)?}),
        )
    };
    let rules = link
        .options
        .routing
        .rules
        .iter()
        .enumerate()
        .map(rule)
        .collect::<Option<Vec<_>>>();
    let rules = rules.ok_or_else(|| refuse_rules(Refusal::RuleNotForShlink))?;
    Ok(json!({"defaultLongUrl": link.options.url, "redirectRules": rules}))
}

fn show_conditions(rule: &Rule) -> Option<Vec<Value>> {
    let mut shown = Vec::new();
    let mut add = |kind: &str, key: Option<&str>, value: Option<&str>| {
        shown.push(json!({"type": kind, "matchKey": key, "matchValue": value}))
    };
    let texts = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).ok();
    for (field, value) in json!(rule.when).as_object()? {
        for (key, values) in value.as_object().into_iter().flatten() {
            match &texts(values)?[..] {
                [] => add("any-value-query-param", Some(key), None),
                [only] if only.is_empty() => add("valueless-query-param", Some(key), None),
                [only] => add("query-param", Some(key), Some(only)),
                _ => return None,
            }
        }
        let text = match (field.as_str(), &texts(value).unwrap_or_default()[..]) {
            ("query", _) => continue,
            ("from" | "until", _) => show_time(value.as_str()?.parse().ok()?),
            ("device", kinds) if kinds == ["mobile", "tablet"] || kinds == ["desktop"] => {
                kinds[0].clone()
            }
            ("device", _) => return None,
            ("browser", [name]) if name.eq_ignore_ascii_case("android") => "android_browser".into(),
            ("os", [name]) => name.to_lowercase().replace(' ', ""),
            (_, [only]) => only.clone(),
            _ => return None,
        };
        add(
            CONDITIONS.iter().find(|(_, ours)| ours == field)?.0,
            None,
            Some(&text),
        );
    }
    Some(shown)
}

fn refuse_rules(refusal: Refusal) -> Invalid {
    Invalid::new("redirectRules", refusal)
}
