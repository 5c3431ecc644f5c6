//! The tables that lead from a word or a tag to links.

use hoplet_db::{Connection, Result, Row};
use hoplet_domain::{Link, WorkspaceId, fold};
use sea_query::{Expr, ExprTrait, Order, Query};

use crate::columns::is;
use crate::link_row::is_named;
use crate::statements::select;
use crate::{Store, Writer};

pub(crate) const WORDS: &str = "link_words";
pub(crate) const TAGS: &str = "link_tags";

/// Rows on their way in, as `(workspace, term, link)`. A tag has its name too.
#[derive(Default)]
pub(crate) struct Terms {
    words: Vec<(i64, String, i64)>,
    tags: Vec<(i64, String, i64, Option<String>)>,
}

pub struct Tag {
    pub folded: String,
    /// One of its spellings.
    pub name: String,
    /// Those that are not deleted.
    pub links: u64,
}

impl Terms {
    pub(crate) fn add(&mut self, link: &Link, words: Vec<String>) {
        let (workspace, id) = (link.workspace.0, link.id.0);
        self.words.extend(words.into_iter().map(|word| (workspace, word, id)));
        let tag =
            |name: &String| (workspace, fold(name), id, link.deleted_at.is_none().then(|| name.clone()));
        self.tags.extend(link.options.tags.iter().map(tag));
    }

    pub(crate) async fn insert(mut self, connection: &mut Connection) -> Result<()> {
        // In key order, each page of the index is visited once.
        self.words.sort_unstable();
        self.tags.sort_unstable();
        let word = |(workspace, term, link): (i64, String, i64)| {
            [("workspace_id", workspace.into()), ("term", term.into()), ("link_id", link.into())]
        };
        let tag = |(workspace, term, link, name): (_, _, _, Option<String>)| {
            let [workspace, term, link] = word((workspace, term, link));
            [workspace, term, link, ("name", name.into())]
        };
        connection.insert(WORDS, self.words.into_iter().map(word).collect()).await?;
        connection.insert(TAGS, self.tags.into_iter().map(tag).collect()).await
    }
}

impl Store {
    /// In order, after the folded tag `after`.
    pub async fn tags(&self, workspace: WorkspaceId, after: &str, limit: usize) -> Result<Vec<Tag>> {
        let mut query = Query::select();
        query
            .column("term")
            .expr_as(Expr::col("name").min(), "shown")
            .expr_as(Expr::col("name").count(), "links");
        query.from(TAGS).and_where(is("workspace_id", workspace.0)).and_where(Expr::col("term").gt(after));
        query.and_where(Expr::col("name").is_not_null()).group_by_col("term").order_by("term", Order::Asc);
        let read = |row: &Row| {
            Ok(Tag { folded: row.get("term")?, name: row.get("shown")?, links: row.count("links")? })
        };
        self.all(query.limit(limit as u64), read).await
    }

    /// The first tags, without their counts. Each step skips the rest of a tag's links, so this stays
    /// quick however many there are.
    pub async fn tag_names(&self, workspace: WorkspaceId, most: usize) -> Result<Vec<String>> {
        const ROWS_PER_STEP: usize = 100;
        let mut tags: Vec<(String, String)> = Vec::new();
        loop {
            let after = tags.last().map_or("", |(term, _)| term);
            let mut query = select(TAGS, &["term", "name"]);
            query.and_where(is("workspace_id", workspace.0)).and_where(Expr::col("term").gt(after));
            query.and_where(Expr::col("name").is_not_null()).order_by("term", Order::Asc);
            let read = |row: &Row| Ok((row.get("term")?, row.get("name")?));
            let mut step: Vec<(String, String)> = self.all(query.limit(ROWS_PER_STEP as u64), read).await?;
            let is_last = step.len() < ROWS_PER_STEP;
            step.dedup_by(|(one, _), (other, _)| one == other);
            tags.extend(step);
            if is_last || tags.len() >= most {
                return Ok(tags.into_iter().take(most).map(|(_, name)| name).collect());
            }
        }
    }
}

impl Writer {
    pub(crate) async fn delete_terms(&mut self, link: &Link) -> Result<()> {
        // The stored words, as another release may have split the same text differently.
        let query = Query::select().column("words").from("links").and_where(is_named(&link.name)).take();
        let Some(row) = self.connection.fetch_optional(&query).await? else { return Ok(()) };
        let words: Vec<String> = row.get::<&str>("words")?.split_whitespace().map(String::from).collect();
        for (table, terms) in [(WORDS, words), (TAGS, link.options.folded_tags())] {
            if !terms.is_empty() {
                let mut delete = Query::delete();
                delete.from_table(table).and_where(Expr::col("workspace_id").eq(link.workspace.0));
                delete
                    .and_where(Expr::col("term").is_in(terms))
                    .and_where(Expr::col("link_id").eq(link.id.0));
                self.connection.execute(&delete).await?;
            }
        }
        Ok(())
    }
}
