//! What the script on the destination page reports about a click.

use hoplet_domain::{Invalid, Refusal, limits};
use serde::{Deserialize, Serialize};

use crate::Dimension;

const NETWORKS: [&str; 7] = [
    "bluetooth",
    "cellular",
    "ethernet",
    "mixed",
    "other",
    "wifi",
    "wimax",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    screen: Option<String>,
    network: Option<String>,
    /// How long the site was in view. It is absent until the visitor first leaves or hides a page.
    pub(crate) milliseconds: Option<u32>,
    /// The visitor went on from the page on which they landed.
    pub(crate) went_on: bool,
}

impl Measurement {
    pub(crate) const DIMENSIONS: [Dimension; 2] = [Dimension::Screen, Dimension::Network];

    /// Anyone can send a report for their own click, so no text of theirs is kept as it came.
    pub fn parse(
        screen: Option<&str>,
        network: Option<&str>,
        milliseconds: Option<u64>,
        went_on: bool,
    ) -> Result<Self, Invalid> {
        let screen = screen.map(|text| {
            parse_screen(text).ok_or_else(|| Invalid::new("screen", Refusal::InvalidScreenSize))
        });
        let longest = limits::LONGEST_DURATION.as_millis() as u64;
        Ok(Self {
            screen: screen.transpose()?,
            network: network
                .filter(|network| NETWORKS.contains(network))
                .map(String::from),
            milliseconds: milliseconds.map(|milliseconds| milliseconds.min(longest) as u32),
            went_on,
        })
    }

    /// Reports may come twice or out of order, and the result is the same.
    pub(crate) fn merge(&mut self, other: &Self) {
        let least = |one: Option<String>, other: &Option<String>| {
            one.into_iter().chain(other.clone()).min()
        };
        self.screen = least(self.screen.take(), &other.screen);
        self.network = least(self.network.take(), &other.network);
        self.milliseconds = self.milliseconds.max(other.milliseconds);
        self.went_on |= other.went_on;
    }

    pub(crate) fn value(&self, dimension: Dimension) -> Option<&str> {
        match dimension {
            Dimension::Screen => self.screen.as_deref(),
            Dimension::Network => self.network.as_deref(),
            _ => None,
        }
    }
}

pub(crate) fn parse_screen(text: &str) -> Option<String> {
    let (width, height) = text.split_once('x')?;
    Some(format!(
        "{}x{}",
        width.parse::<u16>().ok()?,
        height.parse::<u16>().ok()?
    ))
}
