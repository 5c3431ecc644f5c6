//! What the address of a statistics page asks, and the addresses of the questions next to it.

use hoplet_locale::DateStyle;
use hoplet_service::{Dimension, Period, RangeRequest, Selection};
use hoplet_web::{Fields, Form, PageContext};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::href::Href;
use crate::navigation::Entry;

const RANGES: [&str; 7] = ["today", "yesterday", "7d", "30d", "90d", "12m", "all"];
const USUAL_RANGE: &str = "30d";
const SUBJECT_PARAMETERS: [&str; 3] = ["code", "domain", "tag"];
const RANGE_PARAMETERS: [&str; 4] = ["range", "from", "to", "interval"];

pub(super) struct StatsRequest<'a> {
    pub cx: &'a PageContext,
    pub here: Href,
    pub query: Fields,
    pub range: RangeRequest,
    /// It is one of [`RANGES`], unless the query has dates.
    preset: Option<&'static str>,
}

impl<'a> StatsRequest<'a> {
    pub(super) fn new(cx: &'a PageContext, here: Href, now: Timestamp) -> Self {
        let query: Fields = here.pairs.iter().cloned().collect();
        let tz = query
            .filled("tz")
            .unwrap_or_else(|| cx.locale.zone_name().into());
        let today = TimeZone::get(&tz)
            .unwrap_or(TimeZone::UTC)
            .to_datetime(now)
            .date();
        let ago = |days: i64| today.saturating_sub(SignedDuration::from_hours(24 * days));
        let preset = RANGES
            .into_iter()
            .find(|range| *range == query.get("range"))
            .unwrap_or(USUAL_RANGE);
        let preset = (!query.has("from") && !query.has("to")).then_some(preset);
        let days = |first: Date, last: Date| (Some(first.to_string()), Some(last.to_string()));
        let (from, to) = match preset {
            None => (query.filled("from"), query.filled("to")),
            Some("today") => days(today, today),
            Some("yesterday") => days(ago(1), ago(1)),
            Some("7d") => days(ago(6), today),
            Some("30d") => days(ago(29), today),
            Some("90d") => days(ago(89), today),
            // From the middle of this month, 335 days back is always within the eleventh before it.
            Some("12m") => days(
                ago(i64::from(today.day()) - 15 + 335).first_of_month(),
                today,
            ),
            Some(_) => (None, None),
        };
        let range = RangeRequest {
            from,
            to,
            tz: Some(tz),
            interval: query.filled("interval"),
        };
        Self {
            cx,
            here: here.without(&["more"]),
            query,
            range,
            preset,
        }
    }

    pub(super) fn selection(&self) -> Selection {
        let [code, domain, tag] = SUBJECT_PARAMETERS.map(|name| self.query.filled(name));
        let filter =
            |(name, value): &(String, String)| Some((Dimension::parse(name)?, value.clone()));
        Selection {
            code,
            domain,
            tag,
            filters: self.query.pairs.iter().filter_map(filter).collect(),
        }
    }

    /// Writes a value as the reader knows it. An empty value stands for unknown.
    pub(super) fn label(&self, dimension: Dimension, value: &str) -> String {
        match dimension {
            Dimension::Referrer if value.is_empty() => self.cx.locale.t("no-referrer"),
            _ if value.is_empty() => self.cx.locale.t("unknown"),
            Dimension::Country => self.cx.locale.country(value),
            Dimension::Language => self.cx.locale.language_name(value),
            Dimension::Device | Dimension::Source | Dimension::Network => {
                self.cx.locale.name(dimension.name(), value)
            }
            _ => value.into(),
        }
    }

    pub(super) fn filtered(&self, dimension: Dimension, value: &str) -> Href {
        self.here
            .without(&[dimension.name()])
            .and(dimension.name(), value)
    }

    /// Returns each filter's name and value, and a link to the page without it.
    pub(super) fn chips(&self) -> Vec<(String, String, Href)> {
        let chip = |(dimension, value): (Dimension, String)| {
            let rest = self
                .here
                .keeping(|name, other| (name, other) != (dimension.name(), &value));
            (
                self.cx.locale.name("dimension", dimension.name()),
                self.label(dimension, &value),
                rest,
            )
        };
        self.selection().filters.into_iter().map(chip).collect()
    }

    /// Makes the menu for the parameter `name`, or returns `None` if there is nothing to choose.
    pub(super) fn menu(
        &self,
        name: &str,
        all: &str,
        values: Vec<String>,
    ) -> Option<(String, Vec<Entry>)> {
        let chosen = self.query.get(name);
        let all = self.cx.locale.t(all);
        let entry = |(value, label): (String, String)| Entry {
            href: self.here.with(name, &value),
            is_current: value == chosen,
            label,
        };
        let label = self.query.filled(name).unwrap_or_else(|| all.clone());
        let choices = [(String::new(), all)]
            .into_iter()
            .chain(values.iter().map(|value| (value.clone(), value.clone())));
        (!values.is_empty() || !chosen.is_empty()).then(|| (label, choices.map(entry).collect()))
    }

    /// Links to this page with nothing but the link, tag and domain that it is about.
    pub(super) fn subject(&self) -> Href {
        self.here
            .keeping(|name, _| SUBJECT_PARAMETERS.contains(&name))
    }

    pub(super) fn without_range(&self) -> Href {
        self.here.without(&RANGE_PARAMETERS)
    }

    pub(super) fn range_label(&self) -> String {
        self.cx
            .locale
            .name("range", self.preset.unwrap_or("custom"))
    }

    pub(super) fn ranges(&self) -> Vec<Entry> {
        let entry = |range| Entry {
            label: self.cx.locale.name("range", range),
            href: self.without_range().with("range", range),
            is_current: self.preset == Some(range),
        };
        RANGES.map(entry).into()
    }

    pub(super) fn dates(&self) -> Form<'_> {
        let dates = [("from", &self.range.from), ("to", &self.range.to)];
        let values = dates
            .into_iter()
            .filter_map(|(name, date)| Some((name, date.clone()?)))
            .collect();
        Form {
            locale: &self.cx.locale,
            id: "range",
            values,
            refusal: None,
        }
    }

    pub(super) fn caption(&self, period: Period) -> String {
        let mut days = Vec::from(
            [period.first, period.last]
                .map(|day| self.cx.locale.civil(day.into(), DateStyle::Date)),
        );
        days.dedup();
        format!(
            "{} · {}",
            days.join(" – "),
            self.range.tz.as_deref().unwrap_or_default()
        )
    }
}
