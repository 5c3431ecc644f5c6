//! A click as it is stored. These types are stored format: see `codec.rs`.

use serde::{Deserialize, Serialize};

use crate::{Owner, codec};

pub(crate) const QUARTER_MILLISECONDS: i64 = 15 * 60 * 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Click {
    /// Milliseconds since 1970.
    pub at: i64,
    pub bot: Option<BotReason>,
    pub user_agent: DetailId,
    pub referrer: DetailId,
}

impl Click {
    /// Quarter hours since 1970. Midnight falls between two of them in every time zone.
    pub(crate) fn quarter(&self) -> i64 {
        self.at.div_euclid(QUARTER_MILLISECONDS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BotReason {
    Prefetch,
    Head,
    NoUserAgent,
    Preview,
    Library,
    Crawler,
}

/// Something that many clicks have in common. It is stored once, and they hold its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Detail {
    Text(String),
}

/// A hash of the detail, so that nodes agree on ids without asking each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct DetailId(#[serde(with = "postcard::fixint::le")] pub i64);

impl Detail {
    pub(crate) fn id(&self) -> DetailId {
        let hash = blake3::hash(&codec::encode(self));
        DetailId(i64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index])))
    }
}

/// The clicks of about a second, with every detail that they refer to.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub clicks: Vec<(Owner, Click)>,
    pub details: Vec<(DetailId, Detail)>,
}

/// Each process numbers its batches and they are delivered in order, so the store needs to remember
/// only the last number of each to recognise a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchId {
    pub source: i64,
    pub number: i64,
}
