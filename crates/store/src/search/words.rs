//! The table that leads from a word to links.
//!
//! A row holds a word's links in one range of ids as bits, so a common word costs one row for them
//! all. A word that is the link's whole code costs none, as the link table is ordered by that.

use std::collections::BTreeMap;

use hoplet_db::{Connection, Result};
use hoplet_domain::{DomainId, Link, LinkId, WorkspaceId, without_accents};
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use crate::columns::is;
use crate::search::id_set::place_of;
use crate::statements::select;
use crate::{Store, Writer};

pub(crate) const TABLE: &str = "link_words";

/// Rows on their way in. In key order, each page of the table is visited once.
#[derive(Default)]
pub(crate) struct NewWords(BTreeMap<(i64, String, i64), i64>);

#[derive(Clone, Copy)]
pub(crate) enum Matching {
    Whole,
    Start,
}

impl Matching {
    fn of(self, column: &'static str, word: &str) -> Expr {
        match self {
            Self::Whole => is(column, word),
            Self::Start => Expr::col(column)
                .gte(word)
                .and(Expr::col(column).lt(format!("{word}{}", char::MAX))),
        }
    }
}

/// Each link has it for the domain of its own name. No search can spell it. It is stored format.
pub(crate) fn domain_word(DomainId(id): DomainId) -> String {
    format!("@{id}")
}

/// A link's words are stored without accents. They keep them until the link is indexed anew after an upgrade.
pub(crate) fn spellings_of(word: &str) -> Vec<String> {
    let mut spellings = vec![word.to_owned(), without_accents(word.into())];
    spellings.dedup();
    spellings.retain(|spelling| !spelling.is_empty());
    spellings
}

impl NewWords {
    pub(crate) fn add(&mut self, link: &Link, words: Vec<String>) {
        let (id_range, bit) = place_of(link.id);
        let code = link.name.key().folded;
        for word in words
            .into_iter()
            .filter(|word| *word != code)
            .chain([domain_word(link.name.domain)])
        {
            *self
                .0
                .entry((link.workspace.0, word, id_range))
                .or_default() |= bit;
        }
    }

    pub(crate) async fn insert(self, connection: &mut Connection) -> Result<()> {
        let row = |((workspace, term, id_range), members): ((i64, String, i64), i64)| {
            [
                ("workspace_id", workspace.into()),
                ("term", term.into()),
                ("block", id_range.into()),
                ("members", members.into()),
            ]
        };
        let both = connection.dialect().stored_or_inserted(TABLE, "members");
        let join = OnConflict::columns(["workspace_id", "term", "block"])
            .value("members", both)
            .to_owned();
        connection
            .upsert(TABLE, self.0.into_iter().map(row).collect(), Some(join))
            .await
    }
}

impl Store {
    /// Ranges with their members.
    pub(crate) async fn places_of_word(
        &self,
        workspace: WorkspaceId,
        word: &str,
        matching: Matching,
        limit: usize,
    ) -> Result<Vec<(i64, i64)>> {
        let mut query = select(TABLE, &["block", "members"]);
        query
            .and_where(is("workspace_id", workspace.0))
            .and_where(matching.of("term", word));
        self.all(query.limit(limit as u64), |row| {
            Ok((row.get("block")?, row.get("members")?))
        })
        .await
    }

    /// The links of any workspace whose code starts with `word`, unless there are `most` or more.
    pub(crate) async fn links_named_by(
        &self,
        word: &str,
        most: usize,
    ) -> Result<Option<Vec<LinkId>>> {
        let codes = |column| {
            select("links", &[column])
                .and_where(Matching::Start.of("folded_code", word))
                .take()
        };
        // The index alone tells, before any row is read.
        if self
            .database
            .fetch_optional(codes("folded_code").limit(1).offset(most as u64 - 1))
            .await?
            .is_some()
        {
            return Ok(None);
        }
        self.all(&codes("id"), |row| row.get("id").map(LinkId))
            .await
            .map(Some)
    }
}

impl Writer {
    pub(crate) async fn delete_words(&mut self, link: &Link, mut words: Vec<String>) -> Result<()> {
        words.push(domain_word(link.name.domain));
        let (id_range, bit) = place_of(link.id);
        let rows = is("workspace_id", link.workspace.0)
            .and(Expr::col("term").is_in(words))
            .and(is("block", id_range));
        self.delete(TABLE, rows.clone().and(is("members", bit)))
            .await?;
        let others = Expr::col("members").bit_and(i64::MAX ^ bit);
        self.connection
            .execute(
                Query::update()
                    .table(TABLE)
                    .value("members", others)
                    .and_where(rows),
            )
            .await?;
        Ok(())
    }
}
