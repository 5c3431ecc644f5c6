//! Each link's clicks and bots over its whole life.

use std::collections::HashMap;

use hoplet_db::{Connection, Pages, Result, Row};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use super::delayed::WEBHOOKS_SOURCE;
use super::tallies;
use super::tallies::Tally;
use crate::event::clicks::Clicks;
use crate::store::click_store::ClickStore;

pub(crate) const TABLE: &str = "click_totals";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub clicks: u64,
    pub bots: u64,
    /// The part of `clicks` that came with an import as a bare number, and so is in no statistics.
    pub imported: u64,
}

impl ClickStore {
    /// A link that nobody has visited has no entry.
    pub async fn totals(&self, links: &[LinkId]) -> Result<HashMap<LinkId, Totals>> {
        let query = select()
            .and_where(Expr::col("link_id").is_in(links.iter().map(|link| link.0)))
            .take();
        if self
            .quick
            .fetch_optional(tallies::select_sizes().limit(1))
            .await?
            .is_none()
        {
            return self
                .quick
                .fetch_all(&query)
                .await?
                .iter()
                .map(read)
                .collect();
        }
        let mut snapshot = self.quick.snapshot().await?;
        let mut totals: HashMap<_, _> = snapshot
            .fetch_all(&query)
            .await?
            .iter()
            .map(read)
            .collect::<Result<_>>()?;
        for (link, [clicks, bots]) in Tally::waiting_for(&mut snapshot, links).await?.0 {
            let totals = totals.entry(link).or_default();
            totals.clicks += u64::from(clicks);
            totals.bots += u64::from(bots);
        }
        Ok(totals)
    }

    /// After this, [`Self::uncopied_totals`] has every click so far.
    pub async fn add_waiting_tallies(&self) -> Result<()> {
        if self
            .background
            .fetch_optional(tallies::select_sizes().limit(1))
            .await?
            .is_none()
        {
            return Ok(());
        }
        let mut transaction = self.background.begin().await?;
        let tally = Tally::default().with_waiting(&mut transaction).await?;
        add_now(&mut transaction, tally).await?;
        transaction.commit().await
    }

    /// Whether any link has come with a total.
    pub async fn has_imported_totals(&self) -> Result<bool> {
        let mut query = select();
        query.and_where(Expr::col("imported").gt(0i64)).limit(1);
        Ok(self.quick.fetch_optional(&query).await?.is_some())
    }

    /// Adds up [`Totals::imported`].
    pub async fn imported_clicks(&self, links: &[LinkId]) -> Result<u64> {
        let mut sum = 0u64;
        for links in links.chunks(limits::LINKS_PER_READ) {
            let mut query = select();
            query.and_where(Expr::col("link_id").is_in(links.iter().map(|link| link.0)));
            for row in self.quick.fetch_all(&query).await? {
                sum = sum.saturating_add(read(&row)?.1.imported);
            }
        }
        Ok(sum)
    }

    pub async fn is_empty(&self) -> Result<bool> {
        Ok(self
            .quick
            .fetch_optional(select().limit(1))
            .await?
            .is_none()
            && self
                .quick
                .fetch_optional(tallies::select_sizes().limit(1))
                .await?
                .is_none())
    }

    /// The next totals, by link id, that have changed since they were last marked as copied.
    pub async fn uncopied_totals(&self, after: Option<LinkId>) -> Result<Vec<(LinkId, Totals)>> {
        let mut query = select();
        query.and_where(Expr::col("uncopied").eq(1i64));
        query.and_where_option(after.map(|link| Expr::col("link_id").gt(link.0)));
        query
            .order_by("link_id", Order::Asc)
            .limit(limits::TOTALS_COPY_BATCH_LINKS as u64);
        self.background
            .fetch_all(&query)
            .await?
            .iter()
            .map(read)
            .collect()
    }

    /// Use this when the links' copies cannot be trusted. It goes by pages, as one update could
    /// pass the time limit.
    pub async fn mark_all_uncopied(&self) -> Result<()> {
        let mut pages = Pages::new(select(), &["link_id"], limits::TOTALS_COPY_BATCH_LINKS);
        let mut transaction = self.background.begin().await?;
        while let Some(rows) = pages.next(&mut transaction).await? {
            let links: Vec<i64> = rows
                .iter()
                .map(|row| row.get("link_id"))
                .collect::<Result<_>>()?;
            let mut update = Query::update();
            update
                .table(TABLE)
                .value("uncopied", 1i64)
                .and_where(Expr::col("link_id").is_in(links));
            transaction.execute(&update).await?;
        }
        transaction.commit().await
    }

