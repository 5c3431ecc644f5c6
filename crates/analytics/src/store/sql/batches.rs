//! The batches that wait for the roll-up.

use hoplet_db::{Connection, Result};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use crate::LinkScope;
use crate::encoding::columns::Columns;
use crate::event::batch::Batch;

const TABLE: &str = "click_batches";
/// A read is split, so that the packed batches are never all in memory beside their clicks.
const QUERIES_PER_READ: usize = 8;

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
        self.clicks >= limits::ROLL_UP_CLICKS
            || self.bytes >= limits::ROLL_UP_BYTES
            || self.ids.len() == limits::ROLL_UP_BATCHES
    }
}

pub(crate) async fn insert(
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
pub(crate) async fn latest_time(connection: &mut Connection) -> Result<i64> {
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

/// Reads a group as one batch, whose measurements are not yet applied. With a scope, it has only what may belong to that.
pub(super) async fn read(
    connection: &mut Connection,
    group: &Group,
    wanted: Columns,
    scope: Option<&LinkScope>,
) -> Result<Batch> {
    let mut all = Batch::default();
    // Pages that stay untouched cost nothing.
    all.clicks.reserve(group.clicks as usize);
    for ids in group
        .ids
        .chunks(group.ids.len().div_ceil(QUERIES_PER_READ).max(1))
    {
        for row in connection.fetch_all(&select_data(ids)).await? {
            let mut batch = Batch::decode(row.get("data")?, wanted)?;
            if let Some(scope) = scope {
                batch.retain(|owner| scope.contains(owner));
                batch
                    .measurements
                    .retain(|(click, _)| scope.may_contain(click.link));
            }
            all.append(batch);
        }
    }
    Ok(all)
}

/// The batches are read one at a time, as a whole group could be more than MySQL takes in one row.
pub(super) async fn erase(transaction: &mut Connection, link: LinkId) -> Result<()> {
    let ids: Vec<i64> = list(transaction, i64::MIN)
        .await?
        .into_iter()
        .flat_map(|group| group.ids)
        .collect();
    for id in ids {
        let Some(row) = transaction.fetch_optional(&select_data(&[id])).await? else {
            continue;
        };
        let mut batch = Batch::decode(row.get("data")?, Columns::All)?;
        if batch.retain(|owner| owner.link != link) {
            batch.measurements.retain(|(click, _)| click.link != link);
            delete(transaction, &[id]).await?;
            insert(transaction, &batch, batch.encode()).await?;
        }
    }
    Ok(())
}

pub(super) async fn delete(transaction: &mut Connection, ids: &[i64]) -> Result<()> {
    transaction
        .execute(Query::delete().from_table(TABLE).and_where(is_in(ids)))
        .await?;
    Ok(())
}

fn is_in(ids: &[i64]) -> Expr {
    Expr::col("id").is_in(ids.iter().copied())
}

fn select_data(ids: &[i64]) -> SelectStatement {
    Query::select()
        .column("data")
        .from(TABLE)
        .and_where(is_in(ids))
        .take()
}
