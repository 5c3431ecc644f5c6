//! One click with everything that is known of it, for exports and the live stream.

use std::net::IpAddr;

use crate::event::click::OwnedClick;
use crate::event::detail::Details;
use crate::{BotReason, ClickKey, Dimension};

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
    values: Vec<(Dimension, String)>,
}

impl RawClick {
    pub(crate) fn new((owner, click): &OwnedClick, details: &Details) -> Self {
        let value = |dimension| Some((dimension, details.value(click, dimension)?.to_owned()));
        let timed = click
            .measurement
            .as_ref()
            .filter(|measurement| measurement.milliseconds.is_some());
        Self {
            key: click.key(owner),
            bot: click.bot,
            visitor: click.identity.map(|identity| identity.visitor),
            address: click.address,
            user_agent: details.text(click.user_agent).map(String::from),
            referrer: details.text(click.referrer).map(String::from),
            milliseconds: timed.and_then(|measurement| measurement.milliseconds),
            bounced: timed.map(|measurement| !measurement.went_on),
            values: Dimension::ALL.into_iter().filter_map(value).collect(),
        }
    }

    pub fn value(&self, dimension: Dimension) -> Option<&str> {
        self.values
            .iter()
            .find(|(known, _)| *known == dimension)
            .map(|(_, value)| value.as_str())
    }
}
