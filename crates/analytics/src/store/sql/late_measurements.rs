//! Measurements that arrive after their click has been rolled up.
//!
//! Until the next roll-up stores them, each report applies them by itself.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use compact_str::CompactString;
use hoplet_db::{Connection, Result};
use hoplet_domain::{Dimension, LinkId, WorkspaceId};

use super::segment_data::SegmentReader;
use super::segments::Segment;
use super::summaries::{ALL_LINKS, Key, Summaries};
use super::writer::ClickWriter;
use super::{segment_data, segments};
use crate::encoding::columns::Columns;
use crate::event::click::{day_of, quarter_of};
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;
use crate::event::measurement::Measurements;
use crate::query::summary::Summary;
use crate::{ClickKey, Measurement, Owner};

/// A click whose summaries still hold its measurement as it was `before`.
pub(super) struct Correction {
    pub owner: Owner,
    /// The click is in its link's summaries too.
    pub is_summarised: bool,
    click: ClickKey,
    is_bot: bool,
    segment: i64,
    located_network: Option<CompactString>,
    before: Measurement,
    after: Measurement,
}

impl Correction {
    pub(super) fn apply_to(&self, summary: &mut Summary) {
        if !self.is_bot {
            summary.remeasure(self.located_network.as_ref(), &self.before, &self.after);
        }
    }

    fn summary_keys(&self) -> impl Iterator<Item = Key> {
        let owners = [
            Some(Owner {
                link: ALL_LINKS,
                ..self.owner
            }),
            self.is_summarised.then_some(self.owner),
        ];
        owners
            .into_iter()
            .flatten()
            .flat_map(|owner| Key::both(owner, quarter_of(self.click.at)))
    }
}

impl ClickWriter {
    pub(super) async fn add_late_measurements(&mut self, late: &Measurements) -> Result<()> {
        let corrections = find_corrections(&mut self.transaction, None, late).await?;
        // Their clicks were erased or dropped, or still wait in another node's spool.
        metrics::counter!("hoplet_measurements_unmatched_total")
            .increment(late.len().saturating_sub(corrections.len()) as u64);
        let rows = Vec::from_iter(
            corrections
                .iter()
                .map(|correction| (correction.segment, correction.click, &correction.after)),
        );
        segment_data::store_measurements(&mut self.transaction, rows.into_iter()).await?;

        let keys = corrections.iter().flat_map(Correction::summary_keys);
        let mut summaries = Summaries(keys.map(|key| (key, Summary::default())).collect());
        summaries.merge_stored(&mut self.transaction).await?;
        for correction in &corrections {
            for key in correction.summary_keys() {
                correction.apply_to(summaries.0.entry(key).or_default());
            }
        }
        summaries
            .write(&mut self.transaction, self.state.raw_from)
            .await
    }
}

/// Without a workspace, it looks for the clicks in all of them.
pub(super) async fn find_corrections(
    connection: &mut Connection,
    workspace: Option<WorkspaceId>,
    late: &Measurements,
) -> Result<Vec<Correction>> {
    let mut by_day: BTreeMap<i64, (RangeInclusive<i64>, Vec<LinkId>)> = BTreeMap::new();
    for ClickKey { at, link, .. } in late.clicks() {
        let (times, links) = by_day
            .entry(day_of(quarter_of(at)))
            .or_insert((at..=at, Vec::new()));
        *times = at.min(*times.start())..=at.max(*times.end());
        if links.last() != Some(&link) {
            links.push(link);
        }
    }
    let mut corrections = Vec::new();
    for (times, links) in by_day.into_values() {
        let mut segments = segments::during(connection, workspace, &times).await?;
        segments.retain(|segment| {
            late.of_links(segment.links.clone())
                .any(|(click, _)| segment.times.contains(&click.at))
        });
        segment_data::retain_with_links(connection, &mut segments, &links).await?;
        let mut reader = SegmentReader::new(&segments, Columns::ForStatistics);
        while let Some((segment, clicks)) = reader.next(connection).await? {
            for (row, measurement) in matches(late, segment, &clicks) {
                let before = clicks.measurements.get(row).cloned().unwrap_or_default();
                let mut after = before.clone();
                after.merge(measurement);
                corrections.push(Correction {
                    owner: clicks.owner(row),
                    is_summarised: segment.is_summarised,
                    click: clicks.key(row),
                    is_bot: clicks.is_bot(row),
                    segment: segment.number,
                    located_network: clicks.dimension(Dimension::Network).get(row).cloned(),
                    before,
                    after,
                });
            }
        }
    }
    Ok(corrections)
}

/// Gives the segment's clicks those of the measurements that are about them.
pub(super) fn apply(late: &Measurements, segment: &Segment, clicks: &mut Clicks) {
    for (row, measurement) in matches(late, segment, clicks) {
        clicks.measure(row, measurement);
    }
}

fn matches<'a>(
    late: &'a Measurements,
    segment: &Segment,
    clicks: &Clicks,
) -> Vec<(RowIndex, &'a Measurement)> {
    let in_time = late
        .of_links(segment.links.clone())
        .filter(|(click, _)| segment.times.contains(&click.at));
    in_time
        .filter_map(|(click, measurement)| Some((segment_data::find(clicks, click)?, measurement)))
        .collect()
}
