//! Raw clicks, in bundles of one link and quarter hour.

use std::ops::Range;

use hoplet_db::{Connection, Dialect, NewRow, Pages, Result, Row};
use hoplet_domain::{DomainId, LinkId, WorkspaceId, limits};
use jiff::Timestamp;
use jiff::tz::Offset;
use sea_query::{Expr, ExprTrait, Query, SelectStatement};

use crate::Owner;
use crate::event::click::{Click, OwnedClick, QUARTER_MILLISECONDS, QUARTERS_PER_DAY};
use crate::event::codec;

pub(super) const TABLE: &str = "click_blocks";

pub(super) struct Bundle {
    pub owner: Owner,
    pub first_at: i64,
    pub number: i64,
    pub is_summarised: bool,
    /// They are in order of time.
    pub clicks: Vec<Click>,
}

impl Bundle {
    pub(super) fn into_clicks(self) -> impl Iterator<Item = OwnedClick> {
        self.clicks
            .into_iter()
            .map(move |click| (self.owner, click))
    }

    pub(super) async fn update(&self, transaction: &mut Connection) -> Result<()> {
        let mut update = Query::update();
        update
            .table(TABLE)
            .value("data", pack(self.clicks.iter(), self.first_at))
            .and_where(Expr::col("link_id").eq(self.owner.link.0));
        update
            .and_where(Expr::col("first_at").eq(self.first_at))
            .and_where(Expr::col("number").eq(self.number));
        transaction
            .execute(update.and_where(Expr::col("month").eq(month_of(self.first_at))))
            .await?;
        Ok(())
    }

    fn read(row: &Row) -> Result<Self> {
        let first_at: i64 = row.get("first_at")?;
        let mut clicks: Vec<Click> = codec::decode(row.get("data")?)?;
        for click in clicks.iter_mut() {
            click.at += first_at;
        }
        Ok(Self {
            owner: Owner {
                workspace: WorkspaceId(row.get("workspace_id")?),
                domain: DomainId(row.get("domain_id")?),
                link: LinkId(row.get("link_id")?),
            },
            first_at,
            number: row.get("number")?,
            is_summarised: row.get::<i64>("summarised")? != 0,
            clicks,
        })
    }
}

/// `clicks` are of one link and quarter hour, in order of time, and not empty.
pub(super) fn new_row(
    clicks: &[&OwnedClick],
    number: i64,
    is_summarised: bool,
) -> impl NewRow + use<> {
    let (owner, first) = clicks[0];
    let (_, last) = clicks[clicks.len() - 1];
    [
        ("link_id", owner.link.0.into()),
        ("first_at", first.at.into()),
        ("number", number.into()),
        ("month", month_of(first.at).into()),
        ("length", (last.at - first.at).into()),
        ("workspace_id", owner.workspace.0.into()),
        ("domain_id", owner.domain.0.into()),
        ("summarised", i64::from(is_summarised).into()),
        (
            "clicks",
            (clicks
                .iter()
                .filter(|(_, click)| click.bot.is_none())
                .count() as i64)
                .into(),
        ),
        (
            "data",
            pack(clicks.iter().map(|(_, click)| click), first.at).into(),
        ),
    ]
}

/// Times count from the bundle's first, which makes them shorter.
fn pack<'a>(clicks: impl Iterator<Item = &'a Click>, first_at: i64) -> Vec<u8> {
    codec::encode(
        &clicks
            .map(|click| Click {
                at: click.at - first_at,
                ..click.clone()
            })
            .collect::<Vec<_>>(),
    )
}

/// Returns the partition of a time, such as 202601.
pub(super) fn month_of(at: i64) -> i64 {
    let date = Offset::UTC.to_datetime(Timestamp::from_millisecond(at).unwrap_or(Timestamp::MAX));
    i64::from(date.year()) * 100 + i64::from(date.month())
}

pub(super) fn is_within(quarters: &Range<i64>) -> Expr {
    Expr::col("first_at")
        .gte(quarters.start * QUARTER_MILLISECONDS)
        .and(is_before_end(quarters))
}

/// The condition also names the months, which tells the servers which partitions to open.
fn is_before_end(quarters: &Range<i64>) -> Expr {
    let start = quarters.start * QUARTER_MILLISECONDS;
    let end = quarters.end * QUARTER_MILLISECONDS;
    Expr::col("first_at")
        .lt(end)
        .and(Expr::col("month").between(month_of(start), month_of(end - 1)))
}

fn select(conditions: impl IntoIterator<Item = Expr>) -> SelectStatement {
    let mut query = Query::select();
    query
        .columns([
            "link_id",
            "first_at",
            "number",
            "workspace_id",
            "domain_id",
            "summarised",
            "data",
        ])
        .from(TABLE);
    for condition in conditions {
        query.and_where(condition);
    }
    query
}

/// Link by link, and each link's bundles in order of time.
pub(super) fn of_links(links: &[LinkId], quarters: &Range<i64>, condition: Option<Expr>) -> Pages {
    let own = [
        Expr::col("link_id").is_in(links.iter().map(|link| link.0)),
        is_within(quarters),
    ];
    Pages::new(
        select(own.into_iter().chain(condition)),
        &["link_id", "first_at", "number"],
        limits::BLOCKS_PER_READ,
    )
}

/// The bundles come in order of time.
pub(super) fn of_workspace(
    workspace: WorkspaceId,
    quarters: &Range<i64>,
    condition: Option<Expr>,
) -> Pages {
    let own = [
        Expr::col("workspace_id").eq(workspace.0),
        is_before_end(quarters),
    ];
    // The start is given as a position. Beside a second lower bound, a planner might seek to that
    // one for every page.
    Pages::new(
        select(own.into_iter().chain(condition)),
        &["first_at", "number"],
        limits::BLOCKS_PER_READ,
    )
    .after(vec![quarters.start * QUARTER_MILLISECONDS, 0])
}

/// Counts each link's clicks that are in none of its summaries, as `total` for the day in UTC that
/// starts at `day_at`.
pub(super) fn unsummarised_by_day(
    dialect: Dialect,
    links: &[LinkId],
    quarters: &Range<i64>,
) -> SelectStatement {
    let day = Expr::cust(format!(
        "first_at - first_at % {}",
        QUARTERS_PER_DAY * QUARTER_MILLISECONDS
    ));
    let mut query = Query::select();
    query
        .column("link_id")
        .expr_as(day, "day_at")
        .expr_as(dialect.sum("clicks"), "total")
        .from(TABLE);
    query.and_where(Expr::col("link_id").is_in(links.iter().map(|link| link.0)));
    query
        .and_where(is_within(quarters))
        .and_where(is_unsummarised())
        .group_by_columns(["link_id", "day_at"])
        .take()
}

/// Bundles with a click at or after this time.
pub(super) fn reaches(at: i64) -> Expr {
    Expr::col("first_at").add(Expr::col("length")).gte(at)
}

pub(super) fn is_unsummarised() -> Expr {
    Expr::col("summarised").eq(0i64)
}

/// Returns the next page, or `None` after the last.
pub(super) async fn next(
    pages: &mut Pages,
    connection: &mut Connection,
) -> Result<Option<Vec<Bundle>>> {
    pages
        .next(connection)
        .await?
        .map(|rows| rows.iter().map(Bundle::read).collect())
        .transpose()
}
