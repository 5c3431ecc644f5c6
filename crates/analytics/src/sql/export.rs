//! Raw clicks in order of time, a page at a time.

use super::reader::{Reader, Result};
use super::scheduler::Workload;
use super::writer::State;
use super::{ClickStore, batches, blocks};
use crate::click::{OwnedClick, quarter_of};
use crate::detail::Details;
use crate::{ClickKey, Question, RawClick};

impl ClickStore {
    /// The first `limit` clicks that come after `after`. A roll-up between two pages changes nothing.
    pub async fn raw_clicks(
        &self,
        question: Question,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        self.read(Workload::of(&question), async move |mut reader| {
            let mut clicks = reader.raw_clicks(&question, after, limit).await?;
            if let Some(clickhouse) = reader.clickhouse {
                drop(reader.snapshot);
                let Question {
                    scope,
                    range,
                    filter,
                } = &question;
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

    /// When the latest stored click happened, in milliseconds since 1970. It is unknown with ClickHouse.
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

impl Reader {
    async fn raw_clicks(
        &mut self,
        question: &Question,
        after: Option<ClickKey>,
        limit: usize,
    ) -> Result<Vec<RawClick>> {
        let after_at = after.map_or(0, |key| key.at);
        let quarters = Ord::max(question.range.quarters.start, quarter_of(after_at))
            ..question.range.quarters.end;
        let state = self.require_raw_clicks(question, quarters.start).await?;
        let mut first = First {
            clicks: Vec::new(),
            after,
            limit,
        };
        if quarters.is_empty() {
            return Ok(Vec::new());
        }

        // A live stream is nearly always past every block, and then need not look through them.
        if after_at <= state.latest_at {
            let not_passed = Some(blocks::reaches(after_at));
            let mut pages = match question.scope.links.as_deref() {
                Some(link @ [_]) => blocks::of_links(link, &quarters, not_passed),
                _ => blocks::of_workspace(question.scope.workspace, &quarters, not_passed),
            };
            while let Some(page) = blocks::next(&mut pages, &mut self.snapshot).await? {
                let reached = page.last().map_or(i64::MAX, |block| block.first_at);
                first.offer(self.unpack(page, question).await?.0);
                if first.is_complete_by(reached) {
                    break;
                }
            }
        }
        let mut details = Details::default();
        for group in self.waiting_groups(after_at).await? {
            let (clicks, mut of_group) = self.waiting_clicks(&group, question).await?;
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
struct First {
    clicks: Vec<OwnedClick>,
    after: Option<ClickKey>,
    limit: usize,
}

impl First {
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
