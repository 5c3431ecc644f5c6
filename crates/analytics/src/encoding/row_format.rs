//! Reading clicks as 0.1.0 stored them, one after the other. Nothing is written in this format.

use std::net::IpAddr;

use foldhash::HashMap;
use hoplet_db::{Error, Result};
use hoplet_domain::Dimension;
use serde::Deserialize;

use super::codec;
use crate::event::batch::Batch;
use crate::event::click::{Click, VisitorHashes};
use crate::event::clicks::Clicks;
use crate::event::header_text::TextId;
use crate::{BotReason, ClickKey, Measurement, Owner};

/// It stored a dimension as its index in this list.
const DIMENSIONS: [Dimension; 14] = {
    use Dimension::*;
    [
        Country, Region, City, Isp, Network, Device, Os, Browser, Screen, Language, Referrer,
        Source, Alias, Variant,
    ]
};

#[derive(Deserialize)]
pub(crate) struct StoredClick {
    pub at: i64,
    #[serde(with = "postcard::fixint::le")]
    nonce: u32,
    bot: Option<BotReason>,
    hashes: Option<[[u8; 8]; 2]>,
    /// Each names a group of values among the details.
    pub groups: [TextId; 3],
    user_agent: Option<TextId>,
    referrer: Option<TextId>,
    address: Option<IpAddr>,
    measurement: Option<StoredMeasurement>,
}

#[derive(Deserialize)]
pub(crate) enum Detail {
    Text(String),
    Values(Vec<(usize, String)>),
}

pub(crate) type Details = HashMap<TextId, Detail>;

#[derive(Deserialize)]
struct StoredMeasurement {
    screen: Option<String>,
    network: Option<String>,
    milliseconds: Option<u64>,
    went_on: bool,
}

#[derive(Deserialize)]
struct StoredBatch {
    clicks: Vec<(Owner, StoredClick)>,
    measurements: Vec<(ClickKey, StoredMeasurement)>,
    details: Details,
    last_at: i64,
}

pub(super) fn decode_batch(bytes: &[u8]) -> Result<Batch> {
    let stored: StoredBatch = codec::decode(bytes)?;
    let mut batch = Batch {
        last_at: stored.last_at,
        ..Batch::default()
    };
    for (owner, click) in stored.clicks {
        click.add_to(&mut batch.clicks, owner, &stored.details)?;
    }
    for (click, measurement) in stored.measurements {
        batch.measurements.push((click, measurement.parse()?));
    }
    for (id, detail) in stored.details {
        if let Detail::Text(text) = detail {
            batch.texts.insert(id, text.into());
        }
    }
    Ok(batch)
}

pub(crate) fn dimension_at(index: usize) -> Result<Dimension> {
    DIMENSIONS
        .get(index)
        .copied()
        .ok_or_else(|| Error::unreadable("an unknown dimension"))
}

impl StoredClick {
    pub(crate) fn add_to(self, clicks: &mut Clicks, owner: Owner, details: &Details) -> Result<()> {
        let hashes = self.hashes.map(|[visitor, address]| VisitorHashes {
            visitor: u64::from_le_bytes(visitor),
            address: u64::from_le_bytes(address),
        });
        let row = clicks.push(Click {
            owner,
            at: self.at,
            nonce: self.nonce,
            bot: self.bot,
            hashes,
            address: self.address,
        });
        for group in self.groups {
            if let Some(Detail::Values(values)) = details.get(&group) {
                for (index, value) in values {
                    clicks.set_value(row, dimension_at(*index)?, value);
                }
            }
        }
        if let Some(id) = self.user_agent {
            clicks.user_agents.set(row, id);
        }
        if let Some(id) = self.referrer {
            clicks.referrers.set(row, id);
        }
        if let Some(measurement) = self.measurement {
            clicks.measure(row, &measurement.parse()?);
        }
        Ok(())
    }
}

impl StoredMeasurement {
    fn parse(self) -> Result<Measurement> {
        Measurement::parse(
            self.screen.as_deref(),
            self.network.as_deref(),
            self.milliseconds,
            self.went_on,
        )
        .map_err(Error::unreadable)
    }
}
