//! Finding, inserting and changing single links.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{
    Code, DomainId, Link, LinkId, Name, NameKey, WorkspaceId, best_match, limits, link_words,
};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use crate::columns::{is, json};
use crate::link_row::{
    self, ALIAS, LINK, is_named, read_holder, read_link, select_links, short_digest,
};
use crate::words::NewWords;
use crate::{Holder, Store, Writer, tags};

/// The rows of the next links are made while those of the last are being inserted.
const LINKS_PER_STEP: usize = 500;

impl Store {
    /// Finds the row that a visit to `code` would reach, in any workspace.
    pub async fn holder(&self, domain: DomainId, code: &Code) -> Result<Option<Holder>> {
        let spellings = self.holders(&code.key(domain)).await?;
        Ok(best_match(&spellings, code, Holder::name).cloned())
    }

    /// Every spelling of a name that is taken.
    pub async fn holders(&self, key: &NameKey) -> Result<Vec<Holder>> {
        Ok(self
            .holders_of(std::slice::from_ref(key))
            .await?
            .remove(key)
            .unwrap_or_default())
    }

    /// A name that is free has no entry. This is the one query behind a redirect; an alias takes another.
    pub async fn holders_of(&self, keys: &[NameKey]) -> Result<HashMap<NameKey, Vec<Holder>>> {
        let mut holders = self.rows_of(keys).await?;
        self.add_links_of_aliases(&mut holders)
            .await
            .map(|()| holders)
    }

    /// An alias's row does not hold its link.
    pub async fn add_links_of_aliases(
        &self,
        holders: &mut HashMap<NameKey, Vec<Holder>>,
    ) -> Result<()> {
        let own_names = holders
            .values()
            .flatten()
            .filter_map(|holder| holder.alias_of.as_ref());
        let targets = self
            .rows_of(&Vec::from_iter(own_names.map(Name::key)))
            .await?;
        for holder in holders.values_mut().flatten() {
            let Some(own_name) = &holder.alias_of else {
                continue;
            };
            let target = targets
                .get(&own_name.key())
                .into_iter()
                .flatten()
                .find(|row| row.name.code == own_name.code);
            holder.forwards_path = target.is_some_and(|target| target.forwards_path);
            holder.link = target
                .and_then(|target| target.link.clone())
                .filter(|link| link.options.aliases.contains(&holder.name));
        }
        Ok(())
    }

    async fn rows_of(&self, keys: &[NameKey]) -> Result<HashMap<NameKey, Vec<Holder>>> {
        let mut holders = HashMap::new();
        for query in select_names(keys) {
            add_holders(&mut holders, &self.database.fetch_all(&query).await?)?;
        }
        Ok(holders)
    }

    /// For each of the digests that some link has as its [`Link::reuse_digest`], one such link.
    pub async fn links_by_digest(&self, digests: &[[u8; 32]]) -> Result<HashMap<[u8; 32], Link>> {
        let mut ids = Vec::new();
        for digests in digests.chunks(limits::PAGE_LINKS) {
            let mut query = Query::select();
            query
                .expr_as(Expr::col("id").min(), "id")
                .from("links")
                .group_by_col("reuse_digest");
            query.and_where(Expr::col("reuse_digest").is_in(digests.iter().map(short_digest)));
            ids.extend(self.all(&query, |row| row.get("id").map(LinkId)).await?);
        }
        let links = self
            .holders_by_id(ids.into_iter())
            .await?
            .into_values()
            .filter_map(Holder::into_link);
        Ok(links
            .filter_map(|link| Some((link.reuse_digest()?, link)))
            .collect())
    }

