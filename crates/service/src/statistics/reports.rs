//! Statistics for a link, a tag, a domain or a workspace.

use std::collections::BTreeMap;

use hoplet_analytics::{Filter, LinkScope, Range, RangeRequest, Stats, StatsQuery};
use hoplet_domain::{
    ConversionFigures, Dimension, DomainId, Link, LinkId, Name, Revenue, Tracking, limits,
};
use hoplet_store::NameRow;
use jiff::Timestamp;

use super::conversions::ConversionReport;
use super::imported::ImportedClicks;
use super::room::Statistics;
use super::selection::Selection;
use super::top_tags::{TopTag, TopTagsEffort};
use crate::kernel::{Actor, Permission, Result, parse_limit};
use crate::links::LinkAddress;

pub struct StatsReport {
    pub stats: Stats,
    /// `None` in the report on a single link.
    pub top_links: Option<Vec<TopLink>>,
    /// `None` in the report on a single link, for a key that may not read links, and if they were not waited for.
    pub top_tags: Option<Vec<TopTag>>,
    pub imported_clicks: ImportedClicks,
    pub conversions: ConversionReport,
}

/// How much a report holds.
#[derive(Clone, Copy)]
pub struct ReportSize {
    /// Each breakdown shows this many values.
    pub values: usize,
    pub top_tags: TopTagsEffort,
}

pub struct TopLink {
    pub name: Name,
    /// `None` once it has been swept, and for a key that may not read links.
    pub link: Option<Link>,
    pub clicks: u64,
    pub conversions: ConversionFigures,
}

/// A question without its range.
pub(super) struct StatsSubject {
    scope: LinkScope,
    filter: Filter,
    /// The time from which it can have had clicks.
    pub since: Timestamp,
    /// `None` unless it is a single link.
    pub tracking: Option<Tracking>,
}

impl StatsReport {
    /// It leaves the top tags as they are, as no share has those.
    pub(super) fn hide_revenue(&mut self) {
        self.conversions.stats.hide_revenue();
        for top in self.top_links.iter_mut().flatten() {
            top.conversions.revenue = Revenue::default();
        }
    }
}

impl StatsSubject {
    pub(super) fn during(self, range: Range) -> StatsQuery {
        StatsQuery {
            scope: self.scope,
            range,
            filter: self.filter,
        }
    }
}

impl Statistics {
    /// `limit` is how many values each breakdown shows.
    pub async fn stats(
        &self,
        actor: &Actor,
        selection: &Selection,
        range: &RangeRequest,
        limit: Option<i64>,
        top_tags: TopTagsEffort,
    ) -> Result<StatsReport> {
        let most = parse_limit(
            limit,
            limits::DEFAULT_BREAKDOWN_VALUES,
            limits::BREAKDOWN_VALUES,
        )?;
        let subject = self.subject(actor, selection).await?;
        let range = range.check(subject.since, self.kernel.now())?;
        self.report(
            actor,
            selection,
            subject.during(range),
            ReportSize {
                values: most,
                top_tags,
            },
        )
        .await
    }

    /// It works like [`Self::stats`], but chooses the interval, shows all the values that it may, and can narrow the days to two times.
    pub async fn stats_between(
        &self,
        actor: &Actor,
        selection: &Selection,
        days: &RangeRequest,
        times: Option<(Timestamp, Timestamp)>,
    ) -> Result<StatsReport> {
        let subject = self.subject(actor, selection).await?;
        let (_, mut range) = days.fit(subject.since, self.kernel.now())?;
        if let Some((start, end)) = times {
            range = range.narrowed_to(start, end);
        }
        let size = ReportSize {
            values: limits::BREAKDOWN_VALUES,
            top_tags: TopTagsEffort::Skip,
        };
        self.report(actor, selection, subject.during(range), size)
            .await
    }

