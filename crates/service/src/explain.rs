//! Where a described visitor would go, and why. It takes the redirect's own decisions, and counts nothing.

use std::net::IpAddr;

use hoplet_analytics::{Describer, Visitor};
use hoplet_domain::{Choice, Decision, Invalid, Route, Traits, Way, limits};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::access::Permission;
use crate::{Actor, LinkAddress, Result, Service};

/// Every field is optional. Those from `device` to `city` replace what would be worked out.
#[derive(Default, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct DescribedVisit {
    user_agent: Option<String>,
    #[schema(value_type = Option<String>)]
    ip: Option<IpAddr>,
    /// A language code, or a whole `Accept-Language`.
    language: Option<String>,
    /// A URL or a host.
    referrer: Option<String>,
    /// Such as `src=tv&qr`.
    query: Option<String>,
    /// The default is now.
    #[schema(value_type = Option<String>, format = DateTime)]
    time: Option<Timestamp>,
    device: Option<String>,
    os: Option<String>,
    browser: Option<String>,
    country: Option<String>,
    region: Option<String>,
    city: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub outcome: Outcome,
    /// Null if the visitor goes nowhere.
    pub url: Option<String>,
    /// For people.
    pub reason: String,
    /// The index of the rule that matched, from 0.
    rule: Option<usize>,
    /// The name of the variant.
    variant: Option<String>,
    /// For each rule up to that one, the conditions that the visitor does not meet.
    pub unmet: Vec<Vec<&'static str>>,
    /// Whether a guard or an interstitial comes first.
    has_gate: bool,
    /// What the rules were given.
    visitor: Traits,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Rule,
    Variant,
    Default,
    Fallback,
    Scheduled,
    Expired,
    UsedUp,
    Blocked,
    Deleted,
}

impl Service {
    pub async fn explain(
        &self,
        actor: &Actor,
        address: &LinkAddress,
        visit: DescribedVisit,
        describer: &Describer,
    ) -> Result<Explanation> {
        let (name, link) = self
            .find_name_and_link(actor.may(Permission::ReadLinks)?, address)
            .await?;
        let (routing, route, policy) = (
            link.options.routing.clone(),
            Route::new(name, link),
            self.policy(),
        );
        let (now, user_agent) = (
            visit.time.unwrap_or(self.now()),
            visit.user_agent.clone().unwrap_or_default(),
        );
        let query = visit
            .query
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('?')
            .replace('#', "%23");
        Invalid::check_text("query", &query, limits::VISITOR_QUERY_BYTES, &[])?;
        let visitor = visit.traits(describer);

        let choice = routing.choose(route.link, &visitor, user_agent.as_bytes(), &query, now);
        let (rule, variant) = (
            if let Choice::Rule(index) = choice {
                Some(index)
            } else {
                None
            },
            routing.variant(choice),
        );
        let (outcome, url, reason) = match (
            route.decide(
                Way {
                    query: &query,
                    rest: "",
                    choice,
                },
                None,
                now,
            ),
            rule,
            variant,
        ) {
            _ if policy.ban_on_route(&route).is_some() => {
                (Outcome::Blocked, None, "The link is blocked.".into())
            }
            (Decision::Follow(to), Some(index), _) => (
                Outcome::Rule,
                Some(to),
                format!("rules[{index}] is the first that matches."),
            ),
            (Decision::Follow(to), _, Some(variant)) => (
                Outcome::Variant,
                Some(to),
                format!(
                    "No rule matches, and this address and user agent get the variant {}.",
                    variant.name
                ),
            ),
            (Decision::Follow(to), ..) => (
                Outcome::Default,
                Some(to),
                "No rule matches, and there are no variants.".into(),
            ),
            (Decision::Fallback(to), ..) => (
                Outcome::Fallback,
                Some(to),
                "The link has expired or is used up.".into(),
            ),
            (Decision::NotYetActive, ..) => (
                Outcome::Scheduled,
                None,
                "The link is not active yet.".into(),
            ),
            (Decision::Expired, ..) => (Outcome::Expired, None, "The link has expired.".into()),
            (Decision::UsedUp, ..) => (Outcome::UsedUp, None, "The link is used up.".into()),
            (Decision::Deleted, ..) => (Outcome::Deleted, None, "The link is deleted.".into()),
        };
        let tried = routing
            .rules
            .iter()
            .take(rule.map_or(usize::MAX, |index| index + 1));
        Ok(Explanation {
            url: url.map(|redirect| redirect.location.into()),
            rule: rule.filter(|_| matches!(outcome, Outcome::Rule)),
            variant: variant
                .filter(|_| matches!(outcome, Outcome::Variant))
                .map(|variant| variant.name.clone()),
            unmet: tried
                .map(|rule| rule.when.unmet(&visitor, &query, now))
                .collect(),
            has_gate: route.is_guarded() || policy.wants_interstitial(&route),
            outcome,
            reason,
            visitor,
        })
    }
}

impl DescribedVisit {
    fn traits(self, describer: &Describer) -> Traits {
        let referrer = self.referrer.map(|typed| {
            if typed.contains("://") {
                typed
            } else {
                format!("https://{typed}")
            }
        });
        let [user_agent, languages, referrer] = [&self.user_agent, &self.language, &referrer]
            .map(|text| text.as_deref().unwrap_or_default().as_bytes());
        let address = self.ip.map(|ip| ip.to_canonical());
        let found = describer.describe(
            &Visitor {
                address,
                user_agent,
                languages,
                referrer,
                ..Visitor::default()
            },
            (true, true),
        );
        Traits {
            device: self.device.or(found.device),
            os: self.os.or(found.os),
            browser: self.browser.or(found.browser),
            country: self.country.or(found.country),
            region: self.region.or(found.region),
            city: self.city.or(found.city),
            ..found
        }
    }
}
