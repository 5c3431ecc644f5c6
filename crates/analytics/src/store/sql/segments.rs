//! The directory of segments.
//!
//! A segment is up to a few thousand clicks of one workspace and day, sorted by link and time. The
//! segments that were sorted together form a run.

use std::ops::{Range, RangeInclusive};

use hoplet_db::{Connection, Pages, Result, Row};
use hoplet_domain::{LinkId, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, Query, SelectStatement};

use super::days::WorkspaceDay;
use crate::LinkScope;
use crate::event::click::{day_of, quarter_of};

pub(super) const TABLE: &str = "click_segments";

/// What is known of a segment without reading it.
#[derive(Clone)]
pub(crate) struct Segment {
    pub day: WorkspaceDay,
    /// No other segment has ever had it.
    pub number: i64,
    pub run: i64,
    pub links: RangeInclusive<LinkId>,
    /// The times are milliseconds since 1970.
    pub times: RangeInclusive<i64>,
    /// This counts the bots too.
    pub visits: usize,
    /// The clicks are in their links' summaries. They are always in their workspace's.
    pub is_summarised: bool,
}

impl Segment {
    /// Returns those of the sorted links that lie between the segment's first and last.
    pub(super) fn links_among<'a>(&self, links: &'a [LinkId]) -> &'a [LinkId] {
        let start = links.partition_point(|link| link < self.links.start());
        let end = links.partition_point(|link| link <= self.links.end());
        &links[start..end]
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            day: WorkspaceDay::read(row)?,
            number: row.get("number")?,
            run: row.get("run")?,
            links: LinkId(row.get("first_link")?)..=LinkId(row.get("last_link")?),
            times: row.get("first_at")?..=row.get("last_at")?,
            visits: row.count("visits")? as usize,
            is_summarised: row.get::<i64>("summarised")? != 0,
        })
    }
}

/// Lists the segments that may have clicks of the scope at these times, in the order in which each day's were written.
pub(super) async fn of_scope(
    connection: &mut Connection,
    scope: &LinkScope,
    times: Range<i64>,
) -> Result<Vec<Segment>> {
    let first_day = day_of(quarter_of(times.start));
    let mut query = select();
    query.and_where(Expr::col("workspace_id").eq(scope.workspace.0));
    query.and_where(Expr::col("day").lte(quarter_of(times.end)));
    query
        .and_where(Expr::col("last_at").gte(times.start))
        .and_where(Expr::col("first_at").lt(times.end));
    if let Some(links) = scope.links() {
        let (Some(first), Some(last)) = (links.first(), links.last()) else {
            return Ok(Vec::new());
        };
        query
            .and_where(Expr::col("last_link").gte(first.0))
            .and_where(Expr::col("first_link").lte(last.0));
    }
    // The start is given as a position. Beside a second lower bound, a planner might seek to that one for every page.
    let mut pages = Pages::new(query, &["day", "number"], limits::SEGMENTS_PER_LISTING)
        .after(vec![first_day, 0]);
    let mut segments = Vec::new();
    while let Some(rows) = pages.next(connection).await? {
        for row in rows {
            let segment = Segment::read(&row)?;
            if scope
                .links()
                .is_none_or(|links| !segment.links_among(links).is_empty())
            {
                segments.push(segment);
            }
        }
    }
    Ok(segments)
}

/// The segments come in the order in which they were written.
pub(crate) async fn of_day(connection: &mut Connection, day: WorkspaceDay) -> Result<Vec<Segment>> {
    let rows = connection
        .fetch_all(select().and_where(day.condition()))
        .await?;
    let mut segments: Vec<Segment> = rows.iter().map(Segment::read).collect::<Result<_>>()?;
    segments.sort_unstable_by_key(|segment| segment.number);
    Ok(segments)
}

/// Lists the segments that have clicks at these times, which must be of one day. Without a workspace, it lists those of all.
pub(super) async fn during(
    connection: &mut Connection,
    workspace: Option<WorkspaceId>,
    times: &RangeInclusive<i64>,
) -> Result<Vec<Segment>> {
    let mut query = select();
    query.and_where(Expr::col("day").eq(day_of(quarter_of(*times.start()))));
    query
        .and_where(Expr::col("last_at").gte(*times.start()))
        .and_where(Expr::col("first_at").lte(*times.end()));
    query.and_where_option(workspace.map(|workspace| Expr::col("workspace_id").eq(workspace.0)));
    connection
        .fetch_all(&query)
        .await?
        .iter()
        .map(Segment::read)
        .collect()
}

pub(super) async fn insert(transaction: &mut Connection, segment: &Segment) -> Result<()> {
    let row = [
        ("workspace_id", segment.day.workspace.0),
        ("day", segment.day.day),
        ("number", segment.number),
        ("run", segment.run),
        ("first_link", segment.links.start().0),
        ("last_link", segment.links.end().0),
        ("first_at", *segment.times.start()),
        ("last_at", *segment.times.end()),
        ("visits", segment.visits as i64),
        ("summarised", i64::from(segment.is_summarised)),
    ];
    transaction
        .insert(
            TABLE,
            vec![row.map(|(column, value)| (column, value.into()))],
        )
        .await
}

fn select() -> SelectStatement {
    let identity = ["workspace_id", "day", "number", "run"];
    let contents = [
        "first_link",
        "last_link",
        "first_at",
        "last_at",
        "visits",
        "summarised",
    ];
    Query::select()
        .columns(identity)
        .columns(contents)
        .from(TABLE)
        .take()
}
