//! Raw clicks in order of time, a page at a time.

use jiff::civil::Date;

use super::reader::{Result, SnapshotReader};
use super::scheduler::Workload;
use super::state::State;
use super::{ClickStore, batches, bundles};
use crate::event::click::{OwnedClick, quarter_of};
use crate::event::detail::Details;
use crate::{ClickKey, Error, QueryError, RawClick, StatsQuery};

impl ClickStore {
    /// The first `limit` clicks that come after `after`. A roll-up between two pages changes
    /// nothing.
    pub async fn raw_clicks(
        &self,
        stats_query: StatsQuery,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        self.read(Workload::of(&stats_query), async move |mut reader| {
            let mut clicks = reader.raw_clicks(&stats_query, after, limit).await?;
            if let Some(clickhouse) = reader.clickhouse {
                drop(reader.snapshot);
                let StatsQuery {
                    scope,
                    range,
                    filter,
                } = &stats_query;
                clicks.extend(
                    clickhouse
                        .raw_clicks(Some(scope), &range.quarters, filter, after, limit)
                        .await?,
                );
                clicks.sort_unstable_by_key(|click| click.key);
                clicks.truncate(limit);
            }
            Ok(clicks)
        })
        .await
    }

    /// `None` if the query's raw clicks are all there. Otherwise a filter works only from this day on.
    pub async fn first_day_with_raw_clicks(&self, stats_query: StatsQuery) -> Result<Option<Date>> {
        self.read(
            Workload::of(&stats_query),
            async move |mut reader| match reader
                .require_raw_clicks(&stats_query, stats_query.range.quarters.start)
                .await
            {
                Err(Error::QueryError(QueryError::RawClicksGone { kept_from })) => {
                    Ok(Some(kept_from))
                }
                outcome => outcome.and(Ok(None)),
            },
        )
        .await
    }

    /// Returns when the latest stored click happened, in milliseconds since 1970. It is unknown
    /// with ClickHouse.
    pub async fn latest_click_time(&self) -> Result<Option<i64>> {
        if self.clickhouse.is_some() {
            return Ok(None);
        }
        let mut snapshot = self.quick.snapshot().await?;
        let rolled_up = State::read(&mut snapshot).await?.latest_at;
        Ok(Some(
            rolled_up.max(batches::latest_time(&mut snapshot).await?),
        ))
    }
}

impl SnapshotReader {
    async fn raw_clicks(
        &mut self,
        stats_query: &StatsQuery,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        let after_at = after.map_or(0, |key| key.at);
        let quarters = Ord::max(stats_query.range.quarters.start, quarter_of(after_at))
            ..stats_query.range.quarters.end;
        let state = self.require_raw_clicks(stats_query, quarters.start).await?;
        let mut first = FirstClicks {
            clicks: Vec::new(),
            after,
            limit,
        };
        if quarters.is_empty() {
            return Ok(Vec::new());
        }

        // A live stream is nearly always past every bundle, and then need not look through them.
        if after_at <= state.latest_at {
            let not_passed = Some(bundles::reaches(after_at));
            let mut pages = match stats_query.scope.links.as_deref() {
                Some(link @ [_]) => bundles::of_links(link, &quarters, not_passed),
                _ => bundles::of_workspace(stats_query.scope.workspace, &quarters, not_passed),
            };
            while let Some(page) = bundles::next(&mut pages, &mut self.snapshot).await? {
                let reached = page.last().map_or(i64::MAX, |bundle| bundle.first_at);
                first.offer(self.unpack(page, stats_query).await?.0);
                if first.is_complete_by(reached) {
                    break;
                }
            }
        }
        let mut details = Details::default();
        for group in self.waiting_groups(after_at).await? {
            let (clicks, mut of_group) = self.waiting_clicks(&group, stats_query).await?;
            first.offer(clicks);
            let needed = first
                .clicks
                .iter()
                .flat_map(|(_, click)| click.all_details());
            details
                .0
                .extend(needed.filter_map(|id| of_group.0.remove_entry(&id)));
        }

        let needed = first
            .clicks
            .iter()
            .flat_map(|(_, click)| click.all_details());
        let stored = self
            .cache
            .load(
                &mut self.snapshot,
                needed.filter(|id| !details.0.contains_key(id)).collect(),
            )
            .await?;
        details.0.extend(stored.0);
        first
            .clicks
            .sort_unstable_by_key(|(owner, click)| click.key(owner));
        Ok(first
            .clicks
            .iter()
            .map(|click| RawClick::new(click, &details))
            .collect())
    }
}

/// Keeps the first `limit` clicks that come after `after`, out of clicks offered in any order.
struct FirstClicks {
    clicks: Vec<OwnedClick>,
    after: Option<ClickKey>,
    limit: usize,
}

impl FirstClicks {
    fn offer(&mut self, clicks: Vec<OwnedClick>) {
        self.clicks.extend(
            clicks
                .into_iter()
                .filter(|(owner, click)| Some(click.key(owner)) > self.after),
        );
        if self.clicks.len() > self.limit {
            self.clicks
                .select_nth_unstable_by_key(self.limit, |(owner, click)| click.key(owner));
            self.clicks.truncate(self.limit);
        }
    }

    /// Whether no click from `at` on could get in.
    fn is_complete_by(&self, at: i64) -> bool {
        self.clicks.len() == self.limit && self.clicks.iter().all(|(_, click)| click.at < at)
    }
}
