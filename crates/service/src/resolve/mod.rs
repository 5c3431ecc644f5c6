//! From a visited path to its answer, through the cache.

mod cache;
mod feed;
mod filter;
mod gate;
mod history;
mod lookup;
mod private;
mod reader;
mod receipts;
mod sources;

use std::net::Ipv4Addr;

use hoplet_analytics::{ClickKey, Hit, Owner, Visitor};
use hoplet_domain::{
    Choice, Decision, Destination, DomainId, LinkId, Password, Redirect, Requester, Route,
    Spelling, Tracking, Way, spellings,
};
use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use self::cache::Entry;
pub(crate) use self::cache::RouteCache;
pub(crate) use self::feed::Feed;
pub(crate) use self::filter::CodeFilter;
use self::gate::Arrival;
pub use self::gate::{Gate, GateKind};
pub(crate) use self::history::History;
use self::lookup::Lookup;
pub(crate) use self::lookup::Lookups;
pub(crate) use self::receipts::Receipts;
pub(crate) use self::sources::Sources;
use crate::{Node, Result};

pub struct Visit<'a> {
    pub domain: DomainId,
    /// Percent-decoded, and without the leading slash.
    pub path: &'a str,
    /// The same as it was sent.
    pub raw_path: &'a str,
    pub query: &'a str,
    pub visitor: Visitor<'a>,
    /// See [`Requester::is_address_claimed`].
    pub is_address_claimed: bool,
    /// An API key or a session's token.
    pub token: Option<&'a str>,
    /// The visitor has sent the form of one of our pages.
    pub is_posted: bool,
    /// That page was one that stands before the redirect.
    pub is_confirmed: bool,
    /// Each page that is drawn has its own, so that a form which is sent twice can be told.
    pub form_id: Option<&'a str>,
    pub password: Option<Password>,
    /// It is cancelled when the visitor closes the connection, for a visit that outlives its request.
    pub hang_up: Option<&'a CancellationToken>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Redirect {
        location: String,
        status: u16,
        cache_seconds: u32,
        link: LinkId,
    },
    /// A page stands between the visitor and the destination.
    Gate(Box<Gate>),
    /// A browser asked ahead of a click that may never come. Refusing makes it ask again if it does.
    PrefetchDeclined,
    NotFound,
    Expired,
    UsedUp,
    Blocked,
    Deleted,
}

impl<'a> Visit<'a> {
    /// A plain one, on the default domain.
    pub fn to(path: &'a str, visitor: Visitor<'a>) -> Self {
        Self {
            domain: DomainId::DEFAULT,
            path,
            raw_path: path,
            query: "",
            visitor,
            is_address_claimed: false,
            token: None,
            is_posted: false,
            is_confirmed: false,
            form_id: None,
            password: None,
            hang_up: None,
        }
    }

    fn requester(&self) -> Requester {
        requester_of(&self.visitor, self.is_address_claimed)
    }
}

pub fn requester_of(visitor: &Visitor<'_>, is_address_claimed: bool) -> Requester {
    let address = visitor.address.unwrap_or(Ipv4Addr::UNSPECIFIED.into());
    Requester::new(
        address,
        is_address_claimed,
        [visitor.user_agent, visitor.languages, visitor.brands_hint],
    )
}

impl Node {
    /// An error means that the visitor is too fast, or that it cannot be told what they should get.
    pub async fn visit(&self, visit: &Visit<'_>) -> Result<Verdict> {
        let now = self.service.now();
        let limiters = &self.service.limiters;
        if self.service.config.rate_limits.visits_per_minute > 0 {
            limiters.visits.take(visit.requester(), now)?;
        }
        let mut turn = None;
        let mut missed = None;
        for Spelling {
            code,
            rest,
            is_preview,
            is_last,
        } in spellings(visit.path, visit.raw_path)
        {
            let (entry, now) = match self.look_up(visit.domain, &code, is_last, now) {
                Lookup::Cached(entry) => (Some(entry), now),
                Lookup::KnownMiss => (None, now),
                Lookup::Unknown(seen) => {
                    let entry = Box::pin(self.load_in_turn(visit, &code, seen, &mut turn)).await?;
                    // The link may have expired while it was loading.
                    (Some(entry), self.service.now())
                }
            };
            let Some((entry, route)) = entry
                .as_deref()
                .and_then(|entry| Some((entry, entry.route(&code)?)))
            else {
                missed = Some(code).filter(|_| rest.is_empty()).or(missed);
                continue;
            };
            if !rest.is_empty() && !route.forwards_path {
                continue;
            }
            if let Some(turn) = turn {
                limiters.misses.count_hit(visit.requester(), turn, now);
            }
            self.notice_expiry(entry, route, now);
            let ruling = entry.ruling(route, &self.service.policy());
            let way = Way {
                query: visit.query,
                rest,
                choice: self.choose(route, visit, now),
            };
            return match ruling.is_blocked
                || (!rest.is_empty() && self.forwards_astray(route, way, now))
            {
                true => Ok(Verdict::Blocked),
                false if route.is_guarded() || is_preview || ruling.interstitial => {
                    // Boxed, or every plain visit would carry this much larger future around.
                    Box::pin(self.pass_gate(
                        Arrival {
                            visit,
                            route,
                            way,
                            is_preview,
                            warns: ruling.interstitial,
                        },
                        now,
                    ))
                    .await
                }
                false => Ok(self.follow(route, visit, way, now)),
            };
        }
        if let Some(turn) = turn {
            self.count_miss(visit, turn)?;
        }
        if let Some(code) = missed.filter(|_| self.config.tracking > Tracking::None) {
            self.pipeline
                .record_miss(visit.domain, code, now.as_millisecond());
        }
        Ok(Verdict::NotFound)
    }

