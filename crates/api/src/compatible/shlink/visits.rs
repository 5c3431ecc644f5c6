//! Shlink's visits, from the raw clicks.

use std::cmp::Reverse;
use std::collections::VecDeque;

use axum::Json;
use hoplet_domain::{Dimension, Invalid, Refusal, limits};
use hoplet_locale::{Language, Locale};
use hoplet_service::{Error, LinkAddress, NamedClick, QueryError, RangeRequest, Search, Selection};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::call::{Call, Paging};
use super::problem::Result;
use super::{domains, show_summary, show_time, tags};

pub(super) async fn of_link(
    call: &Call,
    LinkAddress { domain, code }: &LinkAddress,
) -> Result<Value> {
    list(
        call,
        Selection {
            code: Some(code.clone()),
            domain: domain.clone(),
            ..Selection::default()
        },
    )
    .await
}

pub(super) async fn of_tag(call: Call) -> Result<Json<Value>> {
    tags::require(&call, &call.subject).await?;
    list(
        &call,
        Selection {
            tags: vec![call.subject.clone()],
            domain: call.domain()?,
            ..Selection::default()
        },
    )
    .await
    .map(Json)
}

pub(super) async fn of_domain(call: Call) -> Result<Json<Value>> {
    list(
        &call,
        Selection {
            domain: Some(domains::known(&call, call.subject.clone())?),
            ..Selection::default()
        },
    )
    .await
    .map(Json)
}

pub(super) async fn of_workspace(call: Call) -> Result<Json<Value>> {
    list(
        &call,
        Selection {
            domain: call.domain()?,
            ..Selection::default()
        },
    )
    .await
    .map(Json)
}

/// Nothing is kept of such a visitor, so each code stands once, at its latest visit.
pub(super) async fn of_unknown_codes(call: Call) -> Result<Json<Value>> {
    let paging = call.paging(usize::MAX, limits::SHLINK_ENTRIES)?;
    let is_within = time_filter(&call)?;
    let is_wanted = call
        .query
        .text("type")?
        .is_none_or(|kind| kind == "invalid_short_url");
    let mut codes = unknown_codes(&call).await?;
    codes.retain(|(at, ..)| is_wanted && is_within(*at));
    codes.sort_by_key(|(at, ..)| Reverse(*at));
    let show = |(at, url, _): &(Timestamp, String, u64)| {
        json!({
            "type": "invalid_short_url", "date": show_time(*at), "visitedUrl": url,
            "referer": "", "userAgent": "", "potentialBot": false, "redirectUrl": null, "visitLocation": null,
        })
    };
    Ok(Json(
        json!({"visits": paging.show(paging.cut(&codes).map(show).collect(), codes.len())}),
    ))
}

pub(super) async fn get_totals(call: Call) -> Result<Json<Value>> {
    let totals = call
        .app()
        .links
        .totals(&call.actor, &Search::default())
        .await?;
    let orphans = unknown_codes(&call)
        .await?
        .iter()
        .map(|(.., visits)| visits)
        .sum();
    Ok(Json(
        json!({"visits": {"nonOrphanVisits": show_summary(totals.clicks, totals.bots), "orphanVisits": show_summary(orphans, 0)}}),
    ))
}

pub(super) async fn erase(call: &Call, address: &LinkAddress) -> Result<Value> {
    let link = call.app().links.get(&call.actor, address).await?;
    call.app()
        .conversions
        .erase_clicks(&call.actor, address, &call.state.node.pipeline)
        .await?;
    Ok(json!({"deletedVisits": link.clicks + link.bots}))
}

