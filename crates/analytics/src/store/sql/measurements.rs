//! Measurements that arrive after their click has been rolled up.

use std::collections::BTreeMap;

use hoplet_db::Result;
use hoplet_domain::{LinkId, limits};

use super::batches::Measurements;
use super::summaries::{ALL_LINKS, Key, Summaries};
use super::writer::ClickWriter;
use super::{ClickStore, bundles};
use crate::event::click::{Click, quarter_of};
use crate::{Measurement, Owner};

/// A click whose measurement has changed, and the summaries that hold it as it was `before`.
struct Correction {
    click: Click,
    before: Measurement,
    keys: Vec<Key>,
}

impl ClickStore {
    pub(super) async fn apply_late_measurements(
        &self,
        writer: &mut ClickWriter,
        mut measurements: Measurements,
    ) -> Result<()> {
        let mut by_quarter: BTreeMap<i64, (Vec<LinkId>, i64)> = BTreeMap::new();
        for click in measurements.keys() {
            let (links, earliest) = by_quarter
                .entry(quarter_of(click.at))
                .or_insert((Vec::new(), click.at));
            links.push(click.link);
            *earliest = Ord::min(*earliest, click.at);
        }
        let mut corrections = Vec::new();
        for (quarter, (mut links, earliest)) in by_quarter {
            links.sort_unstable();
            links.dedup();
            for links in links.chunks(limits::LINKS_PER_READ) {
                let mut pages = bundles::of_links(
                    links,
                    &(quarter..quarter + 1),
                    Some(bundles::reaches(earliest)),
                );
                while let Some(page) = bundles::next(&mut pages, &mut writer.transaction).await? {
                    for mut bundle in page {
                        let found = correct(&mut bundle, &mut measurements);
                        if !found.is_empty() {
                            bundle.update(&mut writer.transaction).await?;
                            corrections.extend(found);
                        }
                    }
                }
            }
        }
        // Their clicks were erased or dropped, or still wait in another node's spool.
        metrics::counter!("hoplet_measurements_unmatched_total")
            .increment(measurements.len() as u64);

        let traits = corrections
            .iter()
            .flat_map(|correction| correction.click.traits)
            .collect();
        let details = self.details.load(&mut writer.transaction, traits).await?;
        let keys = corrections.iter().flat_map(|correction| &correction.keys);
        let mut summaries = Summaries(keys.map(|key| (*key, Default::default())).collect());
        summaries.merge_stored(&mut writer.transaction).await?;
        for Correction {
            click,
            before,
            keys,
        } in corrections
        {
            for key in keys {
                summaries
                    .0
                    .entry(key)
                    .or_default()
                    .remeasure(&click, &before, &details);
            }
        }
        summaries
            .write(&mut writer.transaction, writer.state.raw_from)
            .await
    }
}

fn correct(bundle: &mut bundles::Bundle, measurements: &mut Measurements) -> Vec<Correction> {
    let owners = [
        Some(Owner {
            link: ALL_LINKS,
            ..bundle.owner
        }),
        bundle.is_summarised.then_some(bundle.owner),
    ];
    let corrected = bundle.clicks.iter_mut().filter_map(|click| {
        let measurement = measurements.remove(&click.key(&bundle.owner))?;
        let before = click.measurement.as_deref().cloned().unwrap_or_default();
        click.measure(&measurement);
        let keys = owners
            .into_iter()
            .flatten()
            .flat_map(|owner| Key::both(owner, click.quarter()))
            .collect();
        Some(Correction {
            click: click.clone(),
            before,
            keys,
        })
    });
    corrected.collect()
}
