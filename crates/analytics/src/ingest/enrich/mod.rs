//! From hits to clicks. This runs off the request's path, a batch at a time.

mod bots;
mod client;
mod describer;
mod geography;
mod memo;
mod origin;

use std::hash::BuildHasher;
use std::net::{IpAddr, Ipv6Addr};
use std::path::PathBuf;

use foldhash::fast::RandomState;
use hoplet_domain::{WorkspaceId, accepted_languages, limits};
use quick_cache::unsync::Cache;

use self::client::{Client, Hints};
pub use self::describer::Describer;
use self::geography::Geography;
pub use self::geography::geoip_kind;
use self::memo::cached;
pub(crate) use self::origin::SOURCES;
use crate::event::click::{Batch, BotReason, Click, VisitorHashes};
use crate::event::detail::{DetailId, Details, InternedDetail};
use crate::ingest::queue::QueuedEvent;
use crate::{Dimension, Hit, Visitor};

#[derive(Clone)]
pub struct EnrichConfig {
    /// Keys the hashes that stand for visitors.
    pub visitor_key: [u8; 32],
    pub geoip_files: Vec<PathBuf>,
    pub store_addresses: bool,
}

pub(crate) struct Enricher {
    config: EnrichConfig,
    geography: Geography,
    /// The memos go by a seeded hash of the headers, which spares copying and comparing them.
    hasher: RandomState,
    agents: Cache<u64, Agent>,
    clients: Cache<u64, InternedDetail>,
    origins: Cache<u64, (InternedDetail, Option<InternedDetail>)>,
    nothing: InternedDetail,
}

#[derive(Clone)]
struct Agent {
    text: InternedDetail,
    bot: Option<BotReason>,
    client: Client,
}

impl Enricher {
    pub(crate) fn new(config: EnrichConfig) -> Self {
        Self {
            geography: Geography::new(&config.geoip_files),
            config,
            hasher: RandomState::default(),
            agents: Cache::new(limits::MEMOISED_HEADERS),
            clients: Cache::new(limits::MEMOISED_HEADERS),
            origins: Cache::new(limits::MEMOISED_HEADERS),
            nothing: InternedDetail::traits([]),
        }
    }

    /// It sees the same files, also after they have changed.
    pub(crate) fn describer(&self) -> Describer {
        Describer::with(self.geography.readers.clone())
    }

    pub(crate) fn reload_changed_files(&mut self) {
        self.geography.reload_changed_files();
    }

    /// Under overload, new user agents are not parsed, as their clicks matter more than their
    /// browsers.
    pub(crate) fn enrich<'a>(
        &mut self,
        events: impl Iterator<Item = QueuedEvent<'a>>,
        is_overloaded: bool,
    ) -> Batch {
        let mut batch = Batch::default();
        for event in events {
            match event {
                QueuedEvent::Hit(hit) => {
                    batch.last_at = batch.last_at.max(hit.at);
                    batch.clicks.push((
                        hit.owner,
                        self.click(&hit, &mut batch.details, is_overloaded),
                    ));
                }
                QueuedEvent::Measurement {
                    at,
                    click,
                    measurement,
                } => {
                    batch.last_at = batch.last_at.max(at);
                    batch.measurements.push((click, measurement));
                }
            }
        }
        batch
    }

    fn click(&mut self, hit: &Hit<'_>, details: &mut Details, is_overloaded: bool) -> Click {
        let visitor = &hit.visitor;
        let agent = self.agent(visitor, is_overloaded);
        let bot = match visitor {
            _ if visitor.is_prefetch => Some(BotReason::Prefetch),
            _ if visitor.is_head => Some(BotReason::Head),
            _ => agent.bot,
        };
        let (traits, user_agent, referrer) = if hit.is_private {
            let way = InternedDetail::traits([
                (Dimension::Alias, hit.alias),
                (Dimension::Variant, hit.variant),
            ]);
            (
                [
                    details.add(&self.nothing),
                    details.add(&self.nothing),
                    details.add(&way),
                ],
                None,
                None,
            )
        } else {
            let client = self.client(&agent.client, visitor.languages, details);
            let place = self.geography.place(visitor.address, details);
            let (origin, referrer) = self.origin(hit, details);
            (
                [client, place, origin],
                Some(details.add(&agent.text)),
                referrer,
            )
        };
        let address = visitor.address.filter(|_| !hit.is_private);
        Click {
            at: hit.at,
            nonce: hit.nonce,
            bot,
            identity: address
                .map(|address| self.identity(hit.owner.workspace, address, agent.text.id)),
            traits,
            user_agent,
            referrer,
            address: address.filter(|_| self.config.store_addresses),
            measurement: None,
        }
    }

    fn agent(&mut self, visitor: &Visitor<'_>, is_overloaded: bool) -> Agent {
        let headers = visitor.client_headers();
        let key = self.hasher.hash_one(headers);
        if let Some(known) = self.agents.get(&key) {
            return known.clone();
        }
        let [user_agent, brands, platform, mobile] = headers.map(String::from_utf8_lossy);
        let text = InternedDetail::text(&user_agent);
        let bot = bots::classify(&user_agent, &brands);
        if is_overloaded {
            metrics::counter!("hoplet_user_agents_unparsed_total").increment(1);
            return Agent {
                text,
                bot,
                client: Client::default(),
            };
        }
        let client = Client::parse(
            &user_agent,
            &Hints {
                brands: &brands,
                platform: &platform,
                mobile: &mobile,
            },
        );
        let agent = Agent { text, bot, client };
        self.agents.insert(key, agent.clone());
        agent
    }

    fn client(&mut self, client: &Client, languages: &[u8], details: &mut Details) -> DetailId {
        let key = self.hasher.hash_one((client, languages));
        cached(
            &mut self.clients,
            key,
            |traits| details.add(traits),
            || {
                let language = accepted_languages(&String::from_utf8_lossy(languages)).next();
                let language = language.as_deref().and_then(|tag| tag.split('-').next());
                InternedDetail::traits([
                    (Dimension::Device, client.device),
                    (Dimension::Os, client.os.as_deref()),
                    (Dimension::Browser, client.browser.as_deref()),
                    (Dimension::Language, language),
                ])
            },
        )
    }

    fn origin(&mut self, hit: &Hit<'_>, details: &mut Details) -> (DetailId, Option<DetailId>) {
        let Hit {
            visitor,
            alias,
            variant,
            ..
        } = hit;
        let key = self
            .hasher
            .hash_one((visitor.referrer, visitor.is_scan, alias, variant));
        cached(
            &mut self.origins,
            key,
            |(traits, text)| {
                (
                    details.add(traits),
                    text.as_ref().map(|text| details.add(text)),
                )
            },
            || {
                let referrer = String::from_utf8_lossy(visitor.referrer);
                let (host, source) = origin::classify(&referrer, visitor.is_scan);
                let traits = InternedDetail::traits([
                    (Dimension::Referrer, host.as_deref()),
                    (Dimension::Source, Some(source)),
                    (Dimension::Alias, *alias),
                    (Dimension::Variant, *variant),
                ]);
                (
                    traits,
                    origin::page(&referrer).map(|page| InternedDetail::text(&page)),
                )
            },
        )
    }

    /// The input is stored format: with any other, every returning visitor would count as new.
    fn identity(
        &self,
        workspace: WorkspaceId,
        address: IpAddr,
        user_agent: DetailId,
    ) -> VisitorHashes {
        let address: Ipv6Addr = match address {
            IpAddr::V4(address) => address.to_ipv6_mapped(),
            IpAddr::V6(address) => address,
        };
        let mut input = [0; 32];
        input[..8].copy_from_slice(&workspace.0.to_le_bytes());
        input[8..24].copy_from_slice(&address.octets());
        input[24..].copy_from_slice(&user_agent.0.to_le_bytes());
        let hash = |input| {
            let hash = blake3::keyed_hash(&self.config.visitor_key, input);
            u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
        };
        VisitorHashes {
            visitor: hash(&input),
            address: hash(&input[..24]),
        }
    }
}

