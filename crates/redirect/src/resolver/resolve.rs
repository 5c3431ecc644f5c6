//! From a visited path to its answer, through the cache.

use hoplet_domain::{
    Choice, Decision, Destination, RedirectInput, Route, Spelling, Tracking, limits, spellings,
};
use jiff::Timestamp;

use super::gate::GateVisit;
use super::lookup::Lookup;
use crate::caches::Entry;
use crate::{Resolver, Result, Verdict, Visit};

impl Resolver {
    /// An error means that the visitor is too fast, or that it cannot be told what they should get.
    pub async fn visit(&self, visit: &Visit<'_>) -> Result<Verdict> {
        let now = self.clock.now();
        let limiters = &self.limiters;
        if limiters.visits.is_on() {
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
                    (Some(entry), self.clock.now())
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
            let policy_verdict = entry.policy_verdict(route, &self.caches.policy.get());
            let input = RedirectInput {
                query: visit.query,
                rest,
                choice: self.choose(route, visit, now),
            };
            if policy_verdict.is_blocked
                || (!rest.is_empty() && self.forwards_to_refused_url(route, input, now))
            {
                return Ok(Verdict::Blocked);
            }
            if route.is_guarded() || is_preview || policy_verdict.interstitial {
                let gate_visit = GateVisit {
                    visit,
                    route,
                    input,
                    is_preview,
                    warns: policy_verdict.interstitial,
                };
                // The future is boxed, or every plain visit would carry this much larger one
                // around.
                return Box::pin(self.pass_gate(gate_visit, now)).await;
            }
            return Ok(self.follow(route, visit, input, now));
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
            .pipeline
            .describer
            .describe(visitor, routing.asks_about_client_and_place());
        routing.choose(route.link, &traits, visitor.user_agent, query, now)
    }

    /// The rest of a path can lead to a listed page, or back here, from a destination that does
    /// neither.
    fn forwards_to_refused_url(
        &self,
        route: &Route,
        input: RedirectInput<'_>,
        now: Timestamp,
    ) -> bool {
        let Decision::Follow(redirect) = route.decide(input, None, now) else {
            return false;
        };
        self.caches
            .policy
            .get()
            .refusal_for(&Destination::trusted(redirect.location.into()))
            .is_some()
    }

    fn notice_expiry(&self, entry: &Entry, route: &Route, now: Timestamp) {
        let Some(expired_at) = route.expires_at().filter(|expiry| *expiry <= now) else {
            return;
        };
        // Only the copy from when it was live goes, or every visit to it would be a query.
        // While the database is away, that copy is all that can still tell 410 or the fallback.
        if entry.loaded_at < expired_at && self.caches.is_current(now) {
            self.caches.routes.evict(&[route.name.key()]);
        }
        if now
            .checked_sub(self.keep_expired)
            .is_ok_and(|cutoff| expired_at <= cutoff)
        {
            // A full set loses nothing, as the periodic sweep finds the link too.
            let mut sweepable = self.sweepable_links.lock();
            if sweepable.len() < limits::SWEEP_BATCH_ROWS {
                sweepable.insert(route.link);
            }
        }
    }
}
