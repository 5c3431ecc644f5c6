//! Clicks and measurements as flat JSON, for Kafka and ClickHouse. `docs/events.md` is the
//! contract.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::IpAddr;

use hoplet_domain::{DomainId, LinkId, WorkspaceId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::event::click::{Batch, Click, OwnedClick, VisitorHashes};
use crate::event::detail::{Details, InternedDetail};
use crate::{BotReason, ClickKey, Dimension, Measurement, Owner};

/// How a click's values are grouped into its three traits.
const GROUPS: [&[Dimension]; 3] = {
    use Dimension::*;
    [
        &[Device, Os, Browser, Language],
        &[Country, Region, City, Isp, Network],
        &[Referrer, Source, Screen, Alias, Variant],
    ]
};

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

impl<'a> ClickEvent<'a> {
    /// The event leaves the click's measurement out.
    pub(crate) fn new((owner, click): &'a OwnedClick, details: &'a Details) -> Self {
        let values = click.traits.iter().flat_map(|id| details.traits(*id));
        Self {
            click: click.key(owner).into(),
            workspace_id: owner.workspace.0,
            domain_id: owner.domain.0,
            bot: click.bot.map(|reason| reason.as_str().into()),
            visitor: click.identity.map(|identity| identity.visitor.to_string()),
            ip_hash: click.identity.map(|identity| identity.address.to_string()),
            ip: click.address,
            user_agent: details.text(click.user_agent).map(Cow::from),
            referrer_url: details.text(click.referrer).map(Cow::from),
            values: values
                .map(|(dimension, value)| (dimension.name().into(), Value::Text(value.into())))
                .collect(),
        }
    }

    pub(crate) fn into_click(self, details: &mut Details) -> Result<OwnedClick, String> {
        let key = ClickKey::from(self.click);
        let value = |dimension: Dimension| match self.values.get(dimension.name()) {
            Some(Value::Text(text)) if !text.is_empty() => Some(&**text),
            _ => None,
        };
        let traits = GROUPS.map(|group| {
            details.add(&InternedDetail::traits(
                group.iter().map(|name| (*name, value(*name))),
            ))
        });
        let [user_agent, referrer] = [self.user_agent, self.referrer_url]
            .map(|text| text.map(|text| details.add(&InternedDetail::text(&text))));
        let hash = |text: String| text.parse().map_err(|_| format!("{text:?} is not a hash"));
        let identity = match self.visitor.zip(self.ip_hash) {
            Some((visitor, address)) => Some(VisitorHashes {
                visitor: hash(visitor)?,
                address: hash(address)?,
            }),
            None => None,
        };
        // A reason from a later release is still a machine's.
        let bot = self
            .bot
            .map(|name| BotReason::parse(&name).unwrap_or(BotReason::Crawler));
        let owner = Owner {
            workspace: WorkspaceId(self.workspace_id),
            domain: DomainId(self.domain_id),
            link: key.link,
        };
        let at = key.at;
        let nonce = key.nonce;
        let address = self.ip;
        Ok((
            owner,
            Click {
                at,
                nonce,
                bot,
                identity,
                traits,
                user_agent,
                referrer,
                address,
                measurement: None,
            },
        ))
    }
}

impl MeasurementEvent {
    pub(crate) fn new(click: ClickKey, measurement: &Measurement) -> Self {
        let [screen, network] =
            Measurement::DIMENSIONS.map(|dimension| measurement.value(dimension).map(String::from));
        Self {
            click: click.into(),
            screen,
            network,
            milliseconds: measurement.milliseconds.map(u64::from),
            went_on: measurement.went_on,
        }
    }

    pub(crate) fn into_measurement(self) -> Result<(ClickKey, Measurement), String> {
        let measurement = Measurement::parse(
            self.screen.as_deref(),
            self.network.as_deref(),
            self.milliseconds,
            self.went_on,
        );
        Ok((
            self.click.into(),
            measurement.map_err(|invalid| invalid.to_string())?,
        ))
    }
}

impl Batch {
    pub(crate) fn click_events(&self) -> impl Iterator<Item = ClickEvent<'_>> {
        self.clicks
            .iter()
            .map(|click| ClickEvent::new(click, &self.details))
    }

    /// This includes the measurements that have already been applied to their clicks.
    pub(crate) fn measurement_events(&self) -> impl Iterator<Item = MeasurementEvent> {
        let applied = self
            .clicks
            .iter()
            .filter_map(|(owner, click)| Some((click.key(owner), click.measurement.as_deref()?)));
        let reported = self
            .measurements
            .iter()
            .map(|(click, measurement)| (*click, measurement));
        applied
            .chain(reported)
            .map(|(click, measurement)| MeasurementEvent::new(click, measurement))
    }

    pub(crate) fn add_event(&mut self, event: Event<'_>) -> Result<(), String> {
        let at = match event {
            Event::Click(event) => {
                self.clicks
                    .push_mut(event.into_click(&mut self.details)?)
                    .1
                    .at
            }
            Event::Measurement(event) => self.measurements.push_mut(event.into_measurement()?).0.at,
        };
        self.last_at = self.last_at.max(at);
        Ok(())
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
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(crate) fn serialize<S: Serializer>(number: &i64, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(number)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<i64, D::Error> {
        String::deserialize(input)?
            .parse()
            .map_err(D::Error::custom)
    }
}