    /// Whether any name that goes on from this one with a slash is not the workspace's.
    pub async fn has_foreign_names_under(
        &self,
        key: &NameKey,
        workspace: WorkspaceId,
    ) -> Result<bool> {
        let (mut query, code) = (Query::select(), Expr::col("folded_code"));
        // '0' follows '/'.
        query.column("id").from("links").and_where(
            code.clone()
                .gt(format!("{}/", key.folded))
                .and(code.lt(format!("{}0", key.folded))),
        );
        query
            .and_where(is("domain_id", key.domain.0))
            .and_where(Expr::col("workspace_id").ne(workspace.0));
        Ok(self
            .database
            .fetch_optional(query.limit(1))
            .await?
            .is_some())
    }

    /// The next links in the order of their codes, and the code to go on from unless they are the last.
    pub async fn links_after(
        &self,
        last: &str,
        limit: usize,
    ) -> Result<(Vec<Link>, Option<String>)> {
        let Some(end) = self.folded_codes_after(last, limit).await?.pop() else {
            return Ok((Vec::new(), None));
        };
        let mut query = select_links();
        query
            .and_where(Expr::col("folded_code").gt(last))
            .and_where(Expr::col("folded_code").lte(end.as_str()));
        Ok((
            self.all(query.and_where(is("kind", LINK)), read_link)
                .await?,
            Some(end),
        ))
    }

    /// The next that expired after this time and id, up to `until`, deleted ones too.
    pub async fn expired_links(&self, (at, id): (i64, i64), until: Timestamp) -> Result<Vec<Link>> {
        let (mut query, order) = (select_links(), ["expires_at", "id"]);
        query.and_where(Expr::col("expires_at").between(at, until.as_microsecond()));
        query.and_where(self.database.dialect().after(&order, &[at, id], true));
        query.order_by_columns(order.map(|column| (column, Order::Asc)));
        self.all(query.limit(limits::SWEEP_BATCH_ROWS as u64), read_link)
            .await
    }

    pub async fn holders_by_id(
        &self,
        ids: impl Iterator<Item = LinkId>,
    ) -> Result<HashMap<LinkId, Holder>> {
        let ids: Vec<i64> = ids
            .map(|id| id.0)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut holders = HashMap::new();
        for ids in ids.chunks(limits::PAGE_LINKS) {
            for row in self
                .database
                .fetch_all(
                    select_links()
                        .and_where(Expr::col("id").is_in(ids.iter().copied()))
                        .and_where(Expr::col("kind").ne(ALIAS)),
                )
                .await?
            {
                holders.insert(LinkId(row.get("id")?), read_holder(&row)?);
            }
        }
        Ok(holders)
    }

    /// When the workspace made its first link, even if that is gone.
    pub async fn first_link_time(&self, workspace: WorkspaceId) -> Result<Option<Timestamp>> {
        let mut query = Query::select();
        query
            .column("created_at")
            .from("links")
            .and_where(Expr::col("workspace_id").eq(workspace.0));
        let row = self
            .database
            .fetch_optional(query.order_by("created_at", Order::Asc).limit(1))
            .await?;
        row.map(|row| {
            Timestamp::from_microsecond(row.get("created_at")?).map_err(Error::unreadable)
        })
        .transpose()
    }

    /// The next names in order, each once for every domain and spelling that it has.
    pub async fn folded_codes_after(&self, last: &str, limit: usize) -> Result<Vec<String>> {
        let mut query = Query::select();
        query
            .column("folded_code")
            .from("links")
            .and_where(Expr::col("folded_code").gt(last));
        query
            .order_by("folded_code", Order::Asc)
            .limit(limit as u64);
        self.all(&query, |row| row.get("folded_code")).await
    }

    pub async fn has_links(&self) -> Result<bool> {
        Ok(self
            .database
            .fetch_optional(Query::select().column("id").from("links").limit(1))
            .await?
            .is_some())
    }
}