    pub(super) async fn report(
        &self,
        actor: &Actor,
        selection: &Selection,
        stats_query: StatsQuery,
        size: ReportSize,
    ) -> Result<StatsReport> {
        let most = size.values;
        let imported_clicks = self.imported_clicks(&stats_query.scope).await?;
        let mut conversions = self
            .begin_conversion_report(&stats_query, selection.event.as_deref())
            .await?;
        let mut stats = self.kernel.clicks.stats(stats_query.clone(), most).await?;
        self.count_conversions(&mut conversions, &stats_query, &stats)
            .await?;
        let mut top_tags = None;
        if selection.code.is_none() && actor.may(Permission::ReadLinks).is_ok() {
            top_tags = self
                .top_tags(
                    &stats_query,
                    stats.link_counts.take(),
                    &conversions,
                    size.top_tags,
                    most,
                )
                .await;
        }

        let ranked = &stats.links;
        let mut name_rows = self
            .kernel
            .store
            .name_rows_by_id(ranked.values.iter().map(|(link, _)| *link))
            .await?;
        let names = stats
            .breakdowns
            .remove(&Dimension::Alias)
            .unwrap_or_default();
        let by_name = self.by_name(
            ranked,
            &name_rows,
            names,
            selection,
            most,
            &mut conversions.stats,
        );
        let top_link = |(id, clicks): &(LinkId, u64)| {
            let NameRow { name, link, .. } = name_rows.remove(id)?;
            let link = link
                .map(|link| *link)
                // A link that has moved away is no longer theirs to read.
                .filter(|link| actor.may(Permission::ReadLinks).ok() == Some(link.workspace));
            Some(TopLink {
                name,
                link,
                clicks: *clicks,
                conversions: conversions.stats.of_link(*id),
            })
        };
        let top_links: Vec<TopLink> = ranked.values.iter().filter_map(top_link).collect();
        stats.breakdowns.insert(Dimension::Alias, by_name);
        Ok(StatsReport {
            stats,
            conversions,
            imported_clicks,
            top_tags,
            top_links: selection.code.is_none().then_some(top_links),
        })
    }

    pub(super) async fn subject(
        &self,
        actor: &Actor,
        selection: &Selection,
    ) -> Result<StatsSubject> {
        let workspace = actor.may(Permission::ReadStats)?;
        let mut filter = Filter::default();
        let mut aliases = Vec::new();
        for (dimension, value) in &selection.filters {
            match dimension {
                Dimension::Alias => aliases.push(value.as_str()),
                _ => filter.add(*dimension, value)?,
            }
        }
        let mut domain = selection
            .domain
            .as_deref()
            .map(|domain| self.domains.find(Some(domain)))
            .transpose()?;
        let mut link_sets = Vec::new();
        let mut home = domain.unwrap_or(DomainId::DEFAULT);
        let mut tracking = None;
        let since = match selection.code.clone() {
            Some(code) => {
                let link = self
                    .links
                    .find(
                        workspace,
                        &LinkAddress {
                            domain: selection.domain.clone(),
                            code,
                        },
                    )
                    .await?;
                link_sets.push(vec![link.id]);
                // It may have been named by an alias on another domain.
                domain = None;
                home = link.name.domain;
                tracking = Some(link.options.tracking);
                link.created_at
            }
            None => self
                .kernel
                .store
                .first_link_time(workspace)
                .await?
                .unwrap_or(self.kernel.now()),
        };
        if !selection.tags.is_empty() {
            link_sets.push(
                self.links
                    .links_with_any_tag(workspace, &selection.tags)
                    .await?,
            );
        }
        if !aliases.is_empty() {
            link_sets.push(
                self.filter_by_names(workspace, home, &aliases, &mut filter)
                    .await?,
            );
        }
        Ok(StatsSubject {
            scope: LinkScope::new(workspace, domain, in_all(link_sets)),
            filter,
            since,
            tracking,
        })
    }
}

/// The links that are in every set, or `None` if there is no set to narrow them.
fn in_all(sets: Vec<Vec<LinkId>>) -> Option<Vec<LinkId>> {
    let mut seen: BTreeMap<LinkId, usize> = BTreeMap::new();
    for link in sets.iter().flatten() {
        *seen.entry(*link).or_default() += 1;
    }
    (!sets.is_empty()).then(|| {
        seen.into_iter()
            .filter(|(_, times)| *times == sets.len())
            .map(|(link, _)| link)
            .collect()
    })
}
