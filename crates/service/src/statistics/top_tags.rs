//! The clicks of each tag. A tag stands for the links that have it now.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use hoplet_analytics::{LinkCounts, LinkFigures, StatsQuery};
use hoplet_domain::{ConversionFigures, LinkId, fold, limits};
use tokio::time::timeout;

use super::Statistics;
use super::conversions::ConversionReport;
use crate::kernel::Result;

#[derive(Default)]
pub struct TopTag {
    pub tag: String,
    pub clicks: u64,
    pub conversions: ConversionFigures,
}

/// The top tags need the clicks and the tags of every link. They are exact, or they are left out.
#[derive(Clone, Copy, PartialEq)]
pub enum TopTagsEffort {
    Skip,
    /// They are added up only if that takes one query.
    IfFewLinks,
    Within(Duration),
}

impl TopTag {
    fn add(&mut self, clicks: u64, conversions: Option<&ConversionFigures>) {
        self.clicks += clicks;
        if let Some(conversions) = conversions {
            self.conversions.add(conversions);
        }
    }
}

impl TopTagsEffort {
    pub const BRIEF: Self = Self::Within(limits::TOP_TAGS_TIME);
    pub const FULL: Self = Self::Within(limits::REPORT_TIMEOUT);
}

impl Statistics {
    /// The most clicked come first. `known` are the counts that the query's report has.
    pub(super) async fn top_tags(
        &self,
        stats_query: &StatsQuery,
        known: Option<LinkCounts>,
        conversions: &ConversionReport,
        effort: TopTagsEffort,
        most: usize,
    ) -> Option<Vec<TopTag>> {
        let has_few_links = known
            .as_ref()
            .is_some_and(|counts| counts.clicks.len() <= limits::PAGE_LINKS);
        let time = match effort {
            TopTagsEffort::Within(time) => time,
            TopTagsEffort::IfFewLinks if has_few_links => limits::TOP_TAGS_TIME,
            TopTagsEffort::IfFewLinks | TopTagsEffort::Skip => return None,
        };
        match timeout(time, self.add_up_spellings(stats_query, known, conversions))
            .await
            .ok()?
        {
            Ok(by_spelling) => Some(ranked(by_spelling, most)),
            Err(error) => {
                tracing::warn!(%error, "showing a report without its top tags");
                None
            }
        }
    }

    async fn add_up_spellings(
        &self,
        stats_query: &StatsQuery,
        mut known: Option<LinkCounts>,
        conversions: &ConversionReport,
    ) -> Result<HashMap<String, TopTag>> {
        let mut by_spelling: HashMap<String, TopTag> = HashMap::new();
        if !self
            .kernel
            .store
            .has_tags(stats_query.scope.workspace)
            .await?
        {
            return Ok(by_spelling);
        }
        let mut next = Some(LinkId(0));
        while let Some(first) = next {
            let counts = match known.take() {
                Some(counts) => counts,
                None => {
                    self.kernel
                        .clicks
                        .link_counts(stats_query.clone(), first)
                        .await?
                }
            };
            next = counts.next;
            let mut figures = LinkFigures::new(counts);
            if !conversions.stats.total.is_empty() {
                figures = self
                    .kernel
                    .clicks
                    .conversions_by_link(stats_query.clone(), conversions.event.clone(), figures)
                    .await?;
            }
            for links in figures.links().chunks(limits::PAGE_LINKS) {
                for group in self.kernel.store.group_by_tags(links).await? {
                    let mut sum = TopTag::default();
                    for link in group.links {
                        let (clicks, brought) = figures.of(link);
                        sum.add(clicks, brought);
                    }
                    for tag in group.tags {
                        let total = by_spelling.entry(tag).or_default();
                        total.add(sum.clicks, Some(&sum.conversions));
                    }
                }
            }
        }
        Ok(by_spelling)
    }
}

fn ranked(by_spelling: HashMap<String, TopTag>, most: usize) -> Vec<TopTag> {
    let mut spellings = Vec::from_iter(by_spelling);
    // The list of tags shows the first spelling too.
    spellings.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    let mut by_tag: HashMap<String, TopTag> = HashMap::new();
    for (tag, sum) in spellings {
        by_tag
            .entry(fold(&tag))
            .or_insert(TopTag {
                tag,
                ..TopTag::default()
            })
            .add(sum.clicks, Some(&sum.conversions));
    }
    let mut tags = Vec::from_iter(by_tag.into_values());
    tags.sort_by_cached_key(|top| (Reverse(top.clicks), top.tag.clone()));
    tags.truncate(most);
    tags
}
