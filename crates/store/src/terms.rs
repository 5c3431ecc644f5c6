//! The tables that lead from a word or a tag to links.

use hoplet_db::{Connection, Result};
use hoplet_domain::Link;
use sea_query::{Expr, ExprTrait, Query};

use crate::Writer;
use crate::link_row::is_named;

pub(crate) const WORDS: &str = "link_words";
pub(crate) const TAGS: &str = "link_tags";

/// Rows on their way in, as `(workspace, term, link)`.
#[derive(Default)]
pub(crate) struct Terms {
    words: Vec<(i64, String, i64)>,
    tags: Vec<(i64, String, i64)>,
}

impl Terms {
    pub(crate) fn add(&mut self, link: &Link, words: Vec<String>) {
        let row = |term| (link.workspace.0, term, link.id.0);
        self.words.extend(words.into_iter().map(row));
        self.tags.extend(link.options.folded_tags().into_iter().map(row));
    }

    pub(crate) async fn insert(self, connection: &mut Connection) -> Result<()> {
        for (table, mut rows) in [(WORDS, self.words), (TAGS, self.tags)] {
            // In key order, each page of the index is visited once.
            rows.sort_unstable();
            let row = |(workspace, term, link): (i64, String, i64)| {
                [("workspace_id", workspace.into()), ("term", term.into()), ("link_id", link.into())]
            };
            connection.insert(table, rows.into_iter().map(row).collect()).await?;
        }
        Ok(())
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
