//! What is kept of some clicks once they are added up. Two summaries merge into that of all their
//! clicks.

mod breakdowns;
mod counts;
mod sketch;

use compact_str::CompactString;
use hoplet_domain::Dimension;
use serde::{Deserialize, Serialize};

use crate::Measurement;
use crate::event::clicks::Clicks;
use crate::event::column::RowIndex;

pub(crate) use self::breakdowns::Breakdowns;
pub(crate) use self::counts::Counts;
pub(crate) use self::sketch::Sketch;

/// A summary has three parts, as a series needs only the first and retention ends the last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Summary {
    pub clicks: u64,
    pub visitors: Sketch,
    pub extras: Extras,
    pub breakdowns: Breakdowns,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub bots: u64,
    pub addresses: Sketch,
    /// The clicks whose duration was reported, which the next two are about.
    pub timed: u64,
    pub bounced: u64,
    pub milliseconds: u64,
}

impl Summary {
    /// It is quickest if the rows of each link are together.
    pub(crate) fn add(&mut self, clicks: &Clicks, rows: &[RowIndex]) {
        let mut people = rows.to_vec();
        people.retain(|row| !clicks.is_bot(*row));
        self.extras.bots += (rows.len() - people.len()) as u64;
        self.clicks += people.len() as u64;
        self.breakdowns.clicks += people.len() as u64;
        if people.is_empty() {
            return;
        }
        for of_link in
            people.chunk_by(|one, next| clicks.owner(*one).link == clicks.owner(*next).link)
        {
            self.breakdowns
                .links
                .add(&clicks.owner(of_link[0]).link, of_link.len() as u64);
        }
        for hashes in people.iter().filter_map(|row| clicks.hashes(*row)) {
            self.visitors.add(hashes.visitor);
            self.extras.addresses.add(hashes.address);
        }
        for (name, column) in clicks.named_dimensions() {
            let counts = self.breakdowns.of(name);
            column.count(&people, |value, count| counts.add(value.as_str(), count));
        }
        if clicks.measurements.values().is_empty() {
            return;
        }
        for row in people {
            if let Some(measurement) = clicks.measurements.get(row) {
                let located_network = clicks.dimension(Dimension::Network).get(row);
                self.remeasure(located_network, &Measurement::default(), measurement);
            }
        }
    }

    /// Corrects for a person's click that was added when its measurement was still `before`. `located_network` is the one that its address gave.
    pub(crate) fn remeasure(
        &mut self,
        located_network: Option<&CompactString>,
        before: &Measurement,
        after: &Measurement,
    ) {
        let unmeasured = [None, located_network.map(CompactString::as_str)];
        for (dimension, unmeasured) in Measurement::DIMENSIONS.into_iter().zip(unmeasured) {
            let Some(new) = after.value(dimension) else {
                continue;
            };
            let counts = self.breakdowns.of(dimension.name());
            if let Some(old) = before.value(dimension).or(unmeasured) {
                counts.remove(old, 1);
            }
            counts.add(new, 1);
        }
        let figures = |measurement: &Measurement| match measurement.milliseconds() {
            Some(milliseconds) => [1, u64::from(!measurement.went_on), u64::from(milliseconds)],
            None => [0; 3],
        };
        let sums = [
            &mut self.extras.timed,
            &mut self.extras.bounced,
            &mut self.extras.milliseconds,
        ];
        for ((sum, old), new) in sums.into_iter().zip(figures(before)).zip(figures(after)) {
            *sum = (*sum + new).saturating_sub(old);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.clicks += other.clicks;
        self.visitors.merge(&other.visitors);
        self.extras.bots += other.extras.bots;
        self.extras.addresses.merge(&other.extras.addresses);
        self.extras.timed += other.extras.timed;
        self.extras.bounced += other.extras.bounced;
        self.extras.milliseconds += other.extras.milliseconds;
        self.breakdowns.merge(other.breakdowns);
    }
}
