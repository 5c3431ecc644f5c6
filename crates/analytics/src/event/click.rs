//! A click as it is stored. These types are stored format: see `codec.rs`.

use std::net::IpAddr;

use hoplet_domain::LinkId;
use serde::{Deserialize, Serialize};

use crate::event::detail::{DetailId, Details};
use crate::{Dimension, Measurement, Owner};

pub(crate) const QUARTER_MILLISECONDS: i64 = 15 * 60 * 1_000;
pub(crate) const QUARTERS_PER_DAY: i64 = 96;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Click {
    /// Milliseconds since 1970.
    pub at: i64,
    #[serde(with = "postcard::fixint::le")]
    pub nonce: u32,
    pub bot: Option<BotReason>,
    pub identity: Option<VisitorHashes>,
    /// The client, the place and the origin. Each recurs often by itself, and seldom in
    /// combination.
    pub traits: [DetailId; 3],
    pub user_agent: Option<DetailId>,
    pub referrer: Option<DetailId>,
    /// It is kept only if the operator has asked for that.
    pub address: Option<IpAddr>,
    pub measurement: Option<Box<Measurement>>,
}

/// These hashes are keyed, so they differ from one workspace and one installation to the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct VisitorHashes {
    #[serde(with = "postcard::fixint::le")]
    pub visitor: u64,
    #[serde(with = "postcard::fixint::le")]
    pub address: u64,
}

pub(crate) type OwnedClick = (Owner, Click);

/// What names a click, and orders it among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClickKey {
    /// Milliseconds since 1970.
    pub at: i64,
    pub link: LinkId,
    pub nonce: u32,
}

impl Click {
    pub(crate) fn key(&self, owner: &Owner) -> ClickKey {
        ClickKey {
            at: self.at,
            link: owner.link,
            nonce: self.nonce,
        }
    }

    pub(crate) fn quarter(&self) -> i64 {
        quarter_of(self.at)
    }

    pub(crate) fn all_details(&self) -> impl Iterator<Item = DetailId> + use<> {
        self.traits
            .into_iter()
            .chain(self.user_agent)
            .chain(self.referrer)
    }

    pub(crate) fn measure(&mut self, measurement: &Measurement) {
        self.measurement.get_or_insert_default().merge(measurement);
    }
}

impl Details {
    /// What the browser measured wins over what its address suggests.
    pub(crate) fn value<'a>(&'a self, click: &'a Click, dimension: Dimension) -> Option<&'a str> {
        let measured = click
            .measurement
            .as_ref()
            .and_then(|measurement| measurement.value(dimension));
        measured.or_else(|| self.unmeasured_value(click, dimension))
    }

    pub(crate) fn unmeasured_value(&self, click: &Click, dimension: Dimension) -> Option<&str> {
        let mut values = click.traits.iter().flat_map(|id| self.traits(*id));
        values
            .find(|(known, _)| *known == dimension)
            .map(|(_, value)| value.as_str())
    }
}

/// Quarter hours since 1970. Midnight falls between two of them in every time zone.
pub(crate) fn quarter_of(milliseconds: i64) -> i64 {
    milliseconds.div_euclid(QUARTER_MILLISECONDS)
}

/// Returns the first quarter of the same day in UTC.
pub(crate) fn day_of(quarter: i64) -> i64 {
    quarter - quarter.rem_euclid(QUARTERS_PER_DAY)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BotReason {
    Prefetch,
    Head,
    NoUserAgent,
    Preview,
    Library,
    Crawler,
}

impl BotReason {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let all = [
            Self::Prefetch,
            Self::Head,
            Self::NoUserAgent,
            Self::Preview,
            Self::Library,
            Self::Crawler,
        ];
        all.into_iter().find(|reason| reason.as_str() == name)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Prefetch => "prefetch",
            Self::Head => "head",
            Self::NoUserAgent => "no_user_agent",
            Self::Preview => "preview",
            Self::Library => "library",
            Self::Crawler => "crawler",
        }
    }
}

/// What arrived in a second at most, with every detail that its clicks refer to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub clicks: Vec<OwnedClick>,
    /// About clicks of this batch or of earlier ones.
    pub measurements: Vec<(ClickKey, Measurement)>,
    pub details: Details,
    /// When the last of it arrived, in milliseconds since 1970.
    pub last_at: i64,
}

impl Batch {
    /// A batch of some of this one's clicks, with just the details that they need.
    pub(crate) fn with_only(&self, clicks: Vec<OwnedClick>) -> Self {
        let mut details = Details::default();
        for id in clicks.iter().flat_map(|(_, click)| click.all_details()) {
            if let Some(detail) = self.details.0.get(&id) {
                details.0.insert(id, detail.clone());
            }
        }
        Self {
            clicks,
            measurements: Vec::new(),
            details,
            last_at: self.last_at,
        }
    }
}

/// Each process numbers its batches and they are delivered in order, so the store needs to remember
/// only the last number of each to recognise a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchId {
    pub source: i64,
    pub number: i64,
}
