//! Statistics for a link, a tag, a domain or a workspace.

use std::collections::BTreeMap;

use hoplet_analytics::{Dimension, Filter, Question, Range, RangeRequest, Scope, Stats};
use hoplet_domain::{DomainId, Link, LinkId, Name, limits};
use hoplet_store::Holder;
use jiff::Timestamp;

use super::room::Statistics;
use super::selection::Selection;
use crate::kernel::{Actor, Permission, Result, parse_limit};
use crate::links::LinkAddress;

pub struct Report {
    pub stats: Stats,
    /// `None` in the report on a single link.
    pub top_links: Option<Vec<TopLink>>,
    /// Of a single link: the clicks that an import brought as a bare number, and that are in no other figure.
    pub imported_clicks: Option<u64>,
}

pub struct TopLink {
    pub name: Name,
    /// `None` once it has been swept, and for a key that may not read links.
    pub link: Option<Link>,
    pub clicks: u64,
}

/// A question without its range.
pub(super) struct Subject {
    scope: Scope,
    filter: Filter,
    /// The time from which it can have had clicks.
    pub born: Timestamp,
}

impl Subject {
    pub(super) fn during(self, range: Range) -> Question {
        Question {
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
    ) -> Result<Report> {
        let most = parse_limit(
            limit,
            limits::DEFAULT_BREAKDOWN_VALUES,
            limits::BREAKDOWN_VALUES,
        )?;
        let subject = self.subject(actor, selection).await?;
        let range = range.check(subject.born, self.kernel.now())?;
        self.report(actor, selection, subject.during(range), most)
            .await
    }

    pub(super) async fn report(
        &self,
        actor: &Actor,
        selection: &Selection,
        question: Question,
        most: usize,
    ) -> Result<Report> {
        let link = question
            .scope
            .only_link()
            .filter(|_| selection.code.is_some());
        let imported_clicks = match link {
            Some(link) => Some(
                self.kernel
                    .clicks
                    .totals(&[link])
                    .await?
                    .get(&link)
                    .map_or(0, |totals| totals.imported),
            ),
            None => None,
        };
        let mut stats = self.kernel.clicks.stats(question, most).await?;

        let ranked = &stats.links;
        let mut holders = self
            .kernel
            .store
            .holders_by_id(ranked.values.iter().map(|(link, _)| *link))
            .await?;
        let names = stats
            .breakdowns
            .remove(&Dimension::Alias)
            .unwrap_or_default();
        let by_name = self.by_name(ranked, &holders, names, selection, most);
        let top_link = |(id, clicks): &(LinkId, u64)| {
            let Holder { name, link, .. } = holders.remove(id)?;
            let link = link
                .map(|link| *link)
                .filter(|_| actor.may(Permission::ReadLinks).is_ok());
            Some(TopLink {
                name,
                link,
                clicks: *clicks,
            })
        };
        let top_links: Vec<TopLink> = ranked.values.iter().filter_map(top_link).collect();
        stats.breakdowns.insert(Dimension::Alias, by_name);
        Ok(Report {
            stats,
            imported_clicks,
            top_links: selection.code.is_none().then_some(top_links),
        })
    }

    pub(super) async fn subject(&self, actor: &Actor, selection: &Selection) -> Result<Subject> {
        let workspace = actor.may(Permission::ReadStats)?;
        let (mut filter, mut aliases) = (Filter::default(), Vec::new());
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
        let (mut link_sets, mut home) = (Vec::new(), domain.unwrap_or(DomainId::DEFAULT));
        let born = match selection.code.clone() {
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
                (domain, home) = (None, link.name.domain);
                link.created_at
            }
            None => self
                .kernel
                .store
                .first_link_time(workspace)
                .await?
                .unwrap_or(self.kernel.now()),
        };
        if let Some(tag) = &selection.tag {
            link_sets.push(self.links.tagged_links(workspace, tag).await?);
        }
        if !aliases.is_empty() {
            link_sets.push(
                self.filter_by_names(workspace, home, &aliases, &mut filter)
                    .await?,
            );
        }
        Ok(Subject {
            scope: Scope::new(workspace, domain, in_all(link_sets)),
            filter,
            born,
        })
    }
}

/// The links that are in every set, or `None` if there is no set to narrow them.
fn in_all(sets: Vec<Vec<LinkId>>) -> Option<Vec<LinkId>> {
    let mut seen: BTreeMap<LinkId, usize> = BTreeMap::new();
    sets.iter()
        .flatten()
        .for_each(|link| *seen.entry(*link).or_default() += 1);
    (!sets.is_empty()).then(|| {
        seen.into_iter()
            .filter(|(_, times)| *times == sets.len())
            .map(|(link, _)| link)
            .collect()
    })
}
