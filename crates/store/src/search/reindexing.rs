//! Bringing the stored words and keys of links in line with this release.

use hoplet_db::Result;
use hoplet_domain::{Name, limits, link_words};
use sea_query::{Expr, ExprTrait};

use crate::columns::is;
use crate::links::row::{LINK, is_named, key_of, read_link, select_links, words_column};
use crate::{Store, Writer};

/// One step of a walk through all links in the order of their folded codes.
pub struct WordCheck {
    pub outdated: Vec<Name>,
    /// `None` after the last link.
    pub last_code: Option<String>,
}

impl Store {
    pub async fn check_words(&self, after_code: &str) -> Result<WordCheck> {
        let codes = self
            .folded_codes_after(after_code, limits::REINDEX_STEP_LINKS)
            .await?;
        let Some(last_code) = codes.last() else {
            return Ok(WordCheck {
                outdated: Vec::new(),
                last_code: None,
            });
        };
        let mut query = select_links();
        query
            .columns(["words", "reuse_digest"])
            .and_where(is("kind", LINK));
        query.and_where(Expr::col("folded_code").gt(after_code));
        query.and_where(Expr::col("folded_code").lte(last_code));

        let mut outdated = Vec::new();
        for row in self.database.fetch_all(&query).await? {
            let link = read_link(&row)?;
            let has_old_key = row.get::<Option<i64>>("reuse_digest")? != Some(key_of(&link));
            if has_old_key || row.get::<&str>("words")? != words_column(&link, &link_words(&link)) {
                outdated.push(link.name);
            }
        }
        Ok(WordCheck {
            outdated,
            last_code: Some(last_code.clone()),
        })
    }
}

impl Writer {
    pub async fn reindex_link(&mut self, name: &Name) -> Result<()> {
        let mut query = select_links();
        query
            .column("words")
            .and_where(is_named(name))
            .and_where(is("kind", LINK));
        let Some(row) = self.connection.fetch_optional(&query).await? else {
            return Ok(());
        };
        let link = read_link(&row)?;
        let words = link_words(&link);
        let column = words_column(&link, &words);
        if row.get::<&str>("words")? != column {
            self.delete_terms(&link).await?;
            self.insert_terms(&link, words).await?;
        }
        self.update(
            "links",
            [
                ("words", column.into()),
                ("reuse_digest", key_of(&link).into()),
            ],
            is_named(name),
        )
        .await?;
        Ok(())
    }
}
