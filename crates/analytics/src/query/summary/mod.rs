//! What is kept of some clicks once they are added up. Two summaries merge into that of all their
//! clicks.

mod counts;
mod sketch;

use std::collections::BTreeMap;

use foldhash::HashMap;
use hoplet_domain::LinkId;
use serde::{Deserialize, Serialize};

pub(crate) use self::counts::Counts;
pub(crate) use self::sketch::Sketch;
use crate::event::click::{Click, OwnedClick};
use crate::event::detail::Details;
use crate::{Dimension, Measurement};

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Breakdowns {
    /// How many clicks these describe. Past retention, that is fewer than a quarter hour had.
    pub clicks: u64,
    pub links: Counts<LinkId>,
    pub values: BTreeMap<Dimension, Counts<String>>,
}

impl Summary {
    /// `details` must hold the traits of all the clicks.
    pub(crate) fn add<'a>(
        &mut self,
        clicks: impl Iterator<Item = &'a OwnedClick>,
        details: &Details,
    ) {
        // Counting by id first means that each text is looked at once, not once per click.
        let mut traits: HashMap<_, u64> = HashMap::default();
        let mut measured = Vec::new();
        for (owner, click) in clicks {
            if click.bot.is_some() {
                self.extras.bots += 1;
                continue;
            }
            self.clicks += 1;
            self.breakdowns.clicks += 1;
            self.breakdowns.links.add(&owner.link, 1);
            if let Some(identity) = click.identity {
                self.visitors.add(identity.visitor);
                self.extras.addresses.add(identity.address);
            }
            for id in click.traits.iter() {
                *traits.entry(*id).or_default() += 1;
            }
            if click.measurement.is_some() {
                measured.push(click);
            }
        }
        for (id, clicks) in traits {
            for (dimension, value) in details.traits(id) {
                self.breakdowns
                    .values
                    .entry(*dimension)
                    .or_default()
                    .add(value.as_str(), clicks);
            }
        }
        for click in measured {
            self.remeasure(click, &Measurement::default(), details);
        }
    }

    /// Corrects for a click that was added when its measurement was still `before`.
    pub(crate) fn remeasure(&mut self, click: &Click, before: &Measurement, details: &Details) {
        let Some(after) = click.measurement.as_deref().filter(|_| click.bot.is_none()) else {
            return;
        };
        for dimension in Measurement::DIMENSIONS {
            let Some(new) = after.value(dimension) else {
                continue;
            };
            let counts = self.breakdowns.values.entry(dimension).or_default();
            if let Some(old) = before
                .value(dimension)
                .or_else(|| details.unmeasured_value(click, dimension))
            {
                counts.remove(old, 1);
            }
            counts.add(new, 1);
        }
        let figures = |measurement: &Measurement| match measurement.milliseconds {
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

impl Breakdowns {
    pub(crate) fn merge(&mut self, other: Self) {
        self.clicks += other.clicks;
        self.links.merge(other.links);
        for (dimension, counts) in other.values {
            self.values.entry(dimension).or_default().merge(counts);
        }
    }

    pub(crate) fn cut_to(&mut self, most: usize) {
        self.links.cut_to(most);
        for counts in self.values.values_mut() {
            counts.cut_to(most);
        }
    }

    /// Estimates the summary of a part of these clicks.
    pub(crate) fn scaled_to(&self, clicks: u64) -> Self {
        let values = self
            .values
            .iter()
            .map(|(dimension, counts)| (*dimension, counts.scaled(clicks, self.clicks)));
        Self {
            clicks,
            links: self.links.scaled(clicks, self.clicks),
            values: values.collect(),
        }
    }
}
