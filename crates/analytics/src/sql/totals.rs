//! Each link's clicks and bots over its whole life, kept current with every batch.

use std::collections::HashMap;

use hoplet_db::{Connection, Result, Row};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Order, Query, SelectStatement};

use super::ClickStore;
use crate::click::OwnedClick;

pub(super) const TABLE: &str = "click_totals";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub clicks: u64,
    pub bots: u64,
    /// Those of `clicks` that came with an import as a bare number, and so are in no statistics.
    pub imported: u64,
}

impl ClickStore {
    /// A link that nobody has visited has no entry.
    pub async fn totals(&self, links: &[LinkId]) -> Result<HashMap<LinkId, Totals>> {
        let query = select().and_where(Expr::col("link_id").is_in(links.iter().map(|link| link.0))).take();
        self.quick.fetch_all(&query).await?.iter().map(read).collect()
    }

    /// The next totals, by link id, that have changed since they were last marked as copied.
    pub async fn uncopied_totals(&self, after: Option<LinkId>) -> Result<Vec<(LinkId, Totals)>> {
        let mut query = select();
        query.and_where(Expr::col("uncopied").eq(1i64));
        query.and_where_option(after.map(|link| Expr::col("link_id").gt(link.0)));
        query.order_by("link_id", Order::Asc).limit(limits::TOTALS_COPY_BATCH_LINKS as u64);
        self.background.fetch_all(&query).await?.iter().map(read).collect()
    }

    /// Totals that have moved on in the meantime stay uncopied.
    pub async fn mark_copied(&self, copied: &[(LinkId, Totals)]) -> Result<()> {
        let mut transaction = self.background.begin().await?;
        // Locked in the order in which batches lock them, so that the two cannot deadlock.
        let mut query = select();
        query.and_where(Expr::col("link_id").is_in(copied.iter().map(|(link, _)| link.0)));
        query.order_by("link_id", Order::Asc).lock_exclusive();
        let current: HashMap<_, _> =
            transaction.fetch_all(&query).await?.iter().map(read).collect::<Result<_>>()?;
        let unchanged = copied.iter().filter(|(link, totals)| current.get(link) == Some(totals));

        let mut update = Query::update();
        update.table(TABLE).value("uncopied", Expr::null());
        transaction
            .execute(update.and_where(Expr::col("link_id").is_in(unchanged.map(|(link, _)| link.0))))
            .await?;
        transaction.commit().await
    }
}

pub(super) async fn add(transaction: &mut Connection, clicks: &[OwnedClick]) -> Result<()> {
    let mut added: foldhash::HashMap<LinkId, Totals> = Default::default();
    for (owner, click) in clicks {
        let totals = added.entry(owner.link).or_default();
        *if click.bot.is_some() { &mut totals.bots } else { &mut totals.clicks } += 1;
    }
    // In key order, so that two nodes cannot deadlock.
    let mut added: Vec<_> = added.into_iter().collect();
    added.sort_unstable_by_key(|(link, _)| *link);
    let row = |(link, totals): (LinkId, Totals)| {
        [
            ("link_id", link.0.into()),
            ("clicks", (totals.clicks as i64).into()),
            ("bots", (totals.bots as i64).into()),
            ("uncopied", 1i64.into()),
        ]
    };
    let sum = |column| (column, transaction.dialect().stored_plus_inserted(TABLE, column));
    let sums = OnConflict::column("link_id")
        .values(["clicks", "bots"].map(sum))
        .update_column("uncopied")
        .to_owned();
    transaction.upsert(TABLE, added.into_iter().map(row).collect(), Some(sums)).await
}

/// Also locks the row, so that the link's next batch waits for this transaction.
pub(super) async fn reset(transaction: &mut Connection, link: LinkId) -> Result<()> {
    let row = [
        ("link_id", link.0.into()),
        ("clicks", 0i64.into()),
        ("bots", 0i64.into()),
        ("uncopied", 1i64.into()),
        ("imported", None::<i64>.into()),
    ];
    let replace =
        OnConflict::column("link_id").update_columns(["clicks", "bots", "uncopied", "imported"]).to_owned();
    transaction.upsert(TABLE, vec![row], Some(replace)).await
}

fn select() -> SelectStatement {
    Query::select().columns(["link_id", "clicks", "bots", "imported", "logged"]).from(TABLE).take()
}

fn read(row: &Row) -> Result<(LinkId, Totals)> {
    let imported =
        u64::try_from(row.get::<Option<i64>>("imported")?.unwrap_or(0) - row.get::<i64>("logged")?)
            .unwrap_or(0);
    let totals = Totals { clicks: row.count("clicks")? + imported, bots: row.count("bots")?, imported };
    Ok((LinkId(row.get("link_id")?), totals))
}