/// Clicks are read oldest first, and Shlink shows the newest first, with their number.
async fn list(call: &Call, selection: Selection) -> Result<Value> {
    let app = call.app();
    let paging = call.paging(usize::MAX, limits::SHLINK_ENTRIES)?;
    let is_within = time_filter(call)?;
    let day = |name| {
        call.query
            .time(name)
            .map(|time| time.map(|time| TimeZone::UTC.to_datetime(time).date().to_string()))
    };
    let range = RangeRequest {
        from: day("startDate")?,
        to: day("endDate")?,
        ..RangeRequest::default()
    };
    let is_dated = range.from.is_some() || range.to.is_some();
    let range = days_that_are_kept(call, &selection, range).await?;
    let mut reader = app
        .statistics
        .read_clicks(&call.actor, &selection, &range, None)
        .await?;
    let _slot = call.state.stream_slot()?;
    let has_bots = !call.query.is("excludeBots", "true");
    let wanted = paging.offset() + paging.size;
    // The web client asks for the latest visit of all time before it shows any.
    if !is_dated && wanted <= limits::EXPORT_STEP_CLICKS {
        let stats = app
            .statistics
            .stats_between(&call.actor, &selection, &range, None)
            .await?
            .stats;
        if stats.clicks + stats.bots > limits::EXPORT_STEP_CLICKS as u64 {
            let newest = app
                .statistics
                .newest_clicks(&reader, wanted, |click| has_bots || click.bot.is_none())
                .await?;
            let total = stats.clicks + if has_bots { stats.bots } else { 0 };
            return Ok(show_page(&paging, &newest, total as usize));
        }
    }
    let mut newest = VecDeque::new();
    let mut total = 0;
    for _ in 0..=limits::SHLINK_ENTRIES / limits::EXPORT_STEP_CLICKS {
        let clicks = app
            .statistics
            .next_clicks(&mut reader, limits::EXPORT_STEP_CLICKS)
            .await?;
        let is_last = clicks.len() < limits::EXPORT_STEP_CLICKS;
        for named in clicks
            .into_iter()
            .filter(|named| is_within(time_of(named)) && (has_bots || named.click.bot.is_none()))
        {
            newest.push_front(named);
            newest.truncate(wanted);
            total += 1;
        }
        if is_last {
            return Ok(show_page(&paging, newest.make_contiguous(), total));
        }
    }
    Err(Invalid::new(
        "startDate",
        Refusal::TooManyVisitsToList {
            limit: limits::SHLINK_ENTRIES,
        },
    )
    .into())
}

fn show_page(paging: &Paging, newest: &[NamedClick], total: usize) -> Value {
    let english = Locale {
        language: Language::English,
        zone: TimeZone::UTC,
    };
    let visits = paging.cut(newest).map(|named| show(named, &english));
    json!({"visits": paging.show(visits.collect(), total)})
}

/// Shlink's clients ask for all time, and expect what there is.
async fn days_that_are_kept(
    call: &Call,
    selection: &Selection,
    mut range: RangeRequest,
) -> Result<RangeRequest> {
    let app = call.app();
    let actor = &call.actor;
    let mut trial = app
        .statistics
        .read_clicks(actor, selection, &range, None)
        .await?;
    if let Err(Error::QueryError(QueryError::RawClicksGone { kept_from })) =
        app.statistics.next_clicks(&mut trial, 1).await
    {
        range.from = Some(kept_from.to_string());
        range.to = range.to.map(|to| to.max(kept_from.to_string()));
    }
    Ok(range)
}

/// Each code comes with its latest visit and the number of visits. Only administrators see any.
async fn unknown_codes(call: &Call) -> Result<Vec<(Timestamp, String, u64)>> {
    let codes = match call
        .app()
        .statistics
        .missing_codes(&call.actor, Some(limits::MISSING_CODES as i64))
        .await
    {
        Err(Error::Forbidden(_)) => Vec::new(),
        outcome => outcome?,
    };
    let domains = &call.app().policy().domains;
    let time = |milliseconds| Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    Ok(codes
        .iter()
        .map(|missing| {
            (
                time(missing.last_at),
                domains.get(missing.domain).url.short_url(&missing.code),
                missing.visits,
            )
        })
        .collect())
}

/// It compares whole seconds, as that is how the times are shown.
fn time_filter(call: &Call) -> Result<impl Fn(Timestamp) -> bool + use<>> {
    let start = call.query.time("startDate")?.unwrap_or(Timestamp::MIN);
    let end = call.query.time("endDate")?.unwrap_or(Timestamp::MAX);
    Ok(move |time: Timestamp| (start.as_second()..=end.as_second()).contains(&time.as_second()))
}

fn time_of(named: &NamedClick) -> Timestamp {
    Timestamp::from_millisecond(named.click.key.at).unwrap_or_default()
}

fn show(named: &NamedClick, locale: &Locale) -> Value {
    let click = &named.click;
    let value = |dimension| named.click.value(dimension).unwrap_or_default();
    let location = click.value(Dimension::Country).map(|country| {
        json!({
            "countryCode": country, "countryName": locale.country(country), "regionName": value(Dimension::Region),
            "cityName": value(Dimension::City), "latitude": null, "longitude": null, "timezone": "", "isEmpty": false,
        })
    });
    json!({
        "date": show_time(time_of(named)),
        "referer": click.referrer.as_deref().unwrap_or_default(),
        "userAgent": click.user_agent.as_deref().unwrap_or_default(),
        "potentialBot": click.bot.is_some(),
        "visitLocation": location,
        "visitedUrl": null,
        "redirectUrl": null,
    })
}
