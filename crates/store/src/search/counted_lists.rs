//! What other products' APIs ask of a list: numbered pages, totals and any order. All of it may
//! read every link that matches, which is why our own API does not offer it.

use std::collections::HashMap;

use hoplet_db::{Result, Row};
use hoplet_domain::{Link, LinkId, WorkspaceId};
use jiff::Timestamp;
use sea_query::{Asterisk, Expr, ExprTrait, JoinType, Order, Query, SelectStatement};

use crate::columns::is;
use crate::links::row::{read_link, select_links, tag_word};
use crate::links::{tags, totals};
use crate::search::listing::has_word;
use crate::{LinkFilter, Store, Tag};

#[derive(Clone, Default)]
pub struct ListFilter {
    pub with_tags: TagSet,
    pub without_tags: TagSet,
    pub created_from: Option<Timestamp>,
    pub created_until: Option<Timestamp>,
    pub unexpired_at: Option<Timestamp>,
    /// These two hold a link's creation time and its id, as imported links may share a time.
    pub older_than: Option<(Timestamp, LinkId)>,
    pub newer_than: Option<(Timestamp, LinkId)>,
}

#[derive(Clone, Default)]
pub struct TagSet {
    pub tags: Vec<String>,
    /// If this is false, any one of the tags is enough.
    pub means_all: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LinkOrder {
    Created,
    Clicks,
    Url,
    Code,
    Title,
}

#[derive(Clone, Copy, Default)]
pub struct LinkTotals {
    pub links: u64,
    pub clicks: u64,
    pub bots: u64,
}

impl Store {
    /// The tags in `list_filter` are folded, here and in the next.
    pub async fn ordered_links(
        &self,
        (filter, list_filter): (&LinkFilter, &ListFilter),
        (order, is_ascending): (LinkOrder, bool),
        offset: u64,
        limit: u64,
    ) -> Result<Vec<Link>> {
        let mut query = list_filter.applied_to(self.narrowed(select_links(), filter).await?);
        let first = match order {
            LinkOrder::Created => None,
            LinkOrder::Clicks => Some(Expr::col("total_clicks").if_null(0i64)),
            LinkOrder::Url => Some(Expr::col("url")),
            LinkOrder::Code => Some(Expr::col("folded_code")),
            LinkOrder::Title => Some(Expr::col("title")),
        };
        if order == LinkOrder::Clicks {
            join_totals(&mut query, "id");
        }
        for column in first.into_iter().chain(["created_at", "id"].map(Expr::col)) {
            query.order_by_expr(
                column,
                if is_ascending {
                    Order::Asc
                } else {
                    Order::Desc
                },
            );
        }
        self.all(
            query.offset(Ord::min(offset, i64::MAX as u64)).limit(limit),
            read_link,
        )
        .await
    }

    pub async fn count_links(&self, filter: &LinkFilter, list_filter: &ListFilter) -> Result<u64> {
        let query = Query::select()
            .expr_as(Expr::col(Asterisk).count(), "n")
            .from("links")
            .take();
        let query = list_filter.applied_to(self.narrowed(query, filter).await?);
        Ok(self
            .one(&query, |row| row.count("n"))
            .await?
            .unwrap_or_default())
    }

    pub async fn link_totals(
        &self,
        filter: &LinkFilter,
        list_filter: &ListFilter,
    ) -> Result<LinkTotals> {
        let mut query = Query::select();
        let dialect = self.database.dialect();
        query
            .expr_as(Expr::col(Asterisk).count(), "n")
            .from("links");
        join_totals(&mut query, "id");
        query
            .expr_as(dialect.sum("total_clicks"), "all_clicks")
            .expr_as(dialect.sum("total_bots"), "all_bots");
        Ok(self
            .one(
                &list_filter.applied_to(self.narrowed(query, filter).await?),
                read_totals,
            )
            .await?
            .unwrap_or_default())
    }

    /// The totals are in the order of `wanted`.
    pub async fn totals_of_tags(
        &self,
        workspace: WorkspaceId,
        wanted: &[Tag],
    ) -> Result<Vec<LinkTotals>> {
        let dialect = self.database.dialect();
        let mut query = Query::select();
        query
            .column("term")
            .expr_as(Expr::col(Asterisk).count(), "n")
            .expr_as(dialect.sum("total_clicks"), "all_clicks")
            .expr_as(dialect.sum("total_bots"), "all_bots")
            .from(tags::TABLE);
        join_totals(&mut query, "link_id");
        query
            .and_where(is("workspace_id", workspace.0))
            .and_where(Expr::col("term").is_in(wanted.iter().map(|tag| tag.folded.as_str())))
            .and_where(Expr::col("name").is_not_null())
            .group_by_col("term");
        let rows = self.all(&query, |row| Ok((row.get("term")?, read_totals(row)?)));
        let found: HashMap<String, LinkTotals> = rows.await?.into_iter().collect();
        let totals_of = |tag: &Tag| found.get(&tag.folded).copied().unwrap_or_default();
        Ok(wanted.iter().map(totals_of).collect())
    }
}

fn read_totals(row: &Row) -> Result<LinkTotals> {
    let sum = |column| {
        row.get::<Option<i64>>(column)
            .map(|sum| sum.unwrap_or(0) as u64)
    };
    Ok(LinkTotals {
        links: row.count("n")?,
        clicks: sum("all_clicks")?,
        bots: sum("all_bots")?,
    })
}

impl ListFilter {
    fn applied_to(&self, mut query: SelectStatement) -> SelectStatement {
        let created_at = || Expr::col("created_at");
        let expires_at = || Expr::col("expires_at");
        let position = || Expr::tuple([created_at(), Expr::col("id")]);
        let of_link = |(time, id): (Timestamp, LinkId)| {
            Expr::tuple([Expr::val(time.as_microsecond()), Expr::val(id.0)])
        };
        let conditions = [
            self.with_tags.condition(),
            self.older_than.map(|link| position().lt(of_link(link))),
            self.newer_than.map(|link| position().gt(of_link(link))),
            self.without_tags.condition().map(ExprTrait::not),
            self.created_from
                .map(|from| created_at().gte(from.as_microsecond())),
            self.created_until
                .map(|until| created_at().lte(until.as_microsecond())),
            self.unexpired_at.map(|now| {
                expires_at()
                    .is_null()
                    .or(expires_at().gt(now.as_microsecond()))
            }),
        ];
        for condition in conditions {
            query.and_where_option(condition);
        }
        query
    }
}

impl TagSet {
    fn condition(&self) -> Option<Expr> {
        self.tags
            .iter()
            .map(|tag| has_word(&tag_word(tag)))
            .reduce(if self.means_all { Expr::and } else { Expr::or })
    }
}

/// The columns get other names, as both tables have the same ones.
fn join_totals(query: &mut SelectStatement, link_column: &'static str) {
    let mut totals = Query::select();
    totals
        .from(totals::TABLE)
        .expr_as(Expr::col("id"), "total_id");
    totals
        .expr_as(Expr::col("clicks"), "total_clicks")
        .expr_as(Expr::col("bots"), "total_bots");
    query.join_subquery(
        JoinType::LeftJoin,
        totals,
        "totals",
        Expr::col("total_id").equals(link_column),
    );
}
