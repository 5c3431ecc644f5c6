//! What the compatible APIs need beyond our own.

use hoplet_domain::{
    CodeStyle, Destination, Invalid, Link, LinkState, Refusal, limits, query_words,
};
use hoplet_store::{LinkFilter, LinkOrder, LinkTotals, ListFilter, Tag, TagSet};

use super::listing::parse_tag;
use super::lookup::LinkAddress;
use super::room::Links;
use crate::kernel::{Actor, Error, Permission, Result};

/// The values are as they were typed.
#[derive(Clone, Default)]
pub struct Search {
    pub q: Option<String>,
    pub domain: Option<String>,
    pub list_filter: ListFilter,
}

impl Search {
    pub fn of_tag(tag: &str) -> Self {
        let with_tags = TagSet {
            tags: vec![tag.into()],
            means_all: true,
        };
        Self {
            list_filter: ListFilter {
                with_tags,
                ..ListFilter::default()
            },
            ..Self::default()
        }
    }
}

impl Links {
    /// The order is ascending if its flag is set.
    pub async fn numbered_page(
        &self,
        actor: &Actor,
        search: &Search,
        order: (LinkOrder, bool),
        offset: u64,
        limit: usize,
    ) -> Result<Vec<Link>> {
        let (filter, list_filter) = self.check_search(actor, search).await?;
        let limit = limit.min(limits::PAGE_LINKS) as u64;
        let mut links = self
            .kernel
            .store
            .ordered_links((&filter, &list_filter), order, offset, limit)
            .await?;
        self.refresh_totals(&mut links).await;
        if order.0 == LinkOrder::Clicks {
            links.sort_by_key(|link| {
                if order.1 {
                    link.clicks
                } else {
                    u64::MAX - link.clicks
                }
            });
        }
        Ok(links)
    }

    pub async fn count(&self, actor: &Actor, search: &Search) -> Result<u64> {
        let (filter, list_filter) = self.check_search(actor, search).await?;
        Ok(self.kernel.store.count_links(&filter, &list_filter).await?)
    }

    /// For more than a page of links, the clicks may be behind by up to a minute.
    pub async fn totals(&self, actor: &Actor, search: &Search) -> Result<LinkTotals> {
        let (filter, list_filter) = self.check_search(actor, search).await?;
        let mut totals = self.kernel.store.link_totals(&filter, &list_filter).await?;
        if (1..=limits::PAGE_LINKS as u64).contains(&totals.links) {
            let links = self
                .numbered_page(
                    actor,
                    search,
                    (LinkOrder::Created, true),
                    0,
                    limits::PAGE_LINKS,
                )
                .await?;
            totals.clicks = links.iter().map(|link| link.clicks).sum();
            totals.bots = links.iter().map(|link| link.bots).sum();
        }
        Ok(totals)
    }

    /// Returns totals for each tag. For many tags they are those by which lists are sorted, which follow the clicks by some seconds.
    pub async fn totals_of_tags(&self, actor: &Actor, tags: &[Tag]) -> Result<Vec<LinkTotals>> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let mut totals = Vec::new();
        if tags.len() <= limits::TAGS_WITH_CURRENT_TOTALS {
            for tag in tags {
                totals.push(self.totals(actor, &Search::of_tag(&tag.name)).await?);
            }
            return Ok(totals);
        }
        for tags in tags.chunks(limits::PAGE_LINKS) {
            totals.extend(self.kernel.store.totals_of_tags(workspace, tags).await?);
        }
        Ok(totals)
    }

    /// The oldest wanted one that anyone can follow to `url`. It is for those who could make one.
    pub async fn oldest_to(
        &self,
        actor: &Actor,
        url: &str,
        is_wanted: impl Fn(&Link) -> bool,
    ) -> Result<Option<Link>> {
        let is_offered = |link: &Link| {
            self.is_open(link)
                && !link.is_closed()
                && link.style != CodeStyle::Secret
                && is_wanted(link)
        };
        match self.oldest_with_destination(actor, url, is_offered).await? {
            Some(link) => Ok(Some(self.with_current_totals(link).await)),
            None => Ok(None),
        }
    }

    /// It works like [`Self::oldest_to`], but takes a link whatever its state and guards, unless it is deleted.
    pub async fn oldest_with_destination(
        &self,
        actor: &Actor,
        url: &str,
        is_wanted: impl Fn(&Link) -> bool,
    ) -> Result<Option<Link>> {
        let workspace = actor.may(Permission::WriteLinks)?;
        let url = Destination::parse("url", url, &self.kernel.config.schemes)?;
        let is_offered = |link: &Link| link.deleted_at.is_none() && is_wanted(link);
        Ok(self
            .kernel
            .store
            .oldest_link_to(workspace, &url, is_offered)
            .await?)
    }

    /// A link whose destination a visit by the actor would show at once.
    pub async fn expand(&self, actor: &Actor, address: &LinkAddress) -> Result<Link> {
        let link = self
            .find(actor.may(Permission::ReadLinks)?, address)
            .await?;
        let guards = &link.options.guards;
        if !self.is_open(&link) {
            return Err(Error::LinkNotFound(address.code.clone()));
        }
        if guards.password.is_some() || guards.max_clicks.is_some() || guards.confirm {
            return Err(Error::Forbidden(Refusal::LinkGuarded));
        }
        Ok(link)
    }

    fn is_open(&self, link: &Link) -> bool {
        link.state(&self.kernel.policy(), self.kernel.now()) == LinkState::Active
    }

    async fn check_search(
        &self,
        actor: &Actor,
        search: &Search,
    ) -> Result<(LinkFilter, ListFilter)> {
        let mut list_filter = search.list_filter.clone();
        for set in [&mut list_filter.with_tags, &mut list_filter.without_tags] {
            Invalid::check_count("tags", set.tags.len(), limits::TAGS_PER_LINK)?;
            set.tags = set
                .tags
                .iter()
                .map(|tag| parse_tag(tag))
                .collect::<Result<_, _>>()?;
        }
        let wanted = &list_filter.with_tags;
        let mut filter = LinkFilter {
            workspace: actor.may(Permission::ReadLinks)?,
            domain: search
                .domain
                .as_deref()
                .map(|domain| self.domains.find(Some(domain)))
                .transpose()?,
            words: query_words(search.q.as_deref().unwrap_or_default())?,
            // One that every link must have lets the index help.
            tag: wanted
                .tags
                .first()
                .filter(|_| wanted.means_all || wanted.tags.len() == 1)
                .cloned(),
            created_by: None,
            url: None,
            link: None,
            deleted: false,
        };
        self.search_for_short_url(&mut filter, search.q.as_deref().unwrap_or_default())
            .await?;
        Ok((filter, list_filter))
    }
}
