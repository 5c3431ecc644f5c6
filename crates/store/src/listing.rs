//! Pages of links, searched, filtered and sorted.

use hoplet_db::Result;
use hoplet_domain::{DomainId, Link, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, Order, SelectStatement};

use crate::Store;
use crate::link_row::{LINK, read_link, select_links, tag_word};
use crate::words::Matching;

pub struct LinkFilter {
    pub workspace: WorkspaceId,
    pub domain: Option<DomainId>,
    /// Folded word prefixes, all of which must match.
    pub words: Vec<String>,
    /// Folded.
    pub tag: Option<String>,
    /// The deleted links instead of the others.
    pub deleted: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Newest,
    Oldest,
    MostClicked,
}

/// A link's values in the columns of a [`Sort`]. The next page starts after it.
#[derive(Clone, Debug)]
pub struct Position(pub Vec<i64>);

impl Sort {
    pub fn position(self, link: &Link) -> Position {
        let values = [link.clicks as i64, link.created_at.as_microsecond(), link.id.0];
        Position(values[values.len() - self.columns().len()..].to_vec())
    }

    pub fn accepts(self, position: &Position) -> bool {
        position.0.len() == self.columns().len()
    }

    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Newest | Self::Oldest => &["created_at", "id"],
            Self::MostClicked => &["clicks", "created_at", "id"],
        }
    }
}

impl Store {
    pub async fn list_links(
        &self,
        filter: &LinkFilter,
        sort: Sort,
        after: Option<&Position>,
        limit: usize,
    ) -> Result<Vec<Link>> {
        let mut query = self.narrowed(select_links(), filter).await?;
        let ascending = sort == Sort::Oldest;
        if let Some(position) = after {
            query.and_where(self.database.dialect().after(sort.columns(), &position.0, ascending));
        }
        for column in sort.columns() {
            query.order_by(*column, if ascending { Order::Asc } else { Order::Desc });
        }
        self.database.fetch_all(query.limit(limit as u64)).await?.iter().map(read_link).collect()
    }

    pub(crate) async fn narrowed(
        &self,
        mut query: SelectStatement,
        filter: &LinkFilter,
    ) -> Result<SelectStatement> {
        let ids = self.links_with_rarest_term(filter).await?;
        // Where few links can match, the sum keeps the planner from walking the workspace's index instead.
        let workspace = Expr::col("workspace_id");
        let workspace = if ids.is_some() || filter.deleted { workspace.add(0i64) } else { workspace };
        query
            .and_where(workspace.eq(filter.workspace.0))
            .and_where_option(ids.map(|ids| Expr::col("id").is_in(ids)));
        let deleted_at = Expr::col("deleted_at");
        query.and_where(if filter.deleted { deleted_at.between(0, i64::MAX) } else { deleted_at.is_null() });
        query.and_where(Expr::col("kind").eq(LINK));
        query.and_where_option(filter.domain.map(|domain| Expr::col("domain_id").eq(domain.0)));
        for word in filter.words.iter().chain(&filter.tag.as_deref().map(tag_word)) {
            query.and_where(has_word(word));
        }
        Ok(query)
    }

    /// If one of the filter's terms is rare, the few links that have it. When all are common,
    /// walking the list in order soon fills a page.
    async fn links_with_rarest_term(&self, filter: &LinkFilter) -> Result<Option<Vec<i64>>> {
        if let Some(tag) = &filter.tag {
            let links = self.tagged_links(filter.workspace, tag, limits::RARE_TERM_LINKS).await?;
            if links.len() < limits::RARE_TERM_LINKS {
                return Ok(Some(links.into_iter().map(|link| link.0).collect()));
            }
        }
        for word in &filter.words {
            let wanted = (word.as_str(), Matching::Start);
            if let (ids, true) =
                self.links_with_word(filter.workspace, wanted, limits::RARE_TERM_LINKS).await?
            {
                return Ok(Some(ids));
            }
        }
        Ok(None)
    }
}

/// Words hold no wildcard, so there is nothing to escape.
pub(crate) fn has_word(start: &str) -> Expr {
    Expr::col("words").like(format!("% {start}%"))
}
