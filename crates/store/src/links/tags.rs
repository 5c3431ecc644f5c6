//! The table that leads from a tag to links.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use hoplet_db::{Connection, Result, Row};
use hoplet_domain::{Link, LinkId, WorkspaceId, fold};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, Query};

use crate::columns::{Columns, is};
use crate::links::row::tag_word;
use crate::search::listing::has_word;
use crate::statements::select;
use crate::{Store, Writer};

pub(crate) const TABLE: &str = "link_tags";

pub struct Tag {
    pub folded: String,
    /// One of the tag's spellings.
    pub name: String,
    /// The links that have the tag and are not deleted.
    pub links: u64,
}

/// These links all have the same tags, in the same spellings.
pub struct TagGroup {
    pub tags: Vec<String>,
    pub links: Vec<LinkId>,
}

pub(crate) async fn insert(connection: &mut Connection, links: &[Link]) -> Result<()> {
    let mut tags = Vec::new();
    for link in links {
        let tag = |name: &String| {
            (
                link.workspace.0,
                fold(name),
                link.id.0,
                link.deleted_at.is_none().then(|| name.clone()),
            )
        };
        tags.extend(link.options.tags.iter().map(tag));
    }
    // In key order, each page of the table is visited once.
    tags.sort_unstable();
    let row = |(workspace, term, link, name): (i64, String, i64, Option<String>)| {
        [
            ("workspace_id", workspace.into()),
            ("term", term.into()),
            ("link_id", link.into()),
            ("name", name.into()),
        ]
    };
    connection
        .insert(TABLE, tags.into_iter().map(row).collect())
        .await
}

/// The ids are sorted. If they lie close together, the condition takes in the others between them, as a range is read much faster than a list.
fn includes_ids(ids: &[i64]) -> Expr {
    match ids {
        [first, .., last] if last - first < 2 * ids.len() as i64 => {
            Expr::col("id").between(*first, *last)
        }
        _ => Expr::col("id").is_in(ids.iter().copied()),
    }
}

impl Store {
    /// Deleted links are included until they are swept.
    pub async fn tagged_links(
        &self,
        workspace: WorkspaceId,
        tag: &str,
        limit: usize,
    ) -> Result<Vec<LinkId>> {
        let mut query = select(TABLE, &["link_id"]);
        query
            .and_where(is("workspace_id", workspace.0))
            .and_where(is("term", tag));
        self.all(query.limit(limit as u64), |row| {
            row.get("link_id").map(LinkId)
        })
        .await
    }

    /// Groups those of the links that have tags by these. Deleted links are included until they are swept.
    pub async fn group_by_tags(&self, links: &[LinkId]) -> Result<Vec<TagGroup>> {
        let mut ids = Vec::from_iter(links.iter().map(|link| link.0));
        ids.sort_unstable();
        let mut query = select("links", &["id", "tags"]);
        query
            .and_where(includes_ids(&ids))
            .and_where(Expr::col("tags").is_not_null());
        let rows = self.database.fetch_all(&query).await?;
        let mut groups: HashMap<&str, TagGroup> = HashMap::new();
        for row in &rows {
            let id = row.get("id")?;
            if ids.binary_search(&id).is_err() {
                continue;
            }
            let group = match groups.entry(row.get("tags")?) {
                Entry::Occupied(group) => group.into_mut(),
                Entry::Vacant(place) => place.insert(TagGroup {
                    tags: row.json("tags")?.unwrap_or_default(),
                    links: Vec::new(),
                }),
            };
            group.links.push(LinkId(id));
        }
        Ok(groups.into_values().collect())
    }

    pub async fn has_tags(&self, workspace: WorkspaceId) -> Result<bool> {
        let mut query = select(TABLE, &["link_id"]);
        Ok(self
            .database
            .fetch_optional(query.and_where(is("workspace_id", workspace.0)).limit(1))
            .await?
            .is_some())
    }

    /// The tags come in order, starting after the folded tag `after`.
    pub async fn tags(
        &self,
        workspace: WorkspaceId,
        after: &str,
        limit: usize,
    ) -> Result<Vec<Tag>> {
        let mut query = Query::select();
        query
            .column("term")
            .expr_as(Expr::col("name").min(), "shown")
            .expr_as(Expr::col("name").count(), "links");
        query
            .from(TABLE)
            .and_where(is("workspace_id", workspace.0))
            .and_where(Expr::col("term").gt(after));
        query
            .and_where(Expr::col("name").is_not_null())
            .group_by_col("term")
            .order_by("term", Order::Asc);
        let read = |row: &Row| {
            Ok(Tag {
                folded: row.get("term")?,
                name: row.get("shown")?,
                links: row.count("links")?,
            })
        };
        self.all(query.limit(limit as u64), read).await
    }

    /// Returns the first tags, without their counts. Each step skips the rest of a tag's links, so
    /// this stays quick however many there are.
    pub async fn tag_names(&self, workspace: WorkspaceId, most: usize) -> Result<Vec<String>> {
        const ROWS_PER_STEP: usize = 100;
        let mut tags: Vec<(String, String)> = Vec::new();
        loop {
            let after = tags.last().map_or("", |(term, _)| term);
            let mut query = select(TABLE, &["term", "name"]);
            query
                .and_where(is("workspace_id", workspace.0))
                .and_where(Expr::col("term").gt(after));
            query
                .and_where(Expr::col("name").is_not_null())
                .order_by("term", Order::Asc);
            let read = |row: &Row| Ok((row.get("term")?, row.get("name")?));
            let mut step: Vec<(String, String)> =
                self.all(query.limit(ROWS_PER_STEP as u64), read).await?;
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
    /// Whether a link that is neither deleted nor one of `except` has the folded tag.
    pub async fn is_tag_in_use(
        &mut self,
        workspace: WorkspaceId,
        tag: &str,
        except: &[LinkId],
    ) -> Result<bool> {
        let mut query = select(TABLE, &["link_id"]);
        query
            .and_where(is("workspace_id", workspace.0))
            .and_where(is("term", tag));
        query.and_where(Expr::col("name").is_not_null());
        query.and_where(Expr::col("link_id").is_not_in(except.iter().map(|link| link.0)));
        Ok(self
            .connection
            .fetch_optional(query.limit(1))
            .await?
            .is_some())
    }

    /// Whether a link with the folded tag was deleted after `time`.
    pub async fn was_tag_in_use_after(
        &mut self,
        workspace: WorkspaceId,
        tag: &str,
        time: Timestamp,
    ) -> Result<bool> {
        let mut query = select("links", &["id"]);
        // The sum keeps the planner from walking the workspace's index.
        query.and_where(Expr::col("workspace_id").add(0i64).eq(workspace.0));
        query.and_where(Expr::col("deleted_at").between(time.as_microsecond() + 1, i64::MAX));
        query.and_where(has_word(&tag_word(tag)));
        Ok(self
            .connection
            .fetch_optional(query.limit(1))
            .await?
            .is_some())
    }

    pub(crate) async fn delete_tags(&mut self, link: &Link) -> Result<()> {
        let tags = link.options.folded_tags();
        if !tags.is_empty() {
            let of_link = is("workspace_id", link.workspace.0).and(is("link_id", link.id.0));
            self.delete(TABLE, of_link.and(Expr::col("term").is_in(tags)))
                .await?;
        }
        Ok(())
    }
}
