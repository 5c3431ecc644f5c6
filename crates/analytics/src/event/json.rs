//! Clicks and measurements as flat JSON, for Kafka and ClickHouse. `docs/events.md` is the
//! contract.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::IpAddr;

use hoplet_domain::{Dimension, DomainId, LinkId, WorkspaceId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::column::RowIndex;
use super::header_text::HeaderText;
use crate::event::batch::Batch;
use crate::event::click::{Click, VisitorHashes};
use crate::{BotReason, ClickKey, Measurement, Owner};

/// Ids and hashes are strings, as many readers of JSON round large numbers.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Event<'a> {
    Click(Box<ClickEvent<'a>>),
    Measurement(MeasurementEvent),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ClickEvent<'a> {
    #[serde(flatten)]
    click: ClickName,
    #[serde(with = "as_text")]
    workspace_id: i64,
    #[serde(with = "as_text")]
    domain_id: i64,
    bot: Option<Cow<'a, str>>,
    visitor: Option<String>,
    ip_hash: Option<String>,
    ip: Option<IpAddr>,
    user_agent: Option<Cow<'a, str>>,
    referrer_url: Option<Cow<'a, str>>,
    /// The keys are the names of the dimensions. Unknown values are left out.
    #[serde(flatten)]
    values: BTreeMap<Cow<'a, str>, Value<'a>>,
}

/// A later release may add fields of any type.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Value<'a> {
    Text(Cow<'a, str>),
    Other(serde_json::Value),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MeasurementEvent {
    #[serde(flatten)]
    click: ClickName,
    screen: Option<String>,
    network: Option<String>,
    milliseconds: Option<u64>,
    #[serde(default)]
    part: u8,
    went_on: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClickName {
    time: Timestamp,
    #[serde(with = "as_text")]
    link_id: i64,
    nonce: u32,
}

impl Batch {
    /// The events leave the clicks' measurements out.
    pub(crate) fn click_events(&self) -> impl Iterator<Item = ClickEvent<'_>> {
        self.clicks.rows().map(|row| self.click_event(row))
    }

    /// This includes the measurements that have already been applied to their clicks.
    pub(crate) fn measurement_events(&self) -> impl Iterator<Item = MeasurementEvent> {
        let applied = self
            .clicks
            .rows()
            .filter_map(|row| Some((self.clicks.key(row), self.clicks.measurements.get(row)?)));
        let reported = self
            .measurements
            .iter()
            .map(|(click, measurement)| (*click, measurement));
        applied
            .chain(reported)
            .flat_map(|(click, measurement)| MeasurementEvent::all_of(click, measurement))
    }

    pub(crate) fn add_event(&mut self, event: Event<'_>) -> Result<(), String> {
        let at = match event {
            Event::Click(event) => {
                let row = self.add_click_event(*event)?;
                self.clicks.at(row)
            }
            Event::Measurement(event) => self.measurements.push_mut(event.into_measurement()?).0.at,
        };
        self.last_at = self.last_at.max(at);
        Ok(())
    }

    pub(crate) fn add_click_event(&mut self, event: ClickEvent<'_>) -> Result<RowIndex, String> {
        let ClickKey { at, link, nonce } = event.click.into();
        let hash = |text: String| text.parse().map_err(|_| format!("{text:?} is not a hash"));
        let hashes = match event.visitor.zip(event.ip_hash) {
            Some((visitor, address)) => Some(VisitorHashes {
                visitor: hash(visitor)?,
                address: hash(address)?,
            }),
            None => None,
        };
        // A reason from a later release is still a machine's.
        let bot = event
            .bot
            .map(|name| BotReason::parse(&name).unwrap_or(BotReason::Crawler));
        let owner = Owner {
            workspace: WorkspaceId(event.workspace_id),
            domain: DomainId(event.domain_id),
            link,
        };
        let row = self.clicks.push(Click {
            owner,
            at,
            nonce,
            bot,
            hashes,
            address: event.ip,
        });
        for dimension in Dimension::ALL {
            if let Some(Value::Text(value)) = event.values.get(dimension.name())
                && !value.is_empty()
            {
                self.clicks.set_value(row, dimension, value);
            }
        }
        if let Some(text) = event.user_agent {
            let id = self.add_text(&HeaderText::new(&text));
            self.clicks.user_agents.set(row, id);
        }
        if let Some(text) = event.referrer_url {
            let id = self.add_text(&HeaderText::new(&text));
            self.clicks.referrers.set(row, id);
        }
        Ok(row)
    }

    fn click_event(&self, row: RowIndex) -> ClickEvent<'_> {
        let clicks = &self.clicks;
        let owner = clicks.owner(row);
        let hashes = clicks.hashes(row);
        let values = clicks.named_dimensions().filter_map(|(name, column)| {
            Some((name.into(), Value::Text(column.get(row)?.as_str().into())))
        });
        ClickEvent {
            click: clicks.key(row).into(),
            workspace_id: owner.workspace.0,
            domain_id: owner.domain.0,
            bot: clicks.bots.get(row).map(|reason| reason.as_str().into()),
            visitor: hashes.map(|hashes| hashes.visitor.to_string()),
            ip_hash: hashes.map(|hashes| hashes.address.to_string()),
            ip: clicks.addresses.get(row).copied(),
            user_agent: self.user_agent(row).map(Cow::from),
            referrer_url: self.referrer(row).map(Cow::from),
            values: values.collect(),
        }
    }
}

impl MeasurementEvent {
    /// Each part of the visit gets an event.
    fn all_of(click: ClickKey, measurement: &Measurement) -> impl Iterator<Item = Self> {
        let timed = measurement
            .parts
            .iter()
            .map(|(part, milliseconds)| (*part, Some(u64::from(*milliseconds))));
        let untimed = measurement.parts.is_empty().then_some((0, None));
        timed.chain(untimed).map(move |(part, milliseconds)| {
            let [screen, network] = Measurement::DIMENSIONS
                .map(|dimension| measurement.value(dimension).map(String::from));
            Self {
                click: click.into(),
                screen,
                network,
                milliseconds,
                part,
                went_on: measurement.went_on,
            }
        })
    }

    fn into_measurement(self) -> Result<(ClickKey, Measurement), String> {
        let parsed = Measurement::parse(
            self.screen.as_deref(),
            self.network.as_deref(),
            self.milliseconds,
            self.went_on,
        );
        let measurement = parsed.map_err(|invalid| invalid.to_string())?;
        Ok((self.click.into(), measurement.about_part(self.part)))
    }
}

impl From<ClickKey> for ClickName {
    fn from(ClickKey { at, link, nonce }: ClickKey) -> Self {
        Self {
            time: Timestamp::from_millisecond(at).unwrap_or_default(),
            link_id: link.0,
            nonce,
        }
    }
}

impl From<ClickName> for ClickKey {
    fn from(
        ClickName {
            time,
            link_id,
            nonce,
        }: ClickName,
    ) -> Self {
        Self {
            at: time.as_millisecond(),
            link: LinkId(link_id),
            nonce,
        }
    }
}

pub(crate) mod as_text {
    use serde::Deserialize;
    use serde::Deserializer;
    use serde::Serializer;
    use serde::de::Error;

    pub(crate) fn serialize<S: Serializer>(number: &i64, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(number)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
        String::deserialize(input)?
            .parse()
            .map_err(D::Error::custom)
    }
}
