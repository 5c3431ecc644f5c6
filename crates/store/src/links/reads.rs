//! Finding links.

use std::collections::{BTreeSet, HashMap};

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{Code, DomainId, Link, LinkId, Name, NameKey, WorkspaceId, best_match, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use crate::columns::is;
use crate::links::row::{ALIAS, LINK, read_link, read_name_row, select_links};
use crate::{NameRow, Store};

impl Store {
    /// Finds the row that a visit to `code` would reach, in any workspace.
    pub async fn name_row(&self, domain: DomainId, code: &Code) -> Result<Option<NameRow>> {
        let spellings = self.name_rows(&code.key(domain)).await?;
        Ok(best_match(&spellings, code, NameRow::name).cloned())
    }

    /// Every spelling of a name that is taken.
    pub async fn name_rows(&self, key: &NameKey) -> Result<Vec<NameRow>> {
        Ok(self
            .name_rows_of(std::slice::from_ref(key))
            .await?
            .remove(key)
            .unwrap_or_default())
    }

    /// A name that is free has no entry. An alias takes a second query.
    pub async fn name_rows_of(&self, keys: &[NameKey]) -> Result<HashMap<NameKey, Vec<NameRow>>> {
        let mut name_rows = self.rows_of(keys).await?;
        self.add_links_of_aliases(&mut name_rows).await?;
        Ok(name_rows)
    }

    /// An alias's row does not hold its link.
    pub async fn add_links_of_aliases(
        &self,
        name_rows: &mut HashMap<NameKey, Vec<NameRow>>,
    ) -> Result<()> {
        let own_names = name_rows
            .values()
            .flatten()
            .filter_map(|name_row| name_row.alias_of.as_ref());
        let targets = self
            .rows_of(&Vec::from_iter(own_names.map(Name::key)))
            .await?;
        for name_row in name_rows.values_mut().flatten() {
            let Some(own_name) = &name_row.alias_of else {
                continue;
            };
            let target = targets
                .get(&own_name.key())
                .into_iter()
                .flatten()
                .find(|row| row.name.code == own_name.code);
            name_row.forwards_path = target.is_some_and(|target| target.forwards_path);
            name_row.link = target
                .and_then(|target| target.link.clone())
                .filter(|link| link.options.aliases.contains(&name_row.name));
        }
        Ok(())
    }

    async fn rows_of(&self, keys: &[NameKey]) -> Result<HashMap<NameKey, Vec<NameRow>>> {
        let mut name_rows = HashMap::new();
        for query in select_names(select_links, keys) {
            add_name_rows(&mut name_rows, &self.database.fetch_all(&query).await?)?;
        }
        Ok(name_rows)
    }

    /// Whether any name that goes on from this one with a slash is not the workspace's.
    pub async fn has_foreign_names_under(
        &self,
        key: &NameKey,
        workspace: WorkspaceId,
    ) -> Result<bool> {
        let mut query = Query::select();
        let code = Expr::col("folded_code");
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

    /// The next links in the order of their codes, and the code to go on from unless they are the
    /// last.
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
        let mut query = select_links();
        let order = ["expires_at", "id"];
        query.and_where(Expr::col("expires_at").between(at, until.as_microsecond()));
        query.and_where(self.database.dialect().after(&order, &[at, id], true));
        query.order_by_columns(order.map(|column| (column, Order::Asc)));
        let mut links = self
            .all(query.limit(limits::SWEEP_BATCH_ROWS as u64), read_link)
            .await?;
        self.add_copied_totals(&mut links).await?;
        Ok(links)
    }

    pub async fn name_rows_by_id(
        &self,
        ids: impl Iterator<Item = LinkId>,
    ) -> Result<HashMap<LinkId, NameRow>> {
        let ids: Vec<i64> = ids
            .map(|id| id.0)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut name_rows = HashMap::new();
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
                name_rows.insert(LinkId(row.get("id")?), read_name_row(&row)?);
            }
        }
        Ok(name_rows)
    }

    /// Returns when the workspace made its first link, even if that is gone.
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

    /// This reads only an index, and so counts aliases and tombstones too.
    pub async fn has_more_links_than(&self, workspace: WorkspaceId, count: usize) -> Result<bool> {
        let mut query = Query::select();
        query
            .column("created_at")
            .from("links")
            .and_where(is("workspace_id", workspace.0));
        query
            .order_by("created_at", Order::Asc)
            .limit(1)
            .offset(count as u64);
        Ok(self.database.fetch_optional(&query).await?.is_some())
    }

    pub async fn has_links(&self) -> Result<bool> {
        Ok(self
            .database
            .fetch_optional(Query::select().column("id").from("links").limit(1))
            .await?
            .is_some())
    }
}

/// The queries for the rows of some names, and perhaps for the same codes on other domains.
pub(super) fn select_names(
    select: fn() -> SelectStatement,
    keys: &[NameKey],
) -> Vec<SelectStatement> {
    let mut folded: Vec<&str> = keys.iter().map(|key| key.folded.as_str()).collect();
    folded.sort_unstable();
    folded.dedup();
    let domains = BTreeSet::from_iter(keys.iter().map(|key| key.domain.0));
    let query = |chunk: &[&str]| {
        // The list is filled up to a power of two, so that few distinct statements have to be
        // prepared.
        let codes = chunk
            .iter()
            .copied()
            .cycle()
            .take(chunk.len().next_power_of_two());
        let mut query = select();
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

pub(super) fn add_name_rows(
    name_rows: &mut HashMap<NameKey, Vec<NameRow>>,
    rows: &[Row],
) -> Result<()> {
    for row in rows {
        let name_row = read_name_row(row)?;
        name_rows
            .entry(name_row.name().key())
            .or_default()
            .push(name_row);
    }
    Ok(())
}
