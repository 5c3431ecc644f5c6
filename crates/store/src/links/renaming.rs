//! Giving a link another name of its own.

use hoplet_db::Result;
use hoplet_domain::{Link, Name};
use sea_query::ExprTrait;

use crate::columns::{is, json};
use crate::links::row::{ALIAS, is_named, read_name_row, select_links};
use crate::{NameRow, Writer};

impl Writer {
    /// A visit spends a click without the lock on links, so a link that is to be written anew needs
    /// its own.
    pub async fn locked_link(&mut self, name: &Name) -> Result<Option<Link>> {
        let mut query = select_links();
        let row = self
            .connection
            .fetch_optional(query.and_where(is_named(name)).lock_exclusive())
            .await?;
        Ok(row
            .as_ref()
            .map(read_name_row)
            .transpose()?
            .and_then(NameRow::into_link))
    }

    /// Each name of `after` must be free, or have been this link's. The names that it gives up stay
    /// taken.
    pub async fn rename_link(&mut self, before: &Link, after: &Link) -> Result<()> {
        self.note_changes(before);
        self.delete_terms(before).await?;
        // The rows are written anew, as a server cannot move a row to another shard.
        for name in after.names().chain([&before.name]) {
            self.delete("links", is_named(name).and(is("id", before.id.0)))
                .await?;
        }
        self.insert_links(std::slice::from_ref(after)).await?;
        if after.names().all(|name| *name != before.name) {
            self.insert_aliases(vec![(after, &before.name)]).await?;
        }
        let target = [
            ("target_domain_id", after.name.domain.0.into()),
            ("target_code", after.name.code.as_str().into()),
        ];
        self.update("links", target, is("id", after.id.0).and(is("kind", ALIAS)))
            .await?;
        // An empty list, unlike NULL, says that the link has had other names.
        self.update(
            "links",
            [("aliases", json(&after.options.aliases))],
            is_named(&after.name),
        )
        .await?;
        Ok(())
    }
}