impl Visitor<'_> {
    fn client_headers(&self) -> [&[u8]; 4] {
        [
            self.user_agent,
            self.brands_hint,
            self.platform_hint,
            self.mobile_hint,
        ]
    }

    /// Only the few visits whose answer depends on it ask this. It agrees with how the click is
    /// counted.
    pub fn is_machine(&self) -> bool {
        let Self {
            user_agent,
            brands_hint,
            ..
        } = self.cut_to_limits();
        let [user_agent, brands] = [user_agent, brands_hint].map(String::from_utf8_lossy);
        self.is_head || self.is_prefetch || bots::classify(&user_agent, &brands).is_some()
    }
}

#[cfg(test)]
mod tests {
    use hoplet_domain::{DomainId, LinkId};

    use super::*;
    use crate::event::codec;
    use crate::query::summary::Summary;
    use crate::{Measurement, Owner};

    fn enrich(user_agent: &str, is_overloaded: bool) -> Batch {
        let config = EnrichConfig {
            visitor_key: [7; 32],
            geoip_files: Vec::new(),
            store_addresses: true,
        };
        let owner = Owner {
            workspace: WorkspaceId(1),
            domain: DomainId(2),
            link: LinkId(3),
        };
        let visitor = Visitor {
            address: Some([192, 0, 2, 1].into()),
            user_agent: user_agent.as_bytes(),
            languages: b"de",
            ..Visitor::default()
        };
        let hit = Hit::plain(owner, 1_800_000_000_000, 4, visitor);
        Enricher::new(config).enrich([QueuedEvent::Hit(hit)].into_iter(), is_overloaded)
    }

    #[test]
    fn in_a_hurry_a_click_is_still_counted_and_told_from_a_bot() {
        let batch = enrich("curl/8.5.0", true);
        let (_, click) = &batch.clicks[0];
        assert_eq!(
            (click.bot, batch.details.value(click, Dimension::Browser)),
            (Some(BotReason::Library), None)
        );
    }

    /// If this fails, stored clicks would be misread: see `codec.rs`.
    #[test]
    fn the_stored_formats_are_pinned() {
        let mut batch = enrich("Lynx/2.9", true);
        batch.clicks[0]
            .1
            .measure(&Measurement::parse(Some("1x2"), Some("wifi"), Some(5), true).unwrap());
        let mut summary = Summary::default();
        summary.add(batch.clicks.iter(), &batch.details);
        let bytes = codec::encode(&(&batch.clicks, &summary.extras, &summary.breakdowns));
        assert_eq!(&blake3::hash(&bytes).to_hex()[..16], "f912ce43822e0ba0");
    }
}