    fn choose(
        &self,
        route: &Route,
        Visit { visitor, query, .. }: &Visit<'_>,
        now: Timestamp,
    ) -> Choice {
        let Some(routing) = route.routing().filter(|routing| routing.varies()) else {
            return Choice::Main;
        };
        let traits = self
            .describer()
            .describe(visitor, routing.asks_about_client_and_place());
        routing.choose(route.link, &traits, visitor.user_agent, query, now)
    }

    /// The rest of a path can lead to a listed page, or back here, from a destination that does neither.
    fn forwards_astray(&self, route: &Route, way: Way<'_>, now: Timestamp) -> bool {
        let Decision::Follow(redirect) = route.decide(way, None, now) else {
            return false;
        };
        self.service
            .policy()
            .objection_to(&Destination::trusted(redirect.location.into()))
            .is_some()
    }

    /// The answer once nothing stands in the way.
    fn follow(&self, route: &Route, visit: &Visit<'_>, way: Way<'_>, now: Timestamp) -> Verdict {
        self.follow_as(new_click(route, now), route, visit, way, now)
    }

    fn follow_as(
        &self,
        click: ClickKey,
        route: &Route,
        visit: &Visit<'_>,
        way: Way<'_>,
        now: Timestamp,
    ) -> Verdict {
        let decision = route.decide(
            way,
            self.id_to_hand_over(click, route, visit).as_deref(),
            now,
        );
        if matches!(decision, Decision::Follow(_)) {
            self.record(route, &visit.visitor, way.choice, click);
        }
        Verdict::on(decision, route.link, &visit.visitor)
    }

    fn id_to_hand_over(&self, click: ClickKey, route: &Route, visit: &Visit<'_>) -> Option<String> {
        let is_measured = route.tracking().min(self.config.tracking) == Tracking::Engagement;
        (is_measured && !self.is_private(&visit.visitor)).then(|| self.click_id(click))
    }

    fn record(
        &self,
        route: &Route,
        visitor: &Visitor<'_>,
        choice: Choice,
        ClickKey { at, link, nonce }: ClickKey,
    ) {
        if route.tracking().min(self.config.tracking) > Tracking::None {
            let owner = Owner {
                workspace: route.workspace,
                domain: route.own_name().domain,
                link,
            };
            let alias = route.alias_of.as_ref().map(|_| {
                self.service
                    .policy()
                    .domains
                    .alias_label(DomainId::DEFAULT, &route.name)
            });
            self.pipeline.record(Hit {
                owner,
                at,
                nonce,
                is_private: self.is_private(visitor),
                alias: alias.as_deref(),
                variant: route
                    .routing()
                    .and_then(|routing| Some(&*routing.variant(choice)?.name)),
                visitor: *visitor,
            });
        }
    }

    fn is_private(&self, visitor: &Visitor<'_>) -> bool {
        visitor.sends_privacy_control && self.config.respect_privacy_control
    }

    fn notice_expiry(&self, entry: &Entry, route: &Route, now: Timestamp) {
        let Some(expired_at) = route.expires_at().filter(|expiry| *expiry <= now) else {
            return;
        };
        // Only the copy from when it was live goes, or every visit to it would be a query.
        // While the database is away, that copy is all that can still tell 410 or the fallback.
        if entry.loaded_at < expired_at && self.is_connected(now) {
            self.service.memory.routes.evict(&[route.name.key()]);
        }
        self.sweeper.suggest(route.link, expired_at, now);
    }
}

fn new_click(route: &Route, now: Timestamp) -> ClickKey {
    ClickKey {
        at: now.as_millisecond(),
        link: route.link,
        nonce: rand::random(),
    }
}

impl Verdict {
    fn on(decision: Decision<'_>, link: LinkId, visitor: &Visitor<'_>) -> Self {
        match decision {
            Decision::Follow(_) | Decision::Fallback(_) if visitor.is_prefetch => {
                Self::PrefetchDeclined
            }
            Decision::Follow(redirect) | Decision::Fallback(redirect) => {
                let Redirect {
                    location,
                    status,
                    cache_seconds,
                } = redirect;
                Self::Redirect {
                    location: location.into(),
                    status: status.get(),
                    cache_seconds,
                    link,
                }
            }
            Decision::NotYetActive => Self::NotFound,
            Decision::Expired => Self::Expired,
            Decision::UsedUp => Self::UsedUp,
            Decision::Deleted => Self::Deleted,
        }
    }
}
