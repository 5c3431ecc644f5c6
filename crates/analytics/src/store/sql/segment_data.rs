//! Reading and writing the clicks of segments.
//!
//! A measurement that arrives after its click's segment was written is a row of its own. Reading a
//! segment applies those rows, so a merge makes them a part of the new segment.

use foldhash::HashMap;
use hoplet_db::{Connection, Error, Result, Row};
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Query};

use super::segments;
use super::segments::Segment;
use crate::encoding::clicks_by_link::ClicksByLink;
use crate::encoding::columns::Columns;
use crate::encoding::{codec, columns};
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::{ClickKey, Measurement};

const TABLE: &str = "click_segment_data";
const MEASUREMENTS: &str = "click_measurements";

/// Reads segments in the order given, a few at a time.
pub(crate) struct SegmentReader<'a> {
    unread: &'a [Segment],
    wanted: Columns,
    /// The next to be returned is the last.
    ready: Vec<(&'a Segment, Clicks)>,
}

impl<'a> SegmentReader<'a> {
    pub(crate) fn new(segments: &'a [Segment], wanted: Columns) -> Self {
        Self {
            unread: segments,
            wanted,
            ready: Vec::new(),
        }
    }

    pub(crate) async fn next(
        &mut self,
        connection: &mut Connection,
    ) -> Result<Option<(&'a Segment, Clicks)>> {
        if self.ready.is_empty() && !self.unread.is_empty() {
            let page;
            (page, self.unread) = self
                .unread
                .split_at(self.unread.len().min(limits::SEGMENTS_PER_READ));
            let mut by_number = read(connection, page, self.wanted).await?;
            for segment in page.iter().rev() {
                let clicks = by_number
                    .remove(&segment.number)
                    .ok_or_else(|| Error::unreadable("a segment without its clicks"))?;
                self.ready.push((segment, clicks));
            }
        }
        Ok(self.ready.pop())
    }
}

/// Reads the segments as one.
pub(crate) async fn read_all(connection: &mut Connection, segments: &[Segment]) -> Result<Clicks> {
    let mut all = Clicks::default();
    all.reserve(segments.iter().map(|segment| segment.visits).sum());
    let mut reader = SegmentReader::new(segments, Columns::All);
    while let Some((_, clicks)) = reader.next(connection).await? {
        all.append(clicks);
    }
    Ok(all)
}

/// Tells `take` which links each segment has, without reading its clicks. The segments may come in another order.
pub(super) async fn read_links<'a>(
    connection: &mut Connection,
    segments: &'a [Segment],
    mut take: impl FnMut(&'a Segment, ClicksByLink),
) -> Result<()> {
    for page in segments.chunks(limits::LINK_LISTS_PER_READ) {
        let query = Query::select()
            .columns(["number", "links"])
            .from(TABLE)
            .and_where(is_among("number", page))
            .take();
        for row in connection.fetch_all(&query).await? {
            let number: i64 = row.get("number")?;
            if let Some(segment) = page.iter().find(|segment| segment.number == number) {
                take(segment, ClicksByLink::decode(row.get("links")?)?);
            }
        }
    }
    Ok(())
}

/// Keeps the segments that have a click on any of the sorted links.
pub(super) async fn retain_with_links(
    connection: &mut Connection,
    segments: &mut Vec<Segment>,
    links: &[LinkId],
) -> Result<()> {
    let mut lacking = foldhash::HashSet::default();
    read_links(connection, segments, |segment, by_link| {
        let is_there = |link: &LinkId| by_link.links().binary_search(&link.0).is_ok();
        if !segment.links_among(links).iter().any(is_there) {
            lacking.insert(segment.number);
        }
    })
    .await?;
    segments.retain(|segment| !lacking.contains(&segment.number));
    Ok(())
}

