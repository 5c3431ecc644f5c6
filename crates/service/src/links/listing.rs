//! Listing and searching links, a page at a time.

use hoplet_domain::{BROKEN_WORD, Invalid, Link, Refusal, fold, limits, query_words};
use hoplet_store::{LinkFilter, Position, Sort};

use super::room::Links;
use crate::kernel::{Actor, Permission, Result, parse_limit, read_cursor, write_cursor};

/// A request for a page, as it was typed.
#[derive(Clone, Debug, Default)]
pub struct ListRequest {
    pub q: Option<String>,
    pub tag: Option<String>,
    pub domain: Option<String>,
    pub deleted: bool,
    pub broken: bool,
    pub sort: Option<String>,
    pub limit: Option<i64>,
    pub cursor: Option<String>,
}

#[derive(Debug, Default)]
pub struct LinkPage {
    pub links: Vec<Link>,
    pub next_cursor: Option<String>,
}

impl Links {
    pub async fn list(&self, actor: &Actor, request: &ListRequest) -> Result<LinkPage> {
        let workspace = actor.may(Permission::ReadLinks)?;
        let sort = request
            .sort
            .as_deref()
            .map(parse_sort)
            .transpose()?
            .unwrap_or_default();
        let limit = parse_limit(
            request.limit,
            limits::DEFAULT_PAGE_LINKS,
            limits::PAGE_LINKS,
        )?;
        let after = request
            .cursor
            .as_deref()
            .map(|cursor| parse_cursor(cursor, sort))
            .transpose()?;
        let search = request.q.as_deref().unwrap_or_default().trim();
        let mut filter = LinkFilter {
            workspace,
            domain: request
                .domain
                .as_deref()
                .map(|domain| self.domains.find(Some(domain)))
                .transpose()?,
            words: query_words(search)?,
            tag: request.tag.as_deref().map(parse_tag).transpose()?,
            deleted: request.deleted,
        };
        if filter.words.is_empty() && !search.is_empty() {
            return Ok(LinkPage::default());
        }
        if request.broken {
            filter.words.push(BROKEN_WORD.into());
        }

        // One more than the page holds shows whether another follows.
        let mut links = self
            .kernel
            .store
            .list_links(&filter, sort, after.as_ref(), limit + 1)
            .await?;
        let next_cursor =
            (links.len() > limit).then(|| write_cursor(&sort.position(&links[limit - 1]).0));
        links.truncate(limit);
        self.refresh_totals(&mut links).await;
        Ok(LinkPage { links, next_cursor })
    }
}

pub(crate) fn parse_tag(tag: &str) -> Result<String, Invalid> {
    Invalid::check_text("tag", tag, limits::FOLDED_CODE_BYTES, &[])?;
    Ok(fold(tag.trim()))
}

fn parse_sort(name: &str) -> Result<Sort, Invalid> {
    match name {
        "newest" => Ok(Sort::Newest),
        "oldest" => Ok(Sort::Oldest),
        "clicks" => Ok(Sort::MostClicked),
        _ => Err(Invalid::new(
            "sort",
            Refusal::unknown_choice(&["newest", "oldest", "clicks"]),
        )),
    }
}

fn parse_cursor(cursor: &str, sort: Sort) -> Result<Position, Invalid> {
    let position = read_cursor(cursor)
        .map(Position)
        .filter(|position| sort.accepts(position));
    position.ok_or_else(|| Invalid::new("cursor", Refusal::InvalidCursor))
}
