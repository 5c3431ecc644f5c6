//! The table of summaries: per quarter hour and per UTC day, for a link or for all of a
//! workspace's.

use std::collections::BTreeMap;
use std::ops::Range;

use hoplet_db::{Connection, Pages, Result, Row};
use hoplet_domain::{DomainId, LinkId, WorkspaceId, limits};
use sea_query::{Expr, ExprTrait, OnConflict, Query, SelectStatement};

use super::days::WorkspaceDay;
use crate::Owner;
use crate::encoding::codec;
use crate::event::click::{QUARTERS_PER_DAY, day_of};
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::query::summary::{Breakdowns, Summary};

pub(super) const TABLE: &str = "click_summaries";
/// Stands for all of a workspace's links on a domain. No link has this id.
pub(crate) const ALL_LINKS: LinkId = LinkId(0);
const KEY: [&str; 5] = ["workspace_id", "link_id", "span", "start", "domain_id"];
const CONTENT: [&str; 4] = ["clicks", "visitors", "extras", "breakdowns"];
const LINKS_PER_QUERY: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Span {
    Quarter = 1,
    Day = QUARTERS_PER_DAY as isize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub span: Span,
    pub start: i64,
    pub owner: Owner,
}

impl Key {
    /// The two summaries that a click of this quarter hour goes into.
    pub(super) fn both(owner: Owner, quarter: i64) -> [Self; 2] {
        [
            Self {
                span: Span::Quarter,
                start: quarter,
                owner,
            },
            Self {
                span: Span::Day,
                start: day_of(quarter),
                owner,
            },
        ]
    }
}

/// Summaries that are being added to, or that have been read to be changed.
#[derive(Default)]
pub(super) struct Summaries(pub BTreeMap<Key, Summary>);

impl Summaries {
    pub(super) fn add(&mut self, owner: Owner, quarter: i64, clicks: &Clicks, rows: &[RowIndex]) {
        let mut summary = Summary::default();
        summary.add(clicks, rows);
        let [in_quarter, in_day] = Key::both(owner, quarter);
        self.0.entry(in_day).or_default().merge(summary.clone());
        self.0.entry(in_quarter).or_default().merge(summary);
    }

    /// Adds the clicks to the summaries of their workspace.
    pub(super) fn add_to_workspace(
        &mut self,
        clicks: &Clicks,
        rows: impl Iterator<Item = RowIndex>,
    ) {
        let mut by_place: BTreeMap<_, Vec<RowIndex>> = BTreeMap::new();
        for row in rows {
            let owner = Owner {
                link: ALL_LINKS,
                ..clicks.owner(row)
            };
            by_place
                .entry((owner, clicks.quarter(row)))
                .or_default()
                .push(row);
        }
        for ((owner, quarter), rows) in by_place {
            self.add(owner, quarter, clicks, &rows);
        }
    }

    /// Merges into each summary the stored one that has its key.
    pub(super) async fn merge_stored(&mut self, transaction: &mut Connection) -> Result<()> {
        let keys: Vec<Key> = self.0.keys().copied().collect();
        let groups = keys.chunk_by(|a, b| {
            (a.span, a.start, a.owner.workspace) == (b.span, b.start, b.owner.workspace)
        });
        for group in groups.flat_map(|group| group.chunks(LINKS_PER_QUERY)) {
            let Key { span, start, owner } = group[0];
            let links = is_of(group.iter().map(|key| key.owner.link));
            let mut query = select(owner.workspace, span, &(start..start + 1), links);
            for row in transaction.fetch_all(query.columns(CONTENT)).await? {
                if let Some(summary) = self.0.get_mut(&read_key(&row, span)?) {
                    summary.merge(read(&row)?);
                }
            }
        }
        Ok(())
    }