/// `clicks` must be those of one segment.
pub(super) fn find(clicks: &Clicks, key: ClickKey) -> Option<RowIndex> {
    let start = clicks.owners.partition_point(|owner| owner.link < key.link);
    let end = clicks
        .owners
        .partition_point(|owner| owner.link <= key.link);
    let first = start + clicks.times[start..end].partition_point(|at| *at < key.at);
    let same_time =
        (first as RowIndex..end as RowIndex).take_while(|row| clicks.at(*row) == key.at);
    same_time.into_iter().find(|row| clicks.key(*row) == key)
}

pub(super) async fn insert(
    transaction: &mut Connection,
    segment: &Segment,
    clicks: &Clicks,
) -> Result<()> {
    let row = [
        ("number", segment.number.into()),
        ("links", codec::encode(&ClicksByLink::of(clicks)).into()),
        ("data", columns::encode(clicks).into()),
    ];
    transaction.insert(TABLE, vec![row]).await?;
    segments::insert(transaction, segment).await
}

/// Each entry holds a segment's number, one of its clicks, and all that has been measured of that.
pub(super) async fn store_measurements(
    transaction: &mut Connection,
    measurements: impl Iterator<Item = (i64, ClickKey, &Measurement)>,
) -> Result<()> {
    let rows = measurements.map(|(segment, click, measurement)| {
        [
            ("segment", segment.into()),
            ("link_id", click.link.0.into()),
            ("clicked_at", click.at.into()),
            ("nonce", i64::from(click.nonce).into()),
            ("data", codec::encode(measurement).into()),
        ]
    });
    let replace = OnConflict::columns(["segment", "link_id", "clicked_at", "nonce"])
        .update_column("data")
        .to_owned();
    transaction
        .upsert(MEASUREMENTS, rows.collect(), Some(replace))
        .await
}

pub(crate) async fn delete(transaction: &mut Connection, segments: &[Segment]) -> Result<()> {
    for of_day in segments.chunk_by(|one, next| one.day == next.day) {
        for page in of_day.chunks(limits::LINK_LISTS_PER_READ) {
            for (table, condition) in [
                (
                    segments::TABLE,
                    page[0].day.condition().and(is_among("number", page)),
                ),
                (TABLE, is_among("number", page)),
                (MEASUREMENTS, is_among("segment", page)),
            ] {
                transaction
                    .execute(Query::delete().from_table(table).and_where(condition))
                    .await?;
            }
        }
    }
    Ok(())
}

async fn read(
    connection: &mut Connection,
    segments: &[Segment],
    wanted: Columns,
) -> Result<HashMap<i64, Clicks>> {
    let mut query = Query::select();
    query
        .columns(["number", "links", "data"])
        .from(TABLE)
        .and_where(is_among("number", segments));
    let mut by_number: HashMap<i64, Clicks> = HashMap::default();
    for row in connection.fetch_all(&query).await? {
        let by_link = ClicksByLink::decode(row.get("links")?)?;
        by_number.insert(
            row.get("number")?,
            columns::decode(&by_link, row.get("data")?, wanted)?,
        );
    }
    let mut query = Query::select();
    query
        .columns(["segment", "link_id", "clicked_at", "nonce", "data"])
        .from(MEASUREMENTS)
        .and_where(is_among("segment", segments));
    for row in connection.fetch_all(&query).await? {
        if let Some(clicks) = by_number.get_mut(&row.get("segment")?)
            && let Some(index) = find(clicks, read_key(&row)?)
        {
            clicks.measure(index, &codec::decode(row.get("data")?)?);
        }
    }
    Ok(by_number)
}

fn read_key(row: &Row) -> Result<ClickKey> {
    Ok(ClickKey {
        at: row.get("clicked_at")?,
        link: LinkId(row.get("link_id")?),
        nonce: row.get::<i64>("nonce")? as u32,
    })
}

fn is_among(column: &'static str, segments: &[Segment]) -> Expr {
    Expr::col(column).is_in(segments.iter().map(|segment| segment.number))
}