    /// Totals that have moved on in the meantime stay uncopied.
    pub async fn mark_copied(&self, copied: &[(LinkId, Totals)]) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        // The rows are locked in the order in which batches lock them, so that the two cannot
        // deadlock.
        let mut query = select();
        query.and_where(Expr::col("link_id").is_in(copied.iter().map(|(link, _)| link.0)));
        query.order_by("link_id", Order::Asc).lock_exclusive();
        let current: HashMap<_, _> = transaction
            .fetch_all(&query)
            .await?
            .iter()
            .map(read)
            .collect::<Result<_>>()?;
        let unchanged = copied
            .iter()
            .filter(|(link, totals)| current.get(link) == Some(totals));

        let mut update = Query::update();
        update.table(TABLE).value("uncopied", Expr::null());
        transaction
            .execute(
                update.and_where(Expr::col("link_id").is_in(unchanged.map(|(link, _)| link.0))),
            )
            .await?;
        transaction.commit().await
    }
}

pub(crate) async fn add(transaction: &mut Connection, clicks: &Clicks) -> Result<()> {
    let tally = Tally::of(clicks);
    if tally.0.len() < limits::FEWEST_LINKS_IN_A_WAITING_TALLY {
        return add_now(transaction, tally).await;
    }
    let sizes = transaction.fetch_all(&tallies::select_sizes()).await?;
    if sizes
        .iter()
        .map(|row| row.count("links"))
        .sum::<Result<u64>>()?
        < limits::LINKS_IN_WAITING_TALLIES
    {
        return tally.leave_waiting(transaction).await;
    }
    let tally = tally.with_waiting(transaction).await?;
    add_now(transaction, tally).await
}

pub(crate) async fn add_now(transaction: &mut Connection, tally: Tally) -> Result<()> {
    let row = |(link, [clicks, bots]): &(LinkId, [u32; 2])| {
        [
            ("link_id", link.0),
            ("clicks", (*clicks).into()),
            ("bots", (*bots).into()),
            ("uncopied", 1),
        ]
        .map(|(column, value)| (column, value.into()))
    };
    let sum = |column| {
        (
            column,
            transaction.dialect().stored_plus_inserted(TABLE, column),
        )
    };
    let sums = OnConflict::column("link_id")
        .values(["clicks", "bots"].map(sum))
        .update_column("uncopied")
        .to_owned();
    for step in tally.sorted().chunks(limits::TOTALS_COPY_BATCH_LINKS) {
        transaction
            .upsert(TABLE, step.iter().map(row).collect(), Some(sums.clone()))
            .await?;
    }
    Ok(())
}

/// It also locks every source of batches, so that the link's next batch waits for this transaction.
pub(super) async fn reset(transaction: &mut Connection, link: LinkId) -> Result<()> {
    let mut sources = Query::select();
    sources
        .column("source")
        .from("click_sources")
        .order_by("source", Order::Asc)
        .lock_exclusive();
    // A batch locks that row after its own, so taking it here could deadlock.
    sources.and_where(Expr::col("source").ne(WEBHOOKS_SOURCE));
    transaction.fetch_all(&sources).await?;
    let mut waiting = Tally::default().with_waiting(transaction).await?;
    waiting.0.entry(link).or_default();
    add_now(transaction, waiting).await?;
    let row = [
        ("link_id", link.0.into()),
        ("clicks", 0i64.into()),
        ("bots", 0i64.into()),
        ("uncopied", 1i64.into()),
        ("imported", None::<i64>.into()),
    ];
    let replace = OnConflict::column("link_id")
        .update_columns(["clicks", "bots", "uncopied", "imported"])
        .to_owned();
    transaction.upsert(TABLE, vec![row], Some(replace)).await
}

fn select() -> SelectStatement {
    Query::select()
        .columns(["link_id", "clicks", "bots", "imported", "logged"])
        .from(TABLE)
        .take()
}

fn read(row: &Row) -> Result<(LinkId, Totals)> {
    let imported =
        u64::try_from(row.get::<Option<i64>>("imported")?.unwrap_or(0) - row.get::<i64>("logged")?)
            .unwrap_or(0);
    let totals = Totals {
        clicks: row.count("clicks")? + imported,
        bots: row.count("bots")?,
        imported,
    };
    Ok((LinkId(row.get("link_id")?), totals))
}
