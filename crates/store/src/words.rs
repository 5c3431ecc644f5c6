//! The table that leads from a word to links.
//!
//! Links that are made together have ids in a row, so a row holds a word's links among 63 ids as bits. A common
//! word then costs one row for them all. A word that is the link's whole code costs none, as the link table is
//! ordered by that.

use std::collections::BTreeMap;

use hoplet_db::{Connection, Result, Row};
use hoplet_domain::{Link, LinkId, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use crate::columns::is;
use crate::statements::select;
use crate::{Store, Writer};

pub(crate) const TABLE: &str = "link_words";
/// All the bits of a `BIGINT` but its sign, which MySQL's operators do not keep.
const IDS_PER_BLOCK: i64 = 63;

/// Rows on their way in. In key order, each page of the table is visited once.
#[derive(Default)]
pub(crate) struct NewWords(BTreeMap<(i64, String, i64), i64>);

#[derive(Clone, Copy)]
pub(crate) enum Matching {
    Whole,
    Start,
}

impl NewWords {
    pub(crate) fn add(&mut self, link: &Link, words: Vec<String>) {
        let ((block, bit), code) = (place_of(link.id), link.name.key().folded);
        for word in words.into_iter().filter(|word| *word != code) {
            *self.0.entry((link.workspace.0, word, block)).or_default() |= bit;
        }
    }

    pub(crate) async fn insert(self, connection: &mut Connection) -> Result<()> {
        let row = |((workspace, term, block), members): ((i64, String, i64), i64)| {
            [
                ("workspace_id", workspace.into()),
                ("term", term.into()),
                ("block", block.into()),
                ("members", members.into()),
            ]
        };
        let both = connection.dialect().stored_or_inserted(TABLE, "members");
        let join = OnConflict::columns(["workspace_id", "term", "block"]).value("members", both).to_owned();
        connection.upsert(TABLE, self.0.into_iter().map(row).collect(), Some(join)).await
    }
}

impl Store {
    /// The ids of the links that have the word, and perhaps of others. With `most` or more of them, it gives
    /// only some, and `false`.
    pub(crate) async fn links_with_word(
        &self,
        workspace: WorkspaceId,
        (word, matching): (&str, Matching),
        most: usize,
    ) -> Result<(Vec<i64>, bool)> {
        let matches = |column| match matching {
            Matching::Whole => is(column, word),
            Matching::Start => {
                Expr::col(column).gte(word).and(Expr::col(column).lt(format!("{word}{}", char::MAX)))
            }
        };
        let mut query = select(TABLE, &["block", "members"]);
        query.and_where(is("workspace_id", workspace.0)).and_where(matches("term"));
        let read = |row: &Row| Ok((row.get::<i64>("block")?, row.get::<i64>("members")?));
        let ids_in = |(block, members): (i64, i64)| {
            (0..IDS_PER_BLOCK)
                .filter(move |bit| members >> bit & 1 == 1)
                .map(move |bit| block * IDS_PER_BLOCK + bit)
        };
        let mut ids = Vec::new();
        // A word that is on nearly every link shows as common in the first few rows.
        for rows in [limits::FIRST_WORD_ROWS.min(most), most] {
            let blocks = self.all(query.limit(rows as u64), read).await?;
            let is_all = blocks.len() < rows;
            ids = blocks.into_iter().flat_map(ids_in).take(most).collect();
            if is_all || ids.len() == most {
                break;
            }
        }
        // The codes are counted in the index alone, before any of their rows is read.
        let room = most - ids.len();
        let codes =
            |column| select("links", &[column]).and_where(matches("folded_code")).limit(room as u64).take();
        let count = if room == 0 { 0 } else { self.database.fetch_all(&codes("folded_code")).await?.len() };
        if (1..room).contains(&count) {
            ids.extend(self.all(&codes("id"), |row| row.get::<i64>("id")).await?);
        }
        Ok((ids, count < room))
    }
}

impl Writer {
    pub(crate) async fn delete_words(&mut self, link: &Link, words: Vec<String>) -> Result<()> {
        let (block, bit) = place_of(link.id);
        let rows =
            is("workspace_id", link.workspace.0).and(Expr::col("term").is_in(words)).and(is("block", block));
        self.delete(TABLE, rows.clone().and(is("members", bit))).await?;
        let others = Expr::col("members").bit_and(i64::MAX ^ bit);
        self.connection
            .execute(Query::update().table(TABLE).value("members", others).and_where(rows))
            .await
            .map(drop)
    }
}

fn place_of(LinkId(id): LinkId) -> (i64, i64) {
    (id / IDS_PER_BLOCK, 1 << (id % IDS_PER_BLOCK))
}
