//! One click with everything that is known of it, for exports and the live stream.

use std::net::IpAddr;

use compact_str::CompactString;
use hoplet_domain::Dimension;

use super::batch::Batch;
use super::column::RowIndex;
use super::measurement::Measurement;
use crate::{BotReason, ClickKey};

#[derive(Clone, Debug)]
pub struct RawClick {
    pub key: ClickKey,
    pub bot: Option<BotReason>,
    pub visitor: Option<u64>,
    pub address: Option<IpAddr>,
    pub user_agent: Option<String>,
    pub referrer: Option<String>,
    pub milliseconds: Option<u32>,
    pub bounced: Option<bool>,
    values: Vec<(Dimension, CompactString)>,
}

/// Clicks that are about to go. If the step is repeated after a failure, it has the same name and at least these.
pub struct Archive {
    pub name: String,
    pub clicks: Vec<RawClick>,
}

impl Batch {
    /// The clicks come in the order of their keys.
    pub(crate) fn raw_clicks(&self) -> Vec<RawClick> {
        self.rows_in_order()
            .into_iter()
            .map(|row| self.raw_click(row))
            .collect()
    }

    fn raw_click(&self, row: RowIndex) -> RawClick {
        let clicks = &self.clicks;
        let value = |dimension| Some((dimension, clicks.value(row, dimension)?.into()));
        let timed = clicks
            .measurements
            .get(row)
            .filter(|measurement| measurement.milliseconds().is_some());
        RawClick {
            key: clicks.key(row),
            bot: clicks.bots.get(row).copied(),
            visitor: clicks.hashes(row).map(|hashes| hashes.visitor),
            address: clicks.addresses.get(row).copied(),
            user_agent: self.user_agent(row).map(String::from),
            referrer: self.referrer(row).map(String::from),
            milliseconds: timed.and_then(Measurement::milliseconds),
            bounced: timed.map(|measurement| !measurement.went_on),
            values: Dimension::ALL.into_iter().filter_map(value).collect(),
        }
    }
}

impl RawClick {
    pub fn value(&self, dimension: Dimension) -> Option<&str> {
        self.values
            .iter()
            .find(|(known, _)| *known == dimension)
            .map(|(_, value)| value.as_str())
    }
}
