//! Statistics as the API shows them. The command line's `--json` prints the same.

use std::collections::BTreeMap;

use hoplet_domain::Domains;
use hoplet_service::{Breakdown, Report};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Stats)]
pub struct StatsResponse {
    /// Visits by people.
    clicks: u64,
    /// Distinct pairs of address and user agent. Exact up to 2,048, and with a standard error of 0.8 % above.
    visitors: u64,
    /// Distinct addresses, counted in the same way.
    ips: u64,
    /// Visits by machines. No other figure includes them.
    bots: u64,
    /// The clicks whose duration the script has reported.
    measured: u64,
    /// In seconds, over the measured clicks. Null if there are none.
    average_duration: Option<f64>,
    /// The share of measured clicks, from 0 to 1, that went to no second page. Null if there are none.
    bounce_rate: Option<f64>,
    /// Every bucket of the range, the empty ones too.
    series: Vec<Bucket>,
    /// Each adds up to `clicks`.
    breakdowns: BTreeMap<&'static str, Vec<Share>>,
    /// The breakdowns whose shares are not exact. `alias` stands for `topLinks` too.
    approximate: Vec<&'static str>,
    /// The most clicked first. Absent from a single link's statistics.
    #[serde(skip_serializing_if = "Option::is_none")]
    top_links: Option<Vec<TopLink>>,
    /// Of a single link: the clicks that an import brought as a bare number, and that are in no other figure here.
    #[serde(skip_serializing_if = "Option::is_none")]
    imported_clicks: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct Bucket {
    #[schema(format = DateTime, example = "2026-09-01T00:00:00+02:00")]
    start: String,
    clicks: u64,
    visitors: u64,
}

#[derive(Serialize, ToSchema)]
struct Share {
    /// Present on the last entry of a long breakdown, which holds all the values that are not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<bool>,
    /// Null is unknown.
    value: Option<String>,
    clicks: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct TopLink {
    code: String,
    domain: String,
    short_url: String,
    /// Null once the link has been swept, and for a key without `links:read`.
    url: Option<String>,
    title: Option<String>,
    clicks: u64,
}

impl StatsResponse {
    pub fn new(
        Report {
            stats,
            top_links,
            imported_clicks,
        }: Report,
        domains: &Domains,
    ) -> Self {
        let series = stats.series.into_iter().map(|bucket| Bucket {
            start: bucket.start.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
            clicks: bucket.clicks,
            visitors: bucket.visitors,
        });
        let top_link = |top: hoplet_service::TopLink| TopLink {
            code: top.name.code.to_string(),
            domain: domains.get(top.name.domain).url.host().into(),
            short_url: domains.short_url(&top.name),
            url: top.link.as_ref().map(|link| link.options.url.to_string()),
            title: top
                .link
                .as_ref()
                .and_then(|link| link.title().map(String::from)),
            clicks: top.clicks,
        };
        let approximate = stats
            .breakdowns
            .iter()
            .filter(|(_, breakdown)| breakdown.is_approximate);
        Self {
            clicks: stats.clicks,
            visitors: stats.visitors,
            ips: stats.ips,
            bots: stats.bots,
            imported_clicks: imported_clicks.filter(|clicks| *clicks > 0),
            measured: stats.measured,
            average_duration: stats.average_seconds,
            bounce_rate: stats.bounce_rate,
            series: series.collect(),
            approximate: approximate.map(|(dimension, _)| dimension.name()).collect(),
            breakdowns: stats
                .breakdowns
                .into_iter()
                .map(|(dimension, all)| (dimension.name(), shares(all)))
                .collect(),
            top_links: top_links.map(|links| links.into_iter().map(top_link).collect()),
        }
    }
}

fn shares(breakdown: Breakdown<String>) -> Vec<Share> {
    let rows = breakdown.rows().map(|(value, clicks)| Share {
        other: None,
        value: value.cloned(),
        clicks,
    });
    let other = (breakdown.other > 0).then_some(Share {
        other: Some(true),
        value: None,
        clicks: breakdown.other,
    });
    rows.chain(other).collect()
}
