//! Statistics for a page: with an interval that suits a chart, and the period before to compare
//! with.

use futures_util::future::OptionFuture;
use hoplet_analytics::{Period, RangeRequest, Stats, StatsQuery, Trends};
use hoplet_domain::{Link, Tracking, limits};
use jiff::civil::Date;
use tokio::time::timeout;

use super::reports::{ReportSize, StatsReport};
use super::room::Statistics;
use super::selection::Selection;
use crate::kernel::{Actor, Permission, Result};

pub struct Overview {
    pub period: Period,
    pub report: StatsReport,
    /// `None` for all time, and if it cannot be told, as when a filter needs raw clicks that are
    /// gone.
    pub earlier: Option<Stats>,
    pub is_all_time: bool,
    /// `None` unless it is about a single link.
    pub tracking: Option<Tracking>,
    /// Clicks before this day are past their retention, and so cannot be filtered.
    pub raw_clicks_from: Option<Date>,
}

impl Statistics {
    /// With `may_shorten`, a range that starts before there was a link becomes all time.
    pub async fn overview(
        &self,
        actor: &Actor,
        selection: &Selection,
        range: &RangeRequest,
        may_shorten: bool,
        size: ReportSize,
    ) -> Result<Overview> {
        let subject = self.subject(actor, selection).await?;
        let now = self.kernel.now();
        let mut is_all_time = range.from.is_none();
        let (mut period, mut days) = range.fit(subject.since, now)?;
        if may_shorten {
            let (whole_period, whole_days) = RangeRequest {
                from: None,
                ..range.clone()
            }
            .fit(subject.since, now)?;
            if whole_period.first > period.first {
                period = whole_period;
                days = whole_days;
                is_all_time = true;
            }
        }

        let tracking = subject.tracking;
        let stats_query = subject.during(days);
        let raw_clicks_from = self
            .kernel
            .clicks
            .first_day_with_raw_clicks(stats_query.clone())
            .await?;
        let earlier = stats_query.range.earlier(now).filter(|_| !is_all_time);
        let earlier = earlier.map(|range| {
            self.kernel.clicks.stats(
                StatsQuery {
                    range,
                    ..stats_query.clone()
                },
                1,
            )
        });
        let (report, earlier) = tokio::join!(
            self.report(actor, selection, stats_query, size),
            OptionFuture::from(earlier)
        );
        Ok(Overview {
            period,
            report: report?,
            earlier: earlier.and_then(Result::ok),
            is_all_time,
            tracking,
            raw_clicks_from,
        })
    }

    /// `None` if they cannot be had at once, which is no reason to hold up a list.
    pub async fn trends(&self, actor: &Actor, links: &[Link]) -> Option<Trends> {
        let workspace = actor
            .may(Permission::ReadStats)
            .ok()
            .filter(|_| !links.is_empty())?;
        let trends = self.kernel.clicks.trends(
            workspace,
            links.iter().map(|link| link.id).collect(),
            self.kernel.now(),
        );
        let trends = timeout(limits::TREND_TIMEOUT, trends).await.ok()?;
        trends
            .inspect_err(|error| tracing::warn!(%error, "showing links without their trends"))
            .ok()
    }
}
