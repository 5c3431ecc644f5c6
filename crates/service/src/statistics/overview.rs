//! Statistics for a page: with an interval that suits a chart, and the period before to compare
//! with.

use futures_util::future::OptionFuture;
use hoplet_analytics::{Period, RangeRequest, Stats, StatsQuery, Trends};
use hoplet_domain::{Link, limits};
use tokio::time::timeout;

use super::reports::StatsReport;
use super::room::Statistics;
use super::selection::Selection;
use crate::kernel::{Actor, Permission, Result};

pub struct Overview {
    pub period: Period,
    pub report: StatsReport,
    /// `None` for all time, and if it cannot be told, as when a filter needs raw clicks that are
    /// gone.
    pub earlier: Option<Stats>,
}

impl Statistics {
    /// `most` is how many values each breakdown shows.
    pub async fn overview(
        &self,
        actor: &Actor,
        selection: &Selection,
        range: &RangeRequest,
        most: usize,
    ) -> Result<Overview> {
        let subject = self.subject(actor, selection).await?;
        let now = self.kernel.now();
        let (period, days) = range.fit(subject.since, now)?;
        let stats_query = subject.during(days);
        let earlier = stats_query
            .range
            .earlier(now)
            .filter(|_| range.from.is_some());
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
            self.report(actor, selection, stats_query, most),
            OptionFuture::from(earlier)
        );
        Ok(Overview {
            period,
            report: report?,
            earlier: earlier.and_then(Result::ok),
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
