//! The change feed, from which every node learns what to drop from its cache.

use hoplet_db::{Connection, Result, Row};
use hoplet_domain::{DomainId, NameKey, limits};
use sea_query::{Expr, ExprTrait, Order, Query};
use serde::{Deserialize, Serialize};

use crate::Store;
use crate::statements::select;

pub(crate) const VERSIONS: &[&str] = &[
    "last_change",
    "last_stamp",
    "policy_version",
    "access_version",
];

/// A moment in the life of the links. After a failover that lost commits, or a restore, numbers are
/// used again, and stamps are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeedPosition {
    pub number: i64,
    pub stamp: i64,
}

/// How far the database has moved. The last two are random, and new after each change of their
/// kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub links: FeedPosition,
    pub policy: i64,
    pub access: i64,
}

pub(crate) fn read_versions(row: &Row) -> Result<Versions> {
    Ok(Versions {
        links: FeedPosition {
            number: row.get("last_change")?,
            stamp: row.get("last_stamp")?,
        },
        policy: row.get("policy_version")?,
        access: row.get("access_version")?,
    })
}

impl Store {
    pub async fn versions(&self) -> Result<Versions> {
        read_versions(&self.installation_row(VERSIONS).await?)
    }

    /// The changes after `seen` and up to `last`, or `None` if they cannot all be told.
    pub async fn changes_between(
        &self,
        seen: FeedPosition,
        last: FeedPosition,
    ) -> Result<Option<Vec<(FeedPosition, NameKey)>>> {
        if !(1..=limits::CHANGES_PER_POLL).contains(&(last.number - seen.number)) {
            return Ok(None);
        }
        let mut changes = self.changes(seen.number, last.number).await?;
        let follows = seen.number == 0 || (!changes.is_empty() && changes.remove(0).0 == seen);
        let is_whole = changes.len() as i64 == last.number - seen.number;
        Ok((follows
            && is_whole
            && changes
                .last()
                .is_some_and(|(position, _)| *position == last))
        .then_some(changes))
    }

    /// Returns the changes that are still kept, in order, with both ends included.
    pub async fn changes(&self, first: i64, last: i64) -> Result<Vec<(FeedPosition, NameKey)>> {
        let mut query = select("changes", &["number", "stamp", "domain_id", "folded_code"]);
        query
            .and_where(Expr::col("number").between(first, last))
            .order_by("number", Order::Asc);
        let read = |row: &Row| {
            let key = NameKey {
                domain: DomainId(row.get("domain_id")?),
                folded: row.get::<&str>("folded_code")?.into(),
            };
            Ok((
                FeedPosition {
                    number: row.get("number")?,
                    stamp: row.get("stamp")?,
                },
                key,
            ))
        };
        self.all(&query, read).await
    }
}

/// Returns the position after the new changes.
pub(crate) async fn append(
    connection: &mut Connection,
    after: FeedPosition,
    keys: &[NameKey],
) -> Result<FeedPosition> {
    if keys.is_empty() {
        return Ok(after);
    }
    let last = FeedPosition {
        number: after.number + keys.len() as i64,
        stamp: rand::random(),
    };
    let row = |(number, key): (i64, &NameKey)| {
        [
            ("number", number.into()),
            ("stamp", last.stamp.into()),
            ("domain_id", key.domain.0.into()),
            ("folded_code", key.folded.as_str().into()),
        ]
    };
    connection
        .insert("changes", (after.number + 1..).zip(keys).map(row).collect())
        .await?;

    // The table is trimmed now and then as it grows, so that it stays bounded without a worker.
    if last.number / 1_000 != after.number / 1_000 {
        let is_old = Expr::col("number").lte(last.number - limits::CHANGES_KEPT);
        connection
            .execute(Query::delete().from_table("changes").and_where(is_old))
            .await?;
    }
    Ok(last)
}
