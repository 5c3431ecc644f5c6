//! The clicks of each tag. A tag stands for the links that have it now.

use std::cmp::Reverse;
use std::collections::HashMap;

use hoplet_analytics::{LinkCounts, StatsQuery};
use hoplet_domain::{LinkId, fold, limits};
use tokio::time::timeout;

use super::Statistics;
use crate::kernel::Result;

#[derive(Default)]
pub struct TopTags {
    /// The most clicked come first. A link counts for each of its tags.
    pub tags: Vec<(String, u64)>,
    /// Some clicks on the less popular links are missing.
    pub is_approximate: bool,
}

impl Statistics {
    /// `known` are the counts that the query's report has.
    pub(super) async fn top_tags(
        &self,
        stats_query: StatsQuery,
        known: &LinkCounts,
        most: usize,
    ) -> Result<TopTags> {
        if !self
            .kernel
            .store
            .has_tags(stats_query.scope.workspace)
            .await?
        {
            return Ok(TopTags::default());
        }
        let exactly = async {
            if !known.is_approximate {
                return self.add_up_tags(known, most).await;
            }
            self.add_up_tags(&self.kernel.clicks.link_counts(stats_query).await?, most)
                .await
        };
        match timeout(limits::TOP_TAGS_TIME, exactly).await {
            Ok(Ok(top_tags)) => return Ok(top_tags),
            Ok(Err(error)) => tracing::debug!(%error, "the top tags are approximate"),
            Err(_) => {}
        }
        self.add_up_tags(
            &known.most_clicked(limits::LINKS_IN_APPROXIMATE_TOP_TAGS),
            most,
        )
        .await
    }

    async fn add_up_tags(&self, counts: &LinkCounts, most: usize) -> Result<TopTags> {
        let mut by_spelling: HashMap<String, u64> = HashMap::new();
        for step in counts.clicks.chunks(limits::PAGE_LINKS) {
            let links: Vec<LinkId> = step.iter().map(|(link, _)| *link).collect();
            for (link, tags) in self.kernel.store.tags_of_links(&links).await? {
                let clicks = links.binary_search(&link).map_or(0, |index| step[index].1);
                for tag in tags {
                    *by_spelling.entry(tag).or_default() += clicks;
                }
            }
        }
        let mut spellings = Vec::from_iter(by_spelling);
        // The list of tags shows the first spelling too.
        spellings.sort_unstable();
        let mut by_tag: HashMap<String, (String, u64)> = HashMap::new();
        for (spelling, clicks) in spellings {
            by_tag.entry(fold(&spelling)).or_insert((spelling, 0)).1 += clicks;
        }
        let mut tags = Vec::from_iter(by_tag.into_values());
        tags.sort_by_cached_key(|(tag, clicks)| (Reverse(*clicks), tag.clone()));
        tags.truncate(most);
        Ok(TopTags {
            tags,
            is_approximate: counts.is_approximate,
        })
    }
}
