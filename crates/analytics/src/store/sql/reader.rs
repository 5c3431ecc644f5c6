//! What statistics and exports share: reading clicks from one snapshot.

use std::sync::Arc;

use hoplet_db::Connection;
use hoplet_domain::{LinkId, limits};
use sea_query::{Expr, ExprTrait};

use super::batches::{
    Group, {self},
};
use super::bundles::Bundle;
use super::details::{DetailCache, traits_of};
use super::state::State;
use super::summaries::{
    ALL_LINKS, Span, {self},
};
use crate::event::click::OwnedClick;
use crate::event::detail::Details;
use crate::{ClickHouse, Error, LinkScope, QueryError, StatsQuery};

pub(super) type Result<T> = std::result::Result<T, Error>;

pub(super) struct SnapshotReader {
    /// All reads share one snapshot, or a roll-up between two of them would hide clicks or double
    /// them.
    pub snapshot: Connection,
    pub cache: Arc<DetailCache>,
    pub clickhouse: Option<Arc<ClickHouse>>,
}

impl SnapshotReader {
    /// Refuses a query whose answer would silently lack the clicks that are past retention.
    pub(super) async fn require_raw_clicks(
        &mut self,
        stats_query: &StatsQuery,
        from: i64,
    ) -> Result<State> {
        let state = State::read(&mut self.snapshot).await?;
        let StatsQuery { scope, range, .. } = stats_query;
        let gone = from..Ord::min(range.quarters.end, state.raw_from);
        if gone.is_empty() {
            return Ok(state);
        }
        let refusal = || {
            Err(QueryError::RawClicksGone {
                kept_from: range.first_day_from(state.raw_from),
            }
            .into())
        };
        for links in summary_owners(scope) {
            let mut query = summaries::select(
                scope.workspace,
                Span::Quarter,
                &gone,
                is_summary_of(links, scope),
            );
            if self
                .snapshot
                .fetch_optional(query.limit(1))
                .await?
                .is_some()
            {
                return refusal();
            }
        }
        if let Some(clickhouse) = &self.clickhouse
            && clickhouse.had_visits(scope, &gone).await?
        {
            return refusal();
        }
        Ok(state)
    }

    pub(super) async fn waiting_groups(&mut self, since_at: i64) -> Result<Vec<Group>> {
        Ok(batches::list(&mut self.snapshot, since_at).await?)
    }

    /// The clicks in a group of batches that the query is about.
    pub(super) async fn waiting_clicks(
        &mut self,
        group: &Group,
        stats_query: &StatsQuery,
    ) -> Result<(Vec<OwnedClick>, Details)> {
        let wanted = |(owner, click): &OwnedClick| {
            stats_query.scope.contains(owner)
                && stats_query.range.quarters.contains(&click.quarter())
        };
        let mut batch = batches::read(&mut self.snapshot, &group.ids, wanted).await?;
        batches::apply_measurements(&mut batch);
        stats_query.filter.apply(&mut batch.clicks, &batch.details);
        Ok((batch.clicks, batch.details))
    }

    /// The clicks in some bundles that the query is about, with their traits.
    pub(super) async fn unpack(
        &mut self,
        bundles: Vec<Bundle>,
        stats_query: &StatsQuery,
    ) -> Result<(Vec<OwnedClick>, Details)> {
        let mut clicks = Vec::with_capacity(bundles.iter().map(|bundle| bundle.clicks.len()).sum());
        clicks.extend(
            bundles
                .into_iter()
                .filter(|bundle| stats_query.scope.contains(&bundle.owner))
                .flat_map(Bundle::into_clicks),
        );
        let details = self
            .cache
            .load(&mut self.snapshot, traits_of(&clicks))
            .await?;
        stats_query.filter.apply(&mut clicks, &details);
        Ok((clicks, details))
    }
}

/// The values of `link_id` under which the scope's summaries are stored, a query's worth at a time.
pub(super) fn summary_owners(scope: &LinkScope) -> impl Iterator<Item = &[LinkId]> {
    scope
        .links
        .as_deref()
        .unwrap_or(&[ALL_LINKS])
        .chunks(limits::LINKS_PER_READ)
}

pub(super) fn is_summary_of(links: &[LinkId], scope: &LinkScope) -> Expr {
    let of_links = summaries::is_of(links.iter().copied());
    scope
        .domain
        .into_iter()
        .fold(of_links, |condition, domain| {
            condition.and(Expr::col("domain_id").eq(domain.0))
        })
}
