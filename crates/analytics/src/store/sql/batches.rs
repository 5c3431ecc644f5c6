//! The batches that wait for the roll-up.

use foldhash::HashMap;
use hoplet_db::{Connection, Result};
use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, Order, Query};

use crate::event::click::{Batch, OwnedClick};
use crate::event::codec;
use crate::{ClickKey, Measurement};

const TABLE: &str = "click_batches";
/// A read is split, so that the packed batches are never all in memory beside their clicks.
const QUERIES_PER_READ: usize = 8;

pub(super) type Measurements = HashMap<ClickKey, Measurement>;

/// A group of batches, without their contents.
#[derive(Default)]
pub(super) struct Group {
    pub ids: Vec<i64>,
    pub clicks: u64,
    pub oldest_at: i64,
    bytes: u64,
}

impl Group {
    pub(super) fn is_full(&self) -> bool {
        self.bytes >= limits::ROLL_UP_BYTES || self.ids.len() == limits::ROLL_UP_BATCHES
    }
}

pub(super) async fn insert(
    transaction: &mut Connection,
    batch: &Batch,
    packed: Vec<u8>,
) -> Result<()> {
    let row = [
        ("id", rand::random::<i64>().into()),
        ("last_at", batch.last_at.into()),
        ("clicks", (batch.clicks.len() as i64).into()),
        ("bytes", (packed.len() as i64).into()),
        ("data", packed.into()),
    ];
    transaction.insert(TABLE, vec![row]).await
}

/// The batches that end at or after `since`, oldest first, in groups that fit in memory.
/// Unless the roll-up has fallen behind, that is one group at most.
pub(super) async fn list(connection: &mut Connection, since: i64) -> Result<Vec<Group>> {
    let mut query = Query::select();
    query
        .columns(["id", "last_at", "clicks", "bytes"])
        .from(TABLE)
        .and_where(Expr::col("last_at").gte(since));
    let mut groups: Vec<Group> = Vec::new();
    for row in connection
        .fetch_all(query.order_by("last_at", Order::Asc))
        .await?
    {
        let open = groups.pop_if(|group| !group.is_full());
        let mut group = open.unwrap_or(Group {
            oldest_at: row.get("last_at")?,
            ..Group::default()
        });
        group.ids.push(row.get("id")?);
        group.clicks += row.count("clicks")?;
        group.bytes += row.count("bytes")?;
        groups.push(group);
    }
    Ok(groups)
}

/// It is 0 if no batch is waiting.
pub(super) async fn latest_time(connection: &mut Connection) -> Result<i64> {
    let query = Query::select()
        .column("last_at")
        .from(TABLE)
        .order_by("last_at", Order::Desc)
        .limit(1)
        .take();
    connection
        .fetch_optional(&query)
        .await?
        .map_or(Ok(0), |row| row.get("last_at"))
}

/// Reads some batches as one, with only the clicks that are `wanted`. Its reports are not yet
/// applied.
pub(super) async fn read(
    connection: &mut Connection,
    ids: &[i64],
    wanted: impl Fn(&OwnedClick) -> bool,
) -> Result<Batch> {
    let select = |column, ids| {
        Query::select()
            .column(column)
            .from(TABLE)
            .and_where(is_in(ids))
            .take()
    };
    let mut all = Batch::default();
    let sizes = connection.fetch_all(&select("clicks", ids)).await?;
    // Growing would copy them and take twice the memory. Pages that stay untouched cost nothing.
    all.clicks.reserve_exact(
        sizes
            .iter()
            .map(|row| row.count("clicks"))
            .sum::<Result<u64>>()? as usize,
    );
    for ids in ids.chunks(ids.len().div_ceil(QUERIES_PER_READ).max(1)) {
        for row in connection.fetch_all(&select("data", ids)).await? {
            let batch: Batch = codec::decode(row.get("data")?)?;
            all.clicks.extend(batch.clicks.into_iter().filter(&wanted));
            all.measurements.extend(batch.measurements);
            all.details.0.extend(batch.details.0);
            all.last_at = Ord::max(all.last_at, batch.last_at);
        }
    }
    Ok(all)
}

pub(super) async fn delete(transaction: &mut Connection, ids: &[i64]) -> Result<()> {
    transaction
        .execute(Query::delete().from_table(TABLE).and_where(is_in(ids)))
        .await?;
    Ok(())
}

/// Gives the batch's clicks their measurements, and returns the reports that are about other
/// clicks.
pub(super) fn apply_measurements(batch: &mut Batch) -> Measurements {
    let mut measurements = Measurements::default();
    for (click, measurement) in batch.measurements.drain(..) {
        measurements.entry(click).or_default().merge(&measurement);
    }
    if !measurements.is_empty() {
        for (owner, click) in &mut batch.clicks {
            if let Some(measurement) = measurements.remove(&click.key(owner)) {
                click.measure(&measurement);
            }
        }
    }
    measurements
}

fn is_in(ids: &[i64]) -> Expr {
    Expr::col("id").is_in(ids.iter().copied())
}
