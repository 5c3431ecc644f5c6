//! What some clicks add to their links' totals.
//!
//! A busy second touches thousands of links, and the next one mostly the same. So its tally waits
//! as one row, which readers add to the totals, until many are added together.

use std::collections::BTreeSet;

use foldhash::HashMap;
use hoplet_db::{Connection, Result};
use hoplet_domain::LinkId;
use sea_query::{Expr, ExprTrait, Order, Query, SelectStatement};

use crate::encoding::codec;
use crate::event::clicks::Clicks;

const TABLE: &str = "click_tallies";

/// Clicks and bots.
#[derive(Default)]
pub(crate) struct Tally(pub HashMap<LinkId, [u32; 2]>);

/// An entry is stored format: the link, its clicks and its bots, little-endian. They are sorted by
/// link, to be searched in place.
type Entry = [u8; 16];

impl Tally {
    pub(crate) fn of(clicks: &Clicks) -> Self {
        let mut tally = Self::default();
        for row in clicks.rows() {
            tally.0.entry(clicks.owner(row).link).or_default()[usize::from(clicks.is_bot(row))] +=
                1;
        }
        tally
    }

    /// Rows are locked in this order, so that two nodes cannot deadlock.
    pub(super) fn sorted(self) -> Vec<(LinkId, [u32; 2])> {
        let mut entries = Vec::from_iter(self.0);
        entries.sort_unstable_by_key(|(link, _)| *link);
        entries
    }

    pub(super) async fn leave_waiting(self, transaction: &mut Connection) -> Result<()> {
        let entries = Vec::from_iter(self.sorted().into_iter().map(pack));
        let data = codec::encode(serde_bytes::Bytes::new(entries.as_flattened()));
        let row = [
            ("id", rand::random::<i64>().into()),
            ("links", (entries.len() as i64).into()),
            ("data", data.into()),
        ];
        transaction.insert(TABLE, vec![row]).await
    }

    /// Takes over all that wait. The caller adds them to the totals in the same transaction.
    pub(super) async fn with_waiting(mut self, transaction: &mut Connection) -> Result<Self> {
        let mut ids = Vec::new();
        for row in transaction
            .fetch_all(
                select(["id", "data"])
                    .order_by("id", Order::Asc)
                    .lock_exclusive(),
            )
            .await?
        {
            ids.push(row.get::<i64>("id")?);
            for entry in entries(row.get("data")?)?.iter() {
                self.add(entry);
            }
        }
        if !ids.is_empty() {
            transaction
                .execute(
                    Query::delete()
                        .from_table(TABLE)
                        .and_where(Expr::col("id").is_in(ids)),
                )
                .await?;
        }
        Ok(self)
    }

    /// Adds up the waiting tallies of these links.
    pub(super) async fn waiting_for(connection: &mut Connection, links: &[LinkId]) -> Result<Self> {
        let mut tally = Self::default();
        let links = BTreeSet::from_iter(links);
        for row in connection.fetch_all(&select(["data"])).await? {
            let entries = entries(row.get("data")?)?;
            let found = |link: &&LinkId| {
                entries
                    .binary_search_by_key(*link, |entry| unpack(entry).0)
                    .ok()
            };
            for index in links.iter().filter_map(found) {
                tally.add(&entries[index]);
            }
        }
        Ok(tally)
    }

    fn add(&mut self, entry: &Entry) {
        let (link, [clicks, bots]) = unpack(entry);
        let sums = self.0.entry(link).or_default();
        *sums = [sums[0] + clicks, sums[1] + bots];
    }
}

/// A row with the number of `links` in each tally that waits.
pub(super) fn select_sizes() -> SelectStatement {
    select(["links"])
}

fn select<const N: usize>(columns: [&'static str; N]) -> SelectStatement {
    Query::select().columns(columns).from(TABLE).take()
}

fn entries(data: &[u8]) -> Result<&[Entry]> {
    Ok(codec::decode::<&[u8]>(data)?.as_chunks().0)
}

fn pack((link, [clicks, bots]): (LinkId, [u32; 2])) -> Entry {
    (u128::from(link.0 as u64) | u128::from(clicks) << 64 | u128::from(bots) << 96).to_le_bytes()
}

fn unpack(entry: &Entry) -> (LinkId, [u32; 2]) {
    let bits = u128::from_le_bytes(*entry);
    (
        LinkId(bits as i64),
        [(bits >> 64) as u32, (bits >> 96) as u32],
    )
}