    /// Replaces what is stored. Quarter hours before `raw_from` lose their breakdowns, which would
    /// tell nearly as much as the raw clicks.
    pub(super) async fn write(self, transaction: &mut Connection, raw_from: i64) -> Result<()> {
        let rows = self
            .0
            .into_iter()
            .map(|(Key { span, start, owner }, mut summary)| {
                summary.breakdowns.cut_to(limits::VALUES_IN_A_SUMMARY);
                let breakdowns =
                    (span == Span::Day || start >= raw_from).then(|| summary.breakdowns.encode());
                [
                    ("workspace_id", owner.workspace.0.into()),
                    ("link_id", owner.link.0.into()),
                    ("span", (span as i64).into()),
                    ("start", start.into()),
                    ("domain_id", owner.domain.0.into()),
                    ("clicks", (summary.clicks as i64).into()),
                    ("visitors", codec::encode(&summary.visitors).into()),
                    ("extras", codec::encode(&summary.extras).into()),
                    ("breakdowns", breakdowns.into()),
                ]
            });
        let replace = OnConflict::columns(KEY).update_columns(CONTENT).to_owned();
        transaction
            .upsert(TABLE, rows.collect(), Some(replace))
            .await
    }
}

pub(super) fn is_of(links: impl IntoIterator<Item = LinkId>) -> Expr {
    Expr::col("link_id").is_in(links.into_iter().map(|link| link.0))
}

pub(super) fn is_in(workspace: WorkspaceId, span: Span, starts: &Range<i64>) -> Expr {
    let starts = Expr::col("start").between(starts.start, starts.end - 1);
    Expr::col("workspace_id")
        .eq(workspace.0)
        .and(Expr::col("span").eq(span as i64))
        .and(starts)
}

/// Deletes those of a day's summaries that meet the condition.
pub(crate) async fn delete_day(
    transaction: &mut Connection,
    day: WorkspaceDay,
    condition: Expr,
) -> Result<()> {
    for span in [Span::Quarter, Span::Day] {
        let of_day = is_in(day.workspace, span, &day.quarters()).and(condition.clone());
        transaction
            .execute(Query::delete().from_table(TABLE).and_where(of_day))
            .await?;
    }
    Ok(())
}

/// Selects only the keys.
pub(super) fn select(
    workspace: WorkspaceId,
    span: Span,
    starts: &Range<i64>,
    condition: Expr,
) -> SelectStatement {
    Query::select()
        .columns(KEY)
        .from(TABLE)
        .and_where(is_in(workspace, span, starts))
        .and_where(condition)
        .take()
}

/// Whole rows for [`read`]. `order` must be that of the index which suits the query.
pub(super) fn pages(mut query: SelectStatement, order: &'static [&'static str]) -> Pages {
    Pages::new(
        query.columns(CONTENT).take(),
        order,
        limits::SUMMARIES_PER_READ,
    )
}

pub(super) const BY_LINK: &[&str] = &["link_id", "start", "domain_id"];
pub(super) const BY_TIME: &[&str] = &["start", "link_id", "domain_id"];

pub(super) fn read_key(row: &Row, span: Span) -> Result<Key> {
    let owner = Owner {
        workspace: WorkspaceId(row.get("workspace_id")?),
        domain: DomainId(row.get("domain_id")?),
        link: LinkId(row.get("link_id")?),
    };
    Ok(Key {
        span,
        start: row.get("start")?,
        owner,
    })
}

/// Reads as much as a series needs.
pub(super) fn read_visits(row: &Row) -> Result<Summary> {
    Ok(Summary {
        clicks: row.count("clicks")?,
        visitors: codec::decode(row.get("visitors")?)?,
        ..Summary::default()
    })
}

pub(super) fn read(row: &Row) -> Result<Summary> {
    let breakdowns = row
        .get::<Option<&[u8]>>("breakdowns")?
        .map(Breakdowns::decode)
        .transpose()?
        .unwrap_or_default();
    Ok(Summary {
        extras: codec::decode(row.get("extras")?)?,
        breakdowns,
        ..read_visits(row)?
    })
}