impl Writer {
    /// Some ids in a row that no link has, from `wanted` if they are free and else from a random start. No
    /// unique key can guard an id, as each must include the code.
    pub async fn free_ids(&mut self, mut wanted: Option<LinkId>, count: usize) -> Result<LinkId> {
        loop {
            // The upper half is left for runs to grow into.
            let first = wanted
                .take()
                .map_or_else(|| rand::random_range(1..i64::MAX / 2), |id| id.0);
            let mut query = Query::select();
            query
                .column("id")
                .from("links")
                .and_where(Expr::col("id").between(first, first + count as i64));
            if self
                .connection
                .fetch_optional(query.limit(1))
                .await?
                .is_none()
            {
                return Ok(LinkId(first));
            }
        }
    }

    /// Like [`Store::holders_of`], but an alias comes without its link.
    pub async fn holders(&mut self, keys: &[NameKey]) -> Result<HashMap<NameKey, Vec<Holder>>> {
        let mut holders = HashMap::new();
        for query in select_names(keys) {
            add_holders(&mut holders, &self.connection.fetch_all(&query).await?)?;
        }
        Ok(holders)
    }

    /// From now on the link answers to its own spelling alone.
    pub async fn require_exact_case(&mut self, name: &Name) -> Result<()> {
        self.outdated.names.push(name.key());
        self.update(
            "links",
            [("any_case", None::<i64>.into())],
            is_named(name).and(is("kind", LINK)),
        )
        .await
        .map(drop)
    }

    /// By its own name. It is `None` once it is swept.
    pub async fn link(&mut self, name: &Name) -> Result<Option<Link>> {
        let row = self
            .connection
            .fetch_optional(select_links().and_where(is_named(name)))
            .await?;
        Ok(row
            .as_ref()
            .map(read_holder)
            .transpose()?
            .and_then(Holder::into_link))
    }

    /// The oldest few links whose [`Link::reuse_digest`] is `digest`.
    pub async fn reusable_links(&mut self, digest: &[u8; 32]) -> Result<Vec<Link>> {
        let mut query = select_links();
        query
            .and_where(Expr::col("reuse_digest").eq(short_digest(digest)))
            .order_by("created_at", Order::Asc);
        let rows = self
            .connection
            .fetch_all(query.limit(limits::REUSE_CANDIDATES))
            .await?;
        let links: Vec<Link> = rows.iter().map(read_link).collect::<Result<_>>()?;
        Ok(links
            .into_iter()
            .filter(|link| link.reuse_digest().as_ref() == Some(digest))
            .collect())
    }

    /// A plain insert, so the unique keys have the last word on each code.
    pub async fn insert_links(&mut self, links: &[Link]) -> Result<()> {
        let (mut new_words, mut rows) = (NewWords::default(), Vec::new());
        for step in links.chunks(LINKS_PER_STEP) {
            let make_rows = async {
                let row = |link| {
                    let words = link_words(link);
                    let row = link_row::new_row(link, &words);
                    new_words.add(link, words);
                    row
                };
                step.iter().map(row).collect()
            };
            let inserted;
            (inserted, rows) =
                tokio::join!(biased; self.connection.insert("links", rows), make_rows);
            inserted?;
        }
        self.connection.insert("links", rows).await?;
        links.iter().for_each(|link| self.note_changes(link));
        let aliases = links
            .iter()
            .flat_map(|link| link.options.aliases.iter().map(move |alias| (link, alias)));
        self.insert_aliases(aliases.collect()).await?;
        new_words.insert(&mut self.connection).await?;
        tags::insert(&mut self.connection, links).await
    }

    /// Takes names that are free. They work once they are among their links' aliases.
    pub async fn insert_aliases(&mut self, aliases: Vec<(&Link, &Name)>) -> Result<()> {
        let rows = aliases
            .into_iter()
            .map(|(link, alias)| link_row::alias_row(link, alias))
            .collect();
        self.connection.insert("links", rows).await
    }

    /// Stores an edit, a deletion or a restoration of `before`.
    pub async fn update_link(&mut self, before: &Link, after: &Link) -> Result<()> {
        self.delete_terms(before).await?;
        let words = link_words(after);
        // Once a link has had aliases, the column never goes back to NULL.
        let content = link_row::content(after, &words)
            .into_iter()
            .filter_map(|(column, value)| match column {
                "aliases" => (after.options.aliases != before.options.aliases)
                    .then(|| (column, json(&after.options.aliases).into())),
                _ => Some((column, value.into())),
            });
        let mut update = Query::update();
        update
            .table("links")
            .values(content)
            .value("updated_at", after.updated_at.as_microsecond());
        self.connection
            .execute(update.and_where(is_named(&after.name)))
            .await?;
        self.note_changes(after);
        let dropped = before
            .options
            .aliases
            .iter()
            .filter(|alias| !after.options.aliases.contains(alias));
        self.outdated.names.extend(dropped.map(Name::key));

        let mut new_words = NewWords::default();
        new_words.add(after, words);
        new_words.insert(&mut self.connection).await?;
        tags::insert(&mut self.connection, std::slice::from_ref(after)).await
    }

    pub(crate) async fn delete_terms(&mut self, link: &Link) -> Result<()> {
        // The stored words, as another release may have split the same text differently.
        let query = Query::select()
            .column("words")
            .from("links")
            .and_where(is_named(&link.name))
            .take();
        let Some(row) = self.connection.fetch_optional(&query).await? else {
            return Ok(());
        };
        self.delete_words(
            link,
            row.get::<&str>("words")?
                .split_whitespace()
                .map(String::from)
                .collect(),
        )
        .await?;
        self.delete_tags(link).await
    }

    /// Copies `(link, clicks, bots)` from the statistics, so that lists can be sorted by them.
    pub async fn set_totals(
        &mut self,
        totals: impl Iterator<Item = (LinkId, u64, u64)>,
    ) -> Result<()> {
        // Most links have few clicks, so many share a statement.
        let mut by_total: BTreeMap<_, Vec<i64>> = BTreeMap::new();
        for (link, clicks, bots) in totals {
            by_total
                .entry((clicks as i64, bots as i64))
                .or_default()
                .push(link.0);
        }
        for ((clicks, bots), ids) in by_total {
            let mut update = Query::update();
            update
                .table("links")
                .value("clicks", clicks)
                .value("bots", bots);
            update
                .and_where(Expr::col("id").is_in(ids))
                .and_where(Expr::col("kind").eq(LINK));
            update.and_where(
                Expr::col("clicks")
                    .ne(clicks)
                    .or(Expr::col("bots").ne(bots)),
            );
            self.connection.execute(&update).await?;
        }
        Ok(())
    }
}

/// The queries for the rows of some names, and perhaps for the same codes on other domains.
fn select_names(keys: &[NameKey]) -> Vec<SelectStatement> {
    let mut folded: Vec<&str> = keys.iter().map(|key| key.folded.as_str()).collect();
    folded.sort_unstable();
    folded.dedup();
    let domains = BTreeSet::from_iter(keys.iter().map(|key| key.domain.0));
    let query = |chunk: &[&str]| {
        // Filled up to a power of two, so that few distinct statements have to be prepared.
        let codes = chunk
            .iter()
            .copied()
            .cycle()
            .take(chunk.len().next_power_of_two());
        let mut query = select_links();
        query.and_where(Expr::col("folded_code").is_in(codes));
        query
            .and_where_option(
                domains
                    .first()
                    .filter(|_| domains.len() == 1)
                    .map(|only| is("domain_id", *only)),
            )
            .take()
    };
    folded.chunks(limits::NAMES_PER_QUERY).map(query).collect()
}

fn add_holders(holders: &mut HashMap<NameKey, Vec<Holder>>, rows: &[Row]) -> Result<()> {
    for row in rows {
        let holder = read_holder(row)?;
        holders.entry(holder.name().key()).or_default().push(holder);
    }
    Ok(())
}
